import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sheet_examples import BARE, RANKS, SCORES, SHORT, TOTALS, import_all, import_one, total, totals, warned

from rollfor.errors import RollforError
from rollfor.rules import load_ruleset
from rollfor.sheets import read_sheets, update_sheet

ILSE = {"name": "Ilse", "level": 5, "attributes": SHORT}
LIST = ["Stealth", "Perception", "Sleight of Hand"]
PRINTED = {"stealth": 9, "perception": 4, "sleight_of_hand": 6}
MODIFIERS = {key: (score - 10) // 2 for key, score in SHORT.items()}
MULTIPLES = {skill: (TOTALS[skill] - BARE[skill]) // 3 for skill in BARE}


def each_skill(entry):
    return {skill: entry(TOTALS[skill], rank) for skill, rank in MULTIPLES.items()}


@pytest.mark.parametrize(
    "skills",
    [
        {"skills": RANKS | {"Arcana": "none"}},
        {"Skills": PRINTED},
        {"skills": {"Stealth": "+9", "Perception": "+4 (proficient)", "sleightOfHand": 6.0}},
        {"skills": TOTALS, "skill_proficiencies": LIST},
        {"skills": LIST, "expertise": ["stealth"]},
        {"skills": "Stealth +9, Perception +4, Sleight of Hand +6"},
        {"skills": ["Stealth (Expertise)", "Perception", "Sleight of Hand (DEX)"]},
        {
            "skills": each_skill(lambda _, rank: rank > 0),
            "skill_expertise": {"stealth": True, "arcana": False},
        },
        {
            "skills": each_skill(lambda total, rank: {"value": total, "prof": rank})
            | {"strength": {"value": -1}}
        },
        {"skills": each_skill(lambda total, rank: {"bonus": total, "proficient": rank > 0})},
        {"skills": each_skill(lambda _, rank: {"bonus": 0, "proficient": rank > 0, "expertise": rank > 1})},
        {
            "skills": each_skill(
                lambda _, r: {"proficient": r > 0, "expertise": r > 1, "additional_bonuses": []}
            )
        },
        {"skills": each_skill(lambda total, rank: {"modifier": total, "proficiency": rank > 0})},
        {
            "skills": {
                s: {"modifier": BARE[s], "proficient": r > 0, "bonus": TOTALS[s]}
                for s, r in MULTIPLES.items()
            }
        },
        {"skills": each_skill(lambda total, rank: {"score": total, "proficient": rank > 0})},
        {"skills": [{"name": skill, "modifier": value} for skill, value in TOTALS.items()]},
        {"skills": {"proficient": LIST, "expertise": ["Stealth"]}},
        {"skills": {"dexterity": {"stealth": 9, "sleight of hand": 6}, "wisdom": {"perception": 4}}},
        {"SkillProficiencies": LIST, "Skills": PRINTED, "Proficiencies": ["Light armor", "Simple weapons"]},
        {"proficiencies": {"skills": PRINTED, "armor": ["light"], "languages": ["Common"]}},
        {"proficiencies": {"skills": LIST, "expertise": ["Stealth"], "saving_throws": ["dex"]}},
        {"proficiencies": [name.lower() for name in LIST], "expertise": ["stealth"], "custom_skills": {}},
        {"proficiencies": {"stealth": 2, "perception": 1, "sleight_of_hand": 1, "arcana": 0}},
        {"proficiencies": ["Skill: Perception", "Skill: Sleight of Hand"], "expertise": "Stealth"},
        {"skill_bonuses": PRINTED, "passive_skills": {"perception": 14}},
        {"stats": {"skills": PRINTED, "passive": {"perception": 14}}},
        {"abilities": {"skills": PRINTED}},
        {"stealth_expertise": True, "perceptionProficient": True, "sleight_of_hand_prof": 1},
        {"skills": PRINTED, "history": "Born at sea", "familiar": {"name": "Owl", "skills": {"stealth": 3}}},
        {"skills": PRINTED, "hound": {"name": "Rex", "hp": 9, "skills": {"stealth": 3}}},
        {"traits": {"skills": PRINTED}, "saves": dict.fromkeys(SHORT, 0) | {"DEX": 1}},
        {"skills": PRINTED, "Modifiers": MODIFIERS, "SavingThrows": MODIFIERS, "senses": {"perception": 14}},
    ],
)
def test_skills_in_every_spelling(tmp_path, skills):
    imported = import_one(tmp_path, ILSE | skills)
    assert totals(imported) == TOTALS
    assert (imported.sheet["skills"], imported.warnings) == (RANKS, [])


@pytest.mark.parametrize(
    "sheet",
    [
        {"CharacterName": "Ilse", "Level": "5", "Attributes": {k.title(): v for k, v in SCORES.items()}},
        {"name": "Ilse", "classes": {"rogue": 3, "fighter": 2}, **SCORES},
        {
            "name": "Ilse",
            "classes": [{"name": "Rogue", "level": 5}],
            "stats": SCORES,
            "abilities": ["Evasion"],
        },
        {"name": "Ilse", "class": {"name": "Rogue", "level": 5}, "stats": {"hp": 3, "ability_scores": SHORT}},
        {
            "name": "Ilse",
            "class": "Rogue 5",
            "abilities": [{"name": k, "score": v} for k, v in SHORT.items()],
        },
        {"name": "Ilse", "levels": {"total_level": 5}, "stats": SCORES | {"prof_bonus": 3}},
        {"info": {"name": "Ilse", "total_level": 5, "proficiency_bonus": "+3"}, "ability_scores": SHORT},
        ILSE | {"attributes": {k: {"score": v, "modifier": MODIFIERS[k]} for k, v in SHORT.items()}},
        ILSE | {"attributes": {k: {"base": v - 1, "racial": 1, "total": v} for k, v in SHORT.items()}},
        ILSE | {"attributes": {k: f"{v} ({MODIFIERS[k]:+})" for k, v in SHORT.items()}},
        ILSE | {"attributes": {"scores": SHORT, "modifiers": MODIFIERS}},
        ILSE | {"attributes": MODIFIERS, "ability_scores": SHORT},
        ILSE | {"base_stats": {k: v - 1 for k, v in SHORT.items()}},
        {"name": "Ilse", "level": 5, "mechanics": {"abilities": SHORT}},
        {"character": ILSE},
        {"character": {"name": "Ilse", "level": 5}, "ability_scores": SHORT},
        {"Ilse": {"level": 5, "attributes": SHORT}},
    ],
)
def test_name_level_and_scores_in_every_spelling(tmp_path, sheet):
    imported = import_one(tmp_path, sheet).sheet
    assert (imported["name"], imported["level"], imported["attributes"]) == ("Ilse", 5, SHORT)


def test_skills_beside_a_wrapped_character_are_its_own(tmp_path):
    assert totals(import_one(tmp_path, {"character": ILSE, "skills": PRINTED})) == TOTALS


@pytest.mark.parametrize("extra", [2, [2], [{"source": "Cloak", "value": 2}], {"Cloak": 1, "Boots": 1}, "+2"])
def test_additional_bonuses_add_to_the_rank(tmp_path, extra):
    skills = {"stealth": {"proficient": True, "expertise": False, "additional_bonuses": extra}}
    assert total(import_one(tmp_path, ILSE | {"skills": skills}), "stealth") == 8


def test_a_total_that_contradicts_the_scores_is_kept_and_survives_a_level_up(tmp_path):
    imported = import_one(tmp_path, ILSE | {"skills": {"stealth": 7, "perception": 1, "smash": 9}})
    assert imported.sheet["skills"] == {"Stealth": "proficient"}
    assert imported.sheet["bonuses"] == {"Stealth": {"Printed total": 1}}
    assert warned(imported, "Stealth +7 (not +6)")
    assert warned(imported, "smash")
    imported.sheet["level"] = 9
    assert total(imported, "stealth") == 8


def test_a_stale_proficiency_bonus_is_kept_with_a_warning(tmp_path):
    imported = import_one(tmp_path, ILSE | {"proficiencyBonus": 2, "skills": {"stealth": 5}})
    assert (imported.sheet["proficiency_bonus"], "bonuses" in imported.sheet) == (2, False)
    assert warned(imported, "level 5 gives +3")


def test_known_features_and_items_in_printed_totals_count_once(tmp_path):
    printed = {skill: value + 1 + (value == BARE[skill]) for skill, value in TOTALS.items()}
    owned = {"features": ["Jack of All Trades"], "equipment": ["Stone of Good Luck"]}
    imported = import_one(tmp_path, ILSE | owned | {"skills": printed})
    assert totals(imported) == printed
    assert (imported.sheet["skills"], "bonuses" in imported.sheet) == (RANKS, False)
    assert imported.sheet["inventory"] == [{"name": "Stone of Good Luck", "equipped": True}]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    printed=st.fixed_dictionaries({skill: st.integers(-9, 25).map("{:+}".format) for skill in BARE}),
    features=st.lists(st.sampled_from(["Jack of All Trades", "Remarkable Athlete", "Reliable Talent"])),
    level=st.integers(1, 20),
)
def test_any_printed_totals_come_out_as_printed(tmp_path_factory, printed, features, level):
    sheet = ILSE | {"level": level, "skills": printed, "features": features, "items": ["Luckstone (attuned)"]}
    imported = import_one(tmp_path_factory.mktemp("sheet"), sheet)
    assert totals(imported) == {skill: int(text) for skill, text in printed.items()}


def test_a_native_sheet_comes_through_unchanged(tmp_path):
    native = ILSE | {
        "race": "Halfling",
        "xp": 6500,
        "xp_next": 14000,
        "hp": {"current": 0, "max": 33},
        "skills": RANKS,
        "skill_abilities": {"Intimidation": "STR"},
        "saving_throws": ["DEX", "INT"],
        "tools": {"Thieves' Tools": "expertise"},
        "bonuses": {"Stealth": {"Cloak": 1}, "saves": {"Ring": 1}, "dex save": {"Luck": 2}},
        "conditions": ["Poisoned", "Exhaustion 2"],
        "features": ["Reliable Talent", "Evasion"],
        "effects": ["Guidance"],
        "inspiration": True,
        "armor": "Scale mail",
        "inventory": ["Rope", {"name": "Stone of Good Luck", "equipped": True}],
    }
    assert import_one(tmp_path, native).sheet == native


@pytest.mark.parametrize(
    "party",
    [
        [ILSE, ILSE | {"name": "Odo"}],
        {"name": "The Keep", "party": {"members": [ILSE, ILSE | {"name": "Odo"}]}},
        {"characters": {name: {"attributes": SHORT} for name in ("Ilse", "Odo")}},
        {"player": ILSE, "companions": [ILSE | {"name": "Odo"}]},
    ],
)
def test_every_character_in_a_file_is_imported(tmp_path, party):
    assert [each.sheet["name"] for each in import_all(tmp_path, party)] == ["Ilse", "Odo"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["sheet.json", "sheet.yaml"])
def test_encodings_that_editors_save(tmp_path, encoding, name):
    content = json.dumps(ILSE | {"name": "Mäu"}, ensure_ascii=False).encode(encoding)
    assert import_one(tmp_path, content, name).sheet["name"] == "Mäu"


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
        ("", "a.yml", "isn't a character sheet"),
        ('{"name": "Ilse",', "a.json", "isn't valid JSON"),
        ("name: [", "a.yml", "isn't valid YAML"),
        pytest.param("[" * 100_000, "a.json", "nested", id="deep json"),
        pytest.param("- " * 100_000, "a.yml", "nested", id="deep yaml"),
        pytest.param(BOMB, "a.yml", "aliases included", id="alias bomb"),
        ("a: &a [*a]", "a.yml", "isn't valid YAML"),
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


def test_a_re_import_takes_the_build_and_keeps_play():
    existing = {
        "Name": "Ilse",
        "gold": 12,
        "Level": 5,
        "XP": 7000,
        "HP": {"Current": 9, "temp": 2, "Max": 33},
        "bonuses": {"Stealth": 1},
        "Conditions": ["Poisoned"],
        "uses_spent": {"rage": 1},
    }
    imported = ILSE | {
        "level": 6,
        "xp": 0,
        "hp": {"current": 40, "max": 40},
        "conditions": ["Prone"],
        "inspiration": True,
    }
    assert list(update_sheet(existing, imported).items()) == [
        ("Name", "Ilse"),
        ("gold", 12),
        ("Level", 6),
        ("XP", 7000),
        ("HP", {"Current": 9, "temp": 2, "Max": 40}),
        ("Conditions", ["Poisoned"]),
        ("uses_spent", {"rage": 1}),
        ("attributes", SHORT),
    ]
    assert existing["HP"]["Max"] == 33


def test_current_hit_points_never_exceed_the_new_maximum():
    assert update_sheet({"hp": 30}, {"hp": {"current": 1, "max": 20}}) == {"hp": {"current": 20, "max": 20}}
