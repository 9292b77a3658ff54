import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollfor.dice import EnteredFaces, RecordedFaces, roll, secure_face
from rollfor.errors import RollforError


def test_a_secure_d20_is_fair():
    counts = Counter(secure_face(20) for _ in range(100_000))
    assert sorted(counts) == list(range(1, 21))
    # Fair dice pass this chi-squared bound in all but one run in a billion.
    assert sum((count - 5000) ** 2 / 5000 for count in counts.values()) < 85


@pytest.mark.parametrize("sides", [3 * 2**30, 3 * 2**70])
def test_sides_that_do_not_divide_the_word_are_unbiased(sides):
    # A plain remainder would put half of the faces in the lowest third.
    assert 2900 < sum(secure_face(sides) <= sides // 3 for _ in range(10_000)) < 3750


def test_a_die_needs_a_side():
    assert secure_face(1) == 1
    with pytest.raises(RollforError, match="at least one side"):
        secure_face(0)


def test_threads_never_share_faces():
    with ThreadPoolExecutor(4) as threads:
        batches = list(threads.map(lambda _: [secure_face(2**32) for _ in range(20_000)], range(4)))
    # Chance alone repeats about one of these.
    assert len({face for batch in batches for face in batch}) > 80_000 - 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_throws_its_own_faces():
    script = (
        "import os; from rollfor.dice import secure_face; secure_face(6); os.fork(); "
        "os.write(1, b'%d ' % sum(secure_face(2**32) for _ in range(9)))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    parent, child = output.split()
    assert parent != child


@pytest.mark.parametrize("faces", ["14,3", "14 3", " 14, 3 ", [14, 3]])
def test_entered_faces_are_used_in_order(faces):
    entered = EnteredFaces(faces)
    recorded = RecordedFaces(entered)
    assert roll("1d20-1d4", recorded).total == 11
    entered.finish()
    assert recorded.faces == [14, 3]


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ("14", "Too few"),
        ("14,3,2", "Too many"),
        ("14,5", "d4 can't show 5"),
        ("0,1", "can't show 0"),
        ("14,x", "'x' is not"),
        ("-1,2", "'-1' is not"),
        ("9" * 5000, "is not"),
        ([True, 2], "is not"),
        ([1.5, 2], "is not"),
    ],
)
def test_wrong_entered_faces_are_refused(faces, message):
    with pytest.raises(RollforError, match=message):
        entered = EnteredFaces(faces)
        roll("1d20+1d4", entered)
        entered.finish()
