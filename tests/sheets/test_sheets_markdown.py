import pytest
from markdown_examples import HEAD, SCORES, SKILLS, each_score, each_skill, read, table
from sheet_examples import (
    RANKS,
    SHORT,
    TOTALS,
    import_all,
    total,
    totals,
    warned,
)

from rollfor.errors import RollforError


@pytest.mark.parametrize(
    "section",
    [
        "**Skills** Stealth +9, Perception +4, Sleight of Hand +6\n**Senses** passive Perception 14",
        "## Proficiencies\n- **Armor:** Light\n"
        "- **Skills:** Stealth (+9), Perception (+4), Sleight of Hand (+6)",
        "## Saving Throws & Skills\n- DEX +6, INT +4\n- Stealth +9, Perception +4, Sleight of Hand +6",
        "## Saves\n- DEX +6\n\n**Skills**\n\n- Stealth +9\n- Perception +4\n- Sleight of Hand +6",
        "## Talents\n- Stealth: +9\n- Perception: +4\n- Sleight of Hand: +6",
        "## Skills\nStealth, Perception, Sleight of Hand\n## Features\n- **Expertise (Stealth):** doubled",
        "## Skills\nStealth, Perception, Sleight of Hand\n## Features\n### Expertise\n"
        "Doubles her bonus to Stealth.",
        SKILLS + "## Features\n- **Keen Nose:** Perception +2 when tracking\n- Stealth +19 with a spell",
        SKILLS
        + "## Proficiencies & Features\n- **Stonecunning:** History checks on stonework\n- **Nature's Veil**",
        SKILLS + "## Level History\n### Level 1\nSkills: Stealth +7",
        SKILLS + "## Rogue\nSkill choices: Acrobatics, Athletics, Deception, Insight, Intimidation",
        SKILLS + "## History\nShe was born in 1402.\n\n**Religion:** none\n\n**Nature:** kind",
        SKILLS + "## Familiar\n" + each_score("- {key}: {base}") + "\n\nSkills: Stealth +4\n\nLevel: 1",
        SKILLS + "## Wolf\n" + each_score("- {key}: {base}") + "\n\nSkills: Stealth +4",
        SKILLS + "## Gear\n- Chain mail (STR 13)\n- Gloves: Athletics +5 when climbing\n\n"
        "<!-- Skills: Arcana +7 -->",
    ],
)
def test_only_the_characters_own_skills_count(tmp_path, section):
    assert totals(read(tmp_path, f"{HEAD}{SCORES}{section}\n")) == TOTALS


@pytest.mark.parametrize(
    "opening",
    [
        "# Ilse Marrow\n*5th-level Halfling Rogue*",
        "# Character Sheet - Ilse Marrow\n**Level 5 Rogue (Thief) | Urchin**",
        "# Ilse Marrow's Character Sheet\n- **Class & Level:** Rogue 3 / Fighter 2",
        "# 🗡️ Ilse Marrow — Level 5 Rogue",
        "# Ilse Marrow (Level 5)",
        "# Characters\n## Ilse Marrow\n- Class - Rogue\n- Level - 5",
        "#\u00a0\x1b[32mIlse\u00a0Marrow\x1b[0m\nLevel:\u00a05",
        "# D&D 5e Character Sheet\n**Name:** Ilse Marrow  **Class:** Rogue (Level 5)",
        "# Character: Ilse Marrow\n**Race:** Halfling | **Class:** Rogue | **Level:** 5 (6,500 XP)",
        "# Character Sheet\n## Ilse Marrow\nHalfling Rogue 5",
        "# Ilse Marrow\n**Class:** Level 5 (Rogue 3 / Fighter 2)",
        "# Ilse Marrow\n**Class/Level:** Rogue/5\n**Player Name:** Sam",
        "# Ilse Marrow\n**Class:** Rogue\n## Level\n5",
        "https://example.com/1\nIlse Marrow\nLevel 5 Halfling Rogue, Thief",
        "---\ntitle: Ilse Marrow\nlevel: 5\n---",
        "---\ncharacter_name: Ilse Marrow\ntitle: Sheet 4\nLVL: '5'\n---\n# Notes",
        table("Name | Class | Level", "| Ilse Marrow | Rogue | 5 |"),
        table("Field | Value", "| Name | Ilse Marrow |\n| Level | 5 |"),
        table("Name | Ilse Marrow", "| Class | Rogue 5 |"),
    ],
)
def test_name_and_level_are_found(tmp_path, opening):
    sheet = read(tmp_path, f"{opening}\n\n{SCORES}{SKILLS}## Spells\nLevel: 1\n\nName: Sleep").sheet
    assert (sheet["name"], sheet["level"], sheet["skills"]) == ("Ilse Marrow", 5, RANKS)


