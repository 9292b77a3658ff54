"""The built package works away from the checkout."""

import inspect
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from rollfor import Table

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_package(unpacked):
    def files(package):
        return {it.relative_to(package) for it in package.rglob("*.*") if it.suffix != ".pyc"}

    assert files(unpacked / "rollfor") == files(ROOT / "src/rollfor")


def test_the_wheel_rules_on_words_and_rolls(keep, unpacked):
    arguments = ("check", "Kael", "I sneak past the dozing guard", "--dice", "12")
    done = keep.run(*arguments, env={"PYTHONPATH": str(unpacked), "PYTHONVERBOSE": "1"})
    assert "Total: 21" in done.stdout
    assert str(unpacked / "rollfor") in done.stderr and str(ROOT / "src/rollfor") not in done.stderr


def test_every_method_of_a_table_has_a_signature_that_tools_can_read():
    methods = inspect.getmembers(Table, inspect.isfunction)
    signatures = {name: inspect.signature(method) for name, method in methods}
    assert list(signatures["sheet"].parameters) == ["self", "who"]
