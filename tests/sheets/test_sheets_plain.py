import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sheet_examples import (
    BARE,
    ILSE,
    LIST,
    MODIFIERS,
    PRINTED,
    RANKS,
    SCORES,
    SHORT,
    TOTALS,
    import_all,
    import_one,
    total,
    totals,
    warned,
)

MULTIPLES = {skill: (TOTALS[skill] - BARE[skill]) // 3 for skill in BARE}


def each_skill(entry):
    return {skill: entry(TOTALS[skill], rank) for skill, rank in MULTIPLES.items()}


@pytest.mark.parametrize(
    "skills",
    [
        {"skills": RANKS | {"Arcana": "none"}},
        {"Skills": PRINTED},
        {"skills": {"stealth": "E", "perception": "FULL", "sleight of hand": "P", "arcana": "-"}},
        {"skills": each_skill(lambda total, rank: {"proficiency": 3 * rank, "total": total})},
        {"stealthProf": True, "stealthExpe": True, "perceptionProf": True, "sleightOfHandProf": True},
        {
            "attributes": {key: {"score": score} for key, score in SHORT.items()}
            | {
                "DEX": {"score": 16, "stealth": 9, "sleight of hand": 6},
                "WIS": {"score": 13, "perception": 4},
            }
        },
        {"skills": PRINTED, "attributes": {key: [score, MODIFIERS[key]] for key, score in SHORT.items()}},
        TOTALS,
        {"skill_proficiencies": "Skill Proficiencies: Perception, Sleight of Hand", "expertise": "Stealth"},
        {"proficiencies": ["skill-perception", "skill-sleight-of-hand"], "expertise": ["skill-stealth"]},
        {"skill_choices": LIST, "expertise_choices": ["Stealth"]},
        {"skills": LIST, "class_features": {"expertise": ["Stealth"]}},
        {"skills": LIST, "double_proficiencies": ["Stealth"]},
        {"skills": each_skill(lambda _, rank: {"multiplier": rank, "item_bonus": 0})},
        {"skills_perception": True, "skills_sleight_of_hand": True, "skills_stealth": "expertise"},
        {"skills": PRINTED, "class_skills": ["Acrobatics", "Athletics", "Deception", "Insight", "Stealth"]},
        {"skills": PRINTED, "skill_checks": [{"skill": "Arcana", "roll": 12, "total": 13}]},
        {"skills": PRINTED, "level_history": [{"skills": {"stealth": 7}}]},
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
        {"name": "Ilse", "level": 5} | {f"stats_{key}": str(score) for key, score in SHORT.items()},
        {"character": {"name": "Ilse", "level": 5}, "ability_scores": SHORT},
        {"Ilse": {"level": 5, "attributes": SHORT}},
    ],
)
def test_name_level_and_scores_in_every_spelling(tmp_path, sheet):
    imported = import_one(tmp_path, sheet).sheet
    assert (imported["name"], imported["level"], imported["attributes"]) == ("Ilse", 5, SHORT)


def marked(number):
    return {s: {"proficient": r > 0, "expertise": r > 1, "modifier": number(s)} for s, r in MULTIPLES.items()}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"skills": MULTIPLES}, "can't be totals"),
        ({"skills": marked(BARE.get)}, "ability's alone"),
        ({"skills": marked(lambda _: 0)}, "total is 0"),
        ({"skills": RANKS, "history": "1"}, '"history"'),
        ({"skills": RANKS, "class": {"name": "Rogue", "skills": list(BARE)[:11]}}, "class: skills"),
        ({"skills": RANKS, "stealthMisc": 2}, "stealthmisc"),
        ({"skills": LIST, "features": [{"name": "Expertise", "skills": ["Stealth"]}]}, "feature's text"),
    ],
)
def test_misleading_numbers_and_lists_are_settled_aloud(tmp_path, fields, named):
    imported = import_one(tmp_path, ILSE | fields)
    assert totals(imported) == TOTALS
    assert warned(imported, named)


def test_small_numbers_are_totals_where_the_file_shows_it(tmp_path):
    odo = ILSE | {"name": "Odo", "level": 1, "skills": {"athletics": 1, "deception": 2}}
    _, beside_totals = import_all(tmp_path, [ILSE | {"skills": PRINTED}, odo])
    assert beside_totals.sheet["skills"] == {"Athletics": "proficient", "Deception": "proficient"}
    assert total(import_one(tmp_path, odo | {"skills": {"athletics": 1}}), "athletics") == 1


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


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"skills": {"stealth": {"proficient": True, "luck": 2}}}, "luck: 2"),
        ({"skills": PRINTED, "skill_proficiencies": [*LIST, "Arcana"]}, "counted as proficient: Arcana"),
        ({"racial_bonuses": {"DEX": 2}}, "taken as final"),
        ({"attributes": SHORT | {"DEX": {"score": 16, "bonus": 1}}}, "taken as final"),
    ],
)
def test_what_might_change_a_total_is_named(tmp_path, fields, named):
    assert warned(import_one(tmp_path, ILSE | fields), named)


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