@pytest.mark.parametrize(
    ("subtitle", "race"),
    [
        ("Level 5 Halfling Rogue", "Halfling"),
        ("*5th-level Wood Elf Rogue*", "Wood Elf"),
        ("Half-Elf Rogue 5", "Half-Elf"),
        ("Level 5 Human Rogue\n\nShe once robbed a dwarf cleric.", None),
    ],
)
def test_a_subtitles_race_comes_along(tmp_path, subtitle, race):
    assert read(tmp_path, f"# Ilse\n{subtitle}\n\n{SCORES}{SKILLS}").sheet.get("race") == race


def test_a_sheet_inside_a_markdown_fence(tmp_path):
    skills = "```skills\nproficiencies: [perception, sleight of hand]\nexpertise: [stealth]\n```"
    imported = read(tmp_path, f"````markdown\n{HEAD}{SCORES}{skills}\n````\n")
    assert (imported.sheet["name"], totals(imported)) == ("Ilse Marrow", TOTALS)


def test_a_nameless_sheet_is_named_for_its_folder(tmp_path):
    (tmp_path / "ilse").mkdir()
    imported = read(tmp_path / "ilse", f"Level: 5\n\n{SCORES}{SKILLS}", "character-sheet.md")
    assert imported.sheet["name"] == "Ilse"
    assert warned(imported, "no name")


@pytest.mark.parametrize(("athletics", "strength"), [("+7", 19), ("+2", 8)])
def test_the_totals_decide_between_a_score_and_an_items(tmp_path, athletics, strength):
    rows = each_score("| {key} | {score} ({mod:+}) | - |").replace("| - |", "| 19 (+4) |", 1)
    imported = read(
        tmp_path, f"{HEAD}{table('Ability | Score | With Gauntlets', rows)}\n\nSkills: Athletics {athletics}"
    )
    assert imported.sheet["attributes"]["STR"] == strength
    assert warned(imported, "Strength could be 8 or 19")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# Shopping\n- eggs\n- STR 12", "no score for Dexterity"),
        ("# Minutes\nNothing happened.", "isn't a character sheet"),
        (HEAD + each_score("- {key}: {mod:+}"), "isn't a character sheet"),
        (HEAD + SCORES.replace("8", "8 or 19") + SKILLS, "Strength could be 8 or 19"),
        (HEAD + SCORES + SCORES.replace("16", "18"), "two different sets"),
        (HEAD + SCORES + SKILLS + "- Stealth +3", r"Stealth is both \+9 and \+3"),
        (
            HEAD + SCORES + "## Skills\n" + each_skill("- {mark}{name}{mark}", ("", "**", "**")),
            "no totals and no marks",
        ),
        (HEAD + SCORES + "## Skills\nStealth*, Perception, Arcana", "Stealth. is unclear"),
        (HEAD + SCORES + "## Skills\n- **Stealth**\n- Arcana\n\nBold means expertise.", "shown by type"),
        (HEAD + SCORES + SKILLS + "- Arcana check: +4", "not understood"),
        (
            HEAD + SCORES + table("Skill | Mod", "| Perception | `=this.wis` (15 passive) |"),
            "Perception. is unclear",
        ),
        (HEAD + SCORES + "## Skills\n- Athletics - 1", "Athletics. is unclear"),
        (
            HEAD + SCORES + SKILLS + "## Sage\nSkill proficiencies: Arcana",
            "isn't among the skills with totals",
        ),
        (HEAD + SCORES + "## Skills\n" + table(" | | ", "| [x] | Stealth | [x] |"), "Stealth. is unclear"),
        (HEAD + SCORES + "## Good at\n- Stealth\n- Perception", '"Skills" heading'),
        (HEAD + SCORES + "## Past\nThe streets made her proficient in Stealth.", "not understood"),
        (
            HEAD
            + SCORES.replace("\n", "\n### Alone\n", 1)
            + "### With Belt\n"
            + each_score("- {key}: {base}"),
            "two different sets",
        ),
        (HEAD + SCORES + "## Skills\n- Stealth: 2\n- Perception: 1", "rank or a total"),
        (HEAD + SCORES + SKILLS + "She is decent at Arcana, +4 or so.", "not understood"),
        (
            HEAD + SCORES + "## Skills\nFurtività +9, Percezione +4, Arcano +1, Atletica +2, Storia +1",
            "English",
        ),
        ("# Ilse\n" + SCORES + "Skills: Stealth, Arcana", "no level"),
        (HEAD.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, text, cause):
    with pytest.raises(RollforError, match=cause):
        read(tmp_path, text)


