import json

import pytest
from sheet_examples import (
    BARE,
    ILSE,
    LIST,
    MODIFIERS,
    PRINTED,
    SHORT,
    TOTALS,
    import_all,
    import_one,
    totals,
)

from rollfor.errors import RollforError
from rollfor.rules import load_ruleset
from rollfor.sheets import read_sheets


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["sheet.json", "sheet.yaml"])
def test_encodings_that_editors_save(tmp_path, encoding, name):
    content = json.dumps(ILSE | {"name": "Mäu"}, ensure_ascii=False).encode(encoding)
    assert import_one(tmp_path, content, name).sheet["name"] == "Mäu"


@pytest.mark.parametrize("language", ["json", "yaml"])
def test_a_sheet_saved_from_a_chat_with_its_fence(tmp_path, language):
    content = f"```{language}\n{json.dumps(ILSE | {'skills': PRINTED})}\n```\n"
    assert totals(import_one(tmp_path, content, f"sheet.{language}")) == TOTALS


@pytest.mark.parametrize(
    ("written", "name"),
    [("Zoe\u0308", "Zoë"), ("\x1b[32mIlse\x1b[0m", "Ilse"), ("گل\u200cنار", "گل\u200cنار")],
)
def test_a_name_keeps_its_letters_and_loses_control_codes(tmp_path, written, name):
    assert import_one(tmp_path, ILSE | {"name": written}).sheet["name"] == name


def test_yaml_is_read_without_the_surprises_of_version_1_1(tmp_path):
    text = """
base: &scores {str: 08, dex: 016, con: 14, int: 12, wis: 13, cha: 10}
name: No
level: 5
stats: {<<: *scores}
skills: {perception: +2, stealth: yes, arcana: no}
"""
    imported = import_one(tmp_path, text, "sheet.yml")
    assert (imported.format, imported.sheet["name"], imported.sheet["attributes"]) == ("yaml", "No", SHORT)
    assert totals(imported) == BARE | {"perception": 2, "stealth": 6}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (
            ILSE | {"skills": {"stealth": 2, "perception": 1}},
            "a.json",
            "Stealth is 2, which could be a rank or a total",
        ),
        (ILSE | {"skills": LIST, "skill_bonuses": {"stealth": 1}}, "a.json", "total or an extra"),
        (ILSE | {"skills": {"stealth": "very good"}}, "a.json", "neither a rank nor a total"),
        (ILSE | {"skills": {"stealth": 7.5}}, "a.json", "neither a rank nor a total"),
        (ILSE | {"skills": PRINTED, "skill_totals": {"stealth": 3}}, "a.json", "Stealth is both"),
        (ILSE | {"level": 1, "skills": {"deception": 2}}, "a.json", "rank or a total"),
        (ILSE | {"skills": dict.fromkeys(TOTALS, 0) | {"stealth": 2}}, "a.json", "rank or a total"),
        (ILSE | {"skills": {"ste": 9, "prc": 4}}, "a.json", "None of its skills"),
        ([ILSE, ILSE | {"name": "Odo", "attributes": MODIFIERS}], "a.json", 'See "Odo". Its abilities'),
        pytest.param("[" * 20_001, "a.md", "20,000 numbers, commas and Markdown marks", id="many marks"),
        (ILSE | {"training": LIST}, "a.json", 'under "training"'),
        (ILSE | {"attributes": MODIFIERS}, "a.json", "look like modifiers"),
        (ILSE | {"attributes": SHORT | {"WIS": None}}, "a.json", "no score for Wisdom"),
        (ILSE | {"attributes": SHORT | {"WIS": 130}}, "a.json", "Wisdom is 130"),
        (ILSE | {"attributes": SHORT | {"WIS": {"base": 12, "racial": 2}}}, "a.json", "final score"),
        (ILSE | {"stats": SHORT | {"WIS": 9}}, "a.json", "two different sets"),
        (ILSE | {"level": 500}, "a.json", "level is 500"),
        (ILSE | {"classes": {"rogue": 9}, "skills": LIST}, "a.json", "classes add up to 9"),
        ([ILSE, ILSE], "a.json", "name of their own"),
        (json.dumps(ILSE)[:-1] + ', "level": 6}', "a.json", '"level" is given twice'),
        ({"name": "left-pad", "version": "1.0"}, "a.json", "isn't a character sheet"),
        ("", "a.yml", "is empty"),
        (ILSE | {"skills": [["Stealth", 9], ["Perception", 4]]}, "a.json", "form that was not understood"),
        (ILSE | {"skills": ["Stealth", "good at Arcana"]}, "a.json", "neither a rank nor a total"),
        (ILSE | {"skills": PRINTED | {"bluff": 5, "appraise": 4, "diplomacy": 3}}, "a.json", "another game"),
        ('{"name": "Ilse",', "a.json", "isn't valid JSON"),
        ("name: [", "a.yml", "isn't valid YAML"),
        pytest.param("[" * 100_000, "a.json", "nested", id="deep json"),
        pytest.param("- " * 100_000, "a.yml", "nested", id="deep yaml"),
        pytest.param(BOMB, "a.yml", "aliases included", id="alias bomb"),
        ("a: &a [*a]", "a.yml", "isn't valid YAML"),
        pytest.param([0] * 200_001, "a.json", "more than 200,000 values", id="many values"),
        pytest.param([ILSE] * 101, "a.json", "more than 100 characters", id="an army"),
        pytest.param(ILSE | {"items": ["Rope"] * 5001}, "a.json", "5,000 features and items", id="a hoard"),
        pytest.param("x" * 500_001, "a.md", "500 kB", id="long markdown"),
        pytest.param("x\n" * 10_001, "a.md", "10,000 lines", id="many lines"),
        pytest.param(b" " * 32_000_001, "a.json", "larger than 32 MB", id="huge"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, name, cause):
    with pytest.raises(RollforError, match=f"^{name} was not imported.*{cause}"):
        import_all(tmp_path, content, name)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(RollforError, match="can't be opened"):
        read_sheets(tmp_path / "nobody.json", load_ruleset("5e"))
    with pytest.raises(RollforError, match="isn't a file"):
        read_sheets(tmp_path, load_ruleset("5e"))


def test_a_sheet_for_the_other_game_is_refused_with_the_mend(tmp_path):
    with pytest.raises(RollforError, match="--rules 5e"):
        import_one(tmp_path, ILSE, rules="whirlwind")
