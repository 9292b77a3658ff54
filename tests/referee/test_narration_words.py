import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollfor.referee.narration_words import action_phrase
from rollfor.referee.story import Attempt


def phrase(words):
    return action_phrase(Attempt("Kael", "stealth", "dexterity", "check", "success", True, None, words, True))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I sneak past the dozing guard", "sneak past the dozing guard"),
        ("Okay, I’m going to try to hide my dagger.", "hide their dagger"),
        ("Can I climb it?", "climb it"),
        ("I would like to quietly open the door", "quietly open the door"),
        ("I tell the guard I am the duke", "tell the guard they are the duke"),
        ("We creep in, keeping low", "creep in, keeping low"),
        ("I keep us on the road", "keep the party on the road"),
        ("I use Stealth to slip away", "slip away"),
        ("Kael pries the lid off", "pry the lid off"),
        ("Swimming across the moat", "swim across the moat"),
        ("hiding\nbehind  Zoë", "hide behind Zoë"),
        ("Follow Mira", "follow Mira"),
        ("I rally the troops", "rally the troops"),
    ],
)
def test_plain_statements_are_worked_in(words, expected):
    assert phrase(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        "Is anyone there?",
        "Would climbing the wall work?",
        "Do the tracks lead north",
        "Are tracks visible",
        "I think he's lying",
        "I hid behind the barrels",
        "I don't open the door",
        "I try not to wake her",
        "I tell them I'm a noble",
        "I climb the wall and he follows",
        "Kael sneaks in and steals the key",
        "I spin around. Who threw that?",
        'I shout "run"',
        "I search the room is there a door",
        "I make a stealth check",
        "Drinking contest",
        "I SNEAK PAST",
        "I hide \x1b[2J",
        "I hide <b>here</b>",
        "I sneak " + "very " * 40 + "slowly",
        "I quietly",
        "I",
    ],
)
def test_anything_else_is_left_out(words):
    assert phrase(words) is None


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(st.sampled_from(["I", "my", "me", "hide", "and", ",", "to", "ing", "slowly", "am", "?", "é"]))
)
def test_no_first_person_survives(words):
    assert not {"I", "my", "me"} & set((phrase(" ".join(words)) or "").split())