def test_the_rest_of_the_sheet_comes_along(tmp_path):
    imported = read(
        tmp_path,
        f"""\ufeff{HEAD}**Race:** Halfling | **HP:** 31/38 | **XP:** 6,500 / 14,000
**Conditions:** Poisoned, Exhaustion 2

{SCORES}{SKILLS}- Basket Weaving +5

**Saving Throws:** Dexterity, Intelligence
**Tools:** Thieves' Tools, Lute

## Features
- **Reliable Talent:** as in the rules
- **Sixth Sense:** advantage on Insight checks

## Equipment
- Scale mail (worn)
- Rope, 15 gp
""".replace("\n", "\r\n"),
    )
    assert imported.format == "markdown"
    assert imported.sheet == {
        "name": "Ilse Marrow",
        "race": "Halfling",
        "class": "Rogue",
        "level": 5,
        "xp": 6500,
        "xp_next": 14000,
        "hp": {"current": 31, "max": 38},
        "attributes": SHORT,
        "skills": RANKS,
        "saving_throws": ["DEX", "INT"],
        "tools": {"Thieves' Tools": "proficient", "Lute": "proficient"},
        "conditions": ["Poisoned", "Exhaustion 2"],
        "features": ["Reliable Talent"],
        "inventory": [{"name": "Scale mail (worn)", "equipped": True}],
    }
    assert warned(imported, "Basket Weaving")
    assert warned(imported, "Sixth Sense")


@pytest.mark.parametrize(
    ("section", "named"),
    [
        ("## Allies\n### Bram\nSkills: Athletics +5", "Allies"),
        ("## Level Progression\n- Expertise: Insight", "Level Progression"),
        ("## Features\n- Natural Athlete: proficiency in Athletics", "Natural Athlete"),
    ],
)
def test_skills_that_were_passed_over_are_named(tmp_path, section, named):
    imported = read(tmp_path, HEAD + SCORES + SKILLS + section)
    assert totals(imported) == TOTALS
    assert warned(imported, named)


def test_a_totals_parts_are_not_taken_for_the_total(tmp_path):
    imported = read(tmp_path, HEAD + SCORES + SKILLS.replace("+4", "(WIS +1, proficiency +3)"))
    assert totals(imported) == TOTALS
    assert warned(imported, "no total", "Perception")


def test_skills_count_from_an_aside_if_there_are_no_others(tmp_path):
    assert totals(read(tmp_path, f"{HEAD}{SCORES}## Character Creation\n#{SKILLS}")) == TOTALS


