"""People rename characters and files between commands."""

import pytest

from rollfor import RollforError, Table

ILSA, BARD = "characters/ilsa.json", "characters/bard.json"


def test_a_renamed_sheet_is_paid_and_has_its_pay_taken_back(keep):
    keep.table.check("Ilsa", "persuasion", significant=True, secret=True, dice=19)
    keep.table.set("Ilsa", hp=-5)
    (keep.root / ILSA).rename(keep.root / BARD)
    (keep.root / "campaigns/sunken-keep.json").rename(keep.root / "campaigns/keep.json")
    keep.table.reveal(1)
    assert (keep.read(BARD)["xp"], keep.read(BARD)["hp"]["current"]) == (6525, 28)
    keep.table.undo(2)
    keep.table.undo(1)
    assert (keep.read(BARD)["xp"], keep.read(BARD)["hp"]["current"]) == (6500, 33)
    assert keep.read("campaigns/keep.json")["time"]["second"] == 0
    assert len(keep.table.log("Ilsa").entries) == 2


def test_a_sheet_that_is_gone_is_named(keep):
    keep.table.check("Ilsa", "persuasion", significant=True, dice=19)
    keep.table.check("Ilsa", "persuasion", significant=True, secret=True, dice=19)
    (keep.root / ILSA).unlink()
    assert f"{ILSA} is gone" in keep.table.reveal(2).text
    assert f"{ILSA} is gone" in keep.table.undo(1).text


def test_a_renamed_character_keeps_their_history(keep):
    keep.table.check("Torvin", "history", dice=3)
    keep.table.set("Torvin", xp="+1")
    keep.edit("characters/torvin.json", name="Ironfist")
    assert keep.table.check("Ironfist", "history", dice=4).entry.retry_of == 1
    assert [result.id for result in keep.table.log("Ironfist").entries] == [1, 2, 3]
    assert sum(luck.dice for luck in keep.table.stats("Ironfist").players) == 2


def test_an_empty_log_names_a_campaign_whose_file_was_renamed(keep):
    keep.table.wait("1m")
    (keep.root / "campaigns/sunken-keep.json").rename(keep.root / "campaigns/keep.json")
    keep.write("campaigns/other.json", {"name": "Other"})
    with Table(keep.root, "keep") as table:
        assert "campaigns/sunken-keep.json" in table.log().text


@pytest.mark.parametrize(
    "slip",
    [lambda it: it.undo("1"), lambda it: it.wait(60), lambda it: it.check(it.sheet("Kael"), "stealth")],
)
def test_an_argument_of_the_wrong_type_is_refused(keep, slip):
    with pytest.raises(RollforError):
        slip(keep.table)