def test_only_ticked_conditions_apply(tmp_path):
    text = f"{HEAD}{SCORES}{SKILLS}## Conditions\n- [ ] Blinded\n- [x] Poisoned\n- Exhaustion: 0"
    assert read(tmp_path, text).sheet["conditions"] == ["Poisoned"]


@pytest.mark.parametrize(
    "opening",
    [
        "## Characteristics\n\n",
        "# Character Name\n\n",
        "**Character Template**\n\n",
        "## Overview\n\n" + table("Name | Source", "| Fire | Ring |\n\n"),
        "## Overview\n\n" + table("Name | Source", "| Fire | Ring |\n| Cold | Race |\n\n"),
    ],
)
def test_a_title_that_is_no_name_gives_way_to_the_files(tmp_path, opening):
    assert read(tmp_path, opening + SCORES + SKILLS, "ilse.md").sheet["name"] == "Ilse"


def test_the_level_at_which_a_subclass_begins_is_not_the_characters(tmp_path):
    head = HEAD.replace("Rogue", "Rogue (Thief from level 3)")
    assert read(tmp_path, head + SCORES + SKILLS).warnings == []


def test_stated_scores_win_over_the_notes_on_their_making(tmp_path):
    notes = "### Point buy\n" + table("Ability | Base", each_score("| {key} | {base} |"))
    imported = read(tmp_path, HEAD + SCORES + notes + "\n\n" + SKILLS)
    assert imported.sheet["attributes"] == SHORT
    assert warned(imported, "base scores")


def test_a_backgrounds_bare_line_of_skills_counts(tmp_path):
    text = "## Skills\nStealth (expertise)\n## Background: Urchin\n- Perception, Sleight of Hand"
    assert totals(read(tmp_path, HEAD + SCORES + text)) == TOTALS


def test_a_mod_column_without_proficiency_is_no_total(tmp_path):
    rows = each_skill("| {name} | {mod:+} | {mark} |", ("", "X", "Expertise"))
    imported = read(tmp_path, HEAD + SCORES + table("Skill | Mod | Prof", rows))
    assert totals(imported) == TOTALS
    assert warned(imported, "ability's alone")


def test_dataview_sums_are_worked_out(tmp_path):
    rows = "| Stealth | +`=floor((this.dex - 10) / 2) + 2 * this.prof` |\n| Perception | `=this.wisMod + 3` |"
    text = f"---\nprof: 3\n---\n{HEAD}Agility (dex:: 16)\nwisMod:: 1\n\n{SCORES}"
    assert totals(read(tmp_path, text + table("Skill | Total", rows))) == TOTALS | {"sleight of hand": 3}


def test_a_toolkit_bonus_that_names_no_target_raises_score_and_save(tmp_path):
    imported = read(tmp_path, f"```ability\nabilities: {SHORT}\nbonuses: [{{target: dex, value: 2}}]\n```")
    assert (imported.sheet["attributes"]["DEX"], total(imported, "dex save")) == (18, 6)
    assert warned(imported, "both Dexterity and its save")


def test_a_partys_file_gives_each_character(tmp_path):
    members = [f"## {name}\nLevel 5 Rogue\n\n#{SCORES}#{SKILLS}" for name in ("Ilse", "Odo")]
    ilse, odo = import_all(
        tmp_path, "# The Party\n" + members[0] + members[1].replace("+9", "+6"), "party.md"
    )
    assert (ilse.sheet["name"], total(ilse, "stealth")) == ("Ilse", 9)
    assert (odo.sheet["name"], total(odo, "stealth"), odo.sheet["level"]) == ("Odo", 6, 5)


def test_meta_bind_numbers_are_ranks(tmp_path):
    front = each_score("{key}: {score}").replace("CHA", "CHR")
    ranks = "{stealth: 2, perception: 1, sleight_of_hand: 1, arcana: 0.5, DEX_save: 1}"
    body = table("Prof | Skill | Bonus", each_skill("| `INPUT[select(0,1,2):x]` | {name} | `VIEW[2+1]` |"))
    imported = read(tmp_path, f"---\nLVL: 5\n{front}\nproficiencies: {ranks}\n---\n# Ilse\n{body}")
    assert totals(imported) == TOTALS | {"arcana": 2}
    assert imported.sheet["saving_throws"] == ["DEX"]


def test_toolkit_fences_with_templates_and_bonuses(tmp_path):
    imported = read(
        tmp_path,
        f"""---
proficiency_bonus: 3
{each_score("{key}: {score}").lower().replace("16", "14")}
---
# Ilse
```ability
abilities:
{each_score("  {name}: {{{{frontmatter.{key}}}}}").lower()}
proficiencies: [dexterity]
bonuses:
  - {{name: Belt, target: dexterity, value: 2, modifies: score}}
  - {{name: Charm, target: wisdom, value: 2, modifies: saving_throw}}
```
> [!note]
> ```skills
> proficiencies: [stealth, perception, sleight of hand]
> expertise: [Stealth]
> half_proficiencies: [history]
> bonuses: [{{name: Lens, target: arcana, value: 2}}]
> ```
""",
    )
    assert totals(imported) == TOTALS | {"history": 2, "arcana": 3}
    assert (total(imported, "dex save"), total(imported, "wis save")) == (6, 3)


@pytest.mark.parametrize("form", ["```statblock\n{}\n```", "---\nstatblock: inline\n{}\n---"])
def test_a_stat_block_has_totals_and_a_challenge_rating(tmp_path, form):
    block = "name: Ilse\ncr: 5\nstats: [8, 16, 14, 12, 13, 10]\nsaves:\n- dexterity: 6\nskillsaves:\n"
    imported = read(tmp_path, form.format(block + "- stealth: 9\n- Perception: +4\n- sleight of hand: 6"))
    assert (imported.sheet["skills"], imported.sheet["proficiency_bonus"]) == (RANKS, 3)
    assert imported.sheet["saving_throws"] == ["DEX"]


def test_a_stat_blocks_small_numbers_are_totals(tmp_path):
    block = "name: Guard\ncr: 1/8\nstats: [13, 12, 12, 10, 11, 10]\nskillsaves:\n- perception: 2"
    assert read(tmp_path, f"```statblock\n{block}\n```").sheet["skills"] == {"Perception": "proficient"}


WREN = {"Fitness": -1, "Dexterity": 3, "Charisma": 0, "Learning": 2, "Awareness": 1}


@pytest.mark.parametrize(
    "scores",
    [
        "Fitness: -1\nDexterity: +3\nCharisma: 0\nLearning: 2\nAwareness: 1",
        "- **Fitness** −1, **Dexterity** 3, **Charisma** 0, **Learning** 2, **Awareness** 1",
        table(" | ".join(WREN), "| -1 | 3 | 0 | 2 | 1 |"),
        table("Attribute | Score", "\n".join(f"| {name} | {score:+} |" for name, score in WREN.items())),
        table("Attribute | Modifier", "\n".join(f"| {name} | {score:+} |" for name, score in WREN.items())),
    ],
)
@pytest.mark.parametrize(
    "backgrounds",
    ["Backgrounds: Sailor, Pickpocket", "## Backgrounds\n- Sailor: ten years, mostly north\n- Pickpocket"],
)
def test_whirlwind_sheets(tmp_path, scores, backgrounds):
    text = f"# Wren\n\n{scores}\n\nProficiency bonus: +2\nAdventure points: 3\n\n{backgrounds}"
    assert read(tmp_path, text, rules="whirlwind").sheet == {
        "name": "Wren",
        "attributes": WREN,
        "backgrounds": ["Sailor", "Pickpocket"],
        "proficiency_bonus": 2,
        "adventure_points": 3,
    }
    with pytest.raises(RollforError, match="--rules whirlwind"):
        read(tmp_path, text)
