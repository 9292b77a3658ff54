import pytest
from sheet_examples import (
    BARE,
    RANKS,
    SHORT,
    SKILL_ABILITIES,
    TOTALS,
    import_all,
    import_one,
    total,
    totals,
    warned,
)

from rollfor.errors import RollforError

HEAD = "# Ilse Marrow\n\n**Class:** Rogue\n**Level:** 5\n\n"
SCORES = "## Ability Scores\n\n" + "".join(f"- **{key}:** {score}\n" for key, score in SHORT.items()) + "\n"
SKILLS = "## Skills\n\n- Stealth +9\n- Perception +4\n- Sleight of Hand +6\n\n"
FULL_NAMES = dict(
    zip(SHORT, ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"], strict=True)
)


def read(folder, text, name="sheet.md", rules="5e"):
    return import_one(folder, text, name, rules)


def each_score(line, between="\n"):
    return between.join(
        line.format(key=key, name=FULL_NAMES[key], score=score, mod=(score - 10) // 2, base=score - 1)
        for key, score in SHORT.items()
    )


def each_skill(line, marks=("", "", "")):
    """`marks` are for no proficiency, proficiency and expertise."""
    lines = []
    for skill, value in TOTALS.items():
        rank = (value - BARE[skill]) // 3
        lines.append(
            line.format(
                name=skill.title(),
                ability=SKILL_ABILITIES[skill][:3].upper(),
                total=value,
                mod=BARE[skill],
                prof=3 * rank,
                mark=marks[rank],
                passive=10 + value,
            )
        )
    return "\n".join(lines)


def table(header, rows):
    return f"| {header} |\n{'|---' * (header.count('|') + 1)}|\n{rows}"


ACROSS = "STR | DEX | CON | INT | WIS | CHA"
SCORE_LAYOUTS = [
    table(ACROSS, each_score("| {score} ({mod:+}) ", "") + "|"),
    table(ACROSS, each_score("| **{mod:+}** ({score}) ", "") + "|"),
    table(ACROSS, each_score("| {score}<br>{mod:+} ", "") + "|"),
    table(ACROSS, each_score("| {score} {mod:+} ", "") + "|"),
    table(ACROSS, each_score("| {score}/{mod:+} ", "") + "|"),
    table(ACROSS, each_score("| {mod:+} ", "") + "|\n" + each_score("| {score} ", "") + "|"),
    table(ACROSS, each_score("| {score} ", "") + "|\n" + each_score("| {mod} ", "") + "|"),
    table(ACROSS, each_score("| {score} ", "") + "|\n" + each_score("| ({mod:+}) ", "") + "|"),
    table(" | " + ACROSS, "| Score " + each_score("| {score} ", "") + "|\n| Save | -1 | 6 | 2 | 4 | 1 | 0 |"),
    table(
        "Stat | " + ACROSS,
        "| Base " + each_score("| {base} ", "") + "|\n| Total " + each_score("| {score} ", ""),
    ),
    table("STR | DEX | CON", "| 8 | 16 | 14 |\n| INT | WIS | CHA |\n| 12 | 13 | 10 |"),
    table("STR | DEX | CON", "| 8 | 16 | 14 |\n\n") + table("INT | WIS | CHA", "| 12 | 13 | 10 |"),
    table("Ability | Score | Modifier", each_score("| **{name}** | {score} | {mod:+} |").replace("-", "−")),
    table("Ability | Modifier | Score", each_score("| {name} ({key}) | {mod} | {score} |")),
    table("Ability | Score | Mod | Save Proficiency", each_score("| 💪 {key} | {score} | {mod:+} | No |")),
    table(
        "Ability | Base | Racial | Total | Mod", each_score("| {key} | {base} | +1 | **{score}** | {mod:+} |")
    ),
    table(
        "Ability | Base | Racial Bonus | Final Score",
        each_score("| {key} | {base} | 1 | {score} ({mod:+}) |"),
    ),
    table(
        "Ability | Score | Racial | Total | Modifier",
        each_score("| {key} | {base} | +1 | {score} | {mod:+} |"),
    ),
    table("Ability | Base Score | Racial | Modifier", each_score("| {key} | {base} | +1 | {mod:+} |")),
    table("Ability | Base | ASI | Score | Mod", each_score("| {key} | {base} | +1 | {score} | {mod:+} |")),
    table("Ability | Base | Belt | Total", each_score("| {key} | {base} | {score} | {score} |")),
    table("Ability | Score | Total Modifier", each_score("| {key} | {score} | {mod:+} |")),
    table("Ability | Score | Mod | Total Save", each_score("| {key} | {score} | {mod:+} | {mod} |")),
    table("Ability | Score | Notes", each_score("| {key} | {score} | {base} base + 1 racial |")),
    table(" | | | ", "| STR | 8 | INT | 12 |\n| DEX | 16 | WIS | 13 |\n| CON | 14 | CHA | 10 |"),
    table("STR 8 | DEX 16 | CON 14", "| INT 12 | WIS 13 | CHA 10 |"),
    each_score("- **{key}:** {score} ({mod:+})"),
    each_score("- **{name} ({key})**: {score} (modifier {mod:+}, save {mod:+})"),
    each_score("- {name}: {score} ({mod:+}) [base {base}, +1 racial]"),
    each_score("- {name}: {score} ({mod:+}) - fine for a level 5 rogue"),
    each_score("- {name}: {score} ({base} + 1 racial)"),
    each_score("- {name}: {base} + 1 = {score} ({mod:+})"),
    each_score("- {name}: {base} → {score}"),
    each_score("- {name}: ~~{base}~~ {score}"),
    each_score("- {name} - {score}"),
    each_score("- {name} – {score} ({mod:+})"),
    each_score("- {key} {score} {mod:+}"),
    each_score("1. {name}: {mod:+} ({score})"),
    each_score("{key}:: {score}"),
    each_score("### {name}: {score} ({mod:+})"),
    each_score("### {name}\n- Score: {score}\n- Modifier: {mod:+}\n"),
    each_score("- **{name}**\n  - Score: {score}\n  - Modifier: {mod:+}"),
    each_score("**{key}** {score} ({mod:+})", " | "),
    each_score("{key} {score}", ", "),
    "Stats: " + each_score("{key} {score}", " / "),
    "```\n" + each_score("{key}: {score:>2} ({mod:+})", "   ") + "\n```",
    "```\n" + each_score("{key}", "   ") + "\n" + each_score("{score}", "    ") + "\n```",
    "<table>\n<tr>"
    + each_score("<th>{key}</th>", "")
    + "</tr>\n<tr>"
    + each_score("<td>{score}</td>")
    + "</tr></table>",
    "> " + table(ACROSS, each_score("| {score} ({mod:+}) ", "") + "|").replace("\n", "\n> "),
    each_score("- {key}: {score}") + "\n\n**Saving Throws:** STR -1, DEX +6, CON +2, INT +4, WIS +1, CHA +0",
    each_score("- {key}: {score}") + "\n\n### Saving Throws\n" + each_score("- {name}: {mod}"),
    each_score("- {key}: {score}") + "\n\n### Modifiers\n" + each_score("- {name}: {mod:+}"),
    "### Base\n" + each_score("- {key}: {base}") + "\n### Final\n" + each_score("- {key}: {score}"),
]


@pytest.mark.parametrize("layout", SCORE_LAYOUTS)
def test_scores_are_found_in_any_layout(tmp_path, layout):
    imported = read(tmp_path, f"{HEAD}## Ability Scores\n\n{layout}\n\n{SKILLS}")
    assert imported.sheet["attributes"] == SHORT
    assert totals(imported) == TOTALS
    assert imported.warnings == []


SKILL_LAYOUTS = [
    "Stealth +9, Perception +4, Sleight of Hand +6",
    "Stealth +9 Perception +4 Sleight of Hand +6",
    "Stealth (+9); Perception (+4) and Sleight of Hand (+6).",
    "**Stealth** +9 · **Perception** +4 · **Sleight of Hand** +6",
    "+9 Stealth, +4 Perception, +6 Sleight of Hand",
    "- **Stealth:** +9 (expertise) | **Perception:** +4\n- **Slight of Hand:** +6\n"
    "- **Passive Perception:** 14",
    "- Stealth (Dex): 9\n- Perception (Wis): 4 (passive 14)\n- Sleight-of-Hand (Dex): 6",
    "- Stealth (DEX +3, expertise +6): +9\n- Perception: +1 + 3 = +4\n- Sleight of Hand: Proficient (+6)",
    "- Stealth: +9 (DEX +3, Prof x2 = +6)\n- Perception: +4 (+9 by smell)\n- Sleight of Hand: 1d20+6",
    "- Stealth (3 DEX + 6 expertise = +9)\n- Perception (WIS +1, proficiency +3)\n"
    "- Sleight of Hand (DEX, +6)",
    "- Stealth - +9 - from her years as a thief\n- Perception – +4\n- Sleight of Hand — +6",
    "- Stealth ...... +9\n- Perception ... +4\n- Sleight of Hand +6*",
    "- [[Stealth]] +9\n- [Perception](https://example.com/14) +4\n- [[Skills#Sleight|Sleight of Hand]] +6",
    "- Dexterity (Stealth): +9\n- Wisdom (Perception) +4\n- DEX (Sleight of Hand): +6",
    "- **DEX (+3):** Stealth +9, Sleight of Hand +6\n- **WIS:** Perception +4",
    "### Dexterity\n- Stealth +9\n- Sleight of Hand +6\n### Wisdom\n- Perception +4",
    "**Proficient:**\n- Stealth +6\n- Perception +4\n- Sleight of Hand +6\n\n**Expertise:**\n- Stealth +9",
    "**Proficient:** Stealth, Perception, Sleight of Hand\n**Expertise:** Stealth",
    "**Proficient (+3):** Perception, Sleight of Hand\n**Expertise (+6):** Stealth\n"
    "**Not proficient:** Arcana",
    "### Proficient Skills\n- Perception\n- Sleight of Hand\n### Expertise\n- Stealth",
    "- Proficient\n  - Perception\n  - Sleight of Hand\n- Expertise\n  - Stealth",
    "Stealth (expertise), Perception (from her race), Sleight of Hand (Dex)",
    "- Stealth: Expertise\n- Perception: Proficient\n- Sleight of Hand: yes\n- Arcana: no",
    "Proficient in Perception and Sleight of Hand. Expertise in Stealth.",
    "- Stealth +9\n- Perception +4\n- Sleight of Hand +6\n\n*Advantage on Athletics checks to climb.*",
    "- Stealth +9\n- Perception +4\n- Sleight of Hand +6\n- Thieves' Tools +6\n\n### Passive\n- Insight: 11",
    "- Stealth +9, Perception +4, Sleight of Hand +6\n\n**Passive scores:** Perception 14, Insight 11",
    "- Stealth +9, Perception +4, Sleight of Hand +6\n- Passive Perception 14, Insight 11, Investigation 11",
    "- Stealth +9, Perception +4, Sleight of Hand +6\n- Perception (Passive): 14\n- Insight (passive) 11",
    each_skill("- {name} ({ability}): {total:+} {mark}", ("", "⭐", "⭐⭐")),
    each_skill("- {mark} {name}: {total:+}", ("[ ]", "[x]", "[x]")),
    each_skill("- {mark} {total:+} {name} ({ability})", ("○", "●", "●●")),
    each_skill("- {mark}{name}{mark} {total:+}", ("", "**", "***")),
    each_skill("- {mark} {name}", ("[ ]", "[x]", "[E]")),
    each_skill("- {name} ({ability}) {mark}", ("", "(proficient)", "(expertise)")),
    "```\n" + each_skill("{mark} {name:<18} {total:+}", (" ", "P", "E")) + "\n```",
    table(
        "Skill | Modifier | Proficient",
        each_skill("| {name} ({ability}) | {total:+} | {mark} |", ("", "✓", "✓✓")),
    ),
    table(
        "Prof | Mod | Skill | Bonus",
        each_skill("| {mark} | {ability} | {name} | {total:+} |", ("N", "Y", "Exp")),
    ),
    table("Skill | Ability Mod | Prof | Total", each_skill("| {name} | {mod:+} | {prof:+} | {total:+} |")),
    table("Skill | Mod | Proficiency Bonus", each_skill("| {name} | {total:+} | {prof:+} |")),
    table(
        "Skill | Ability Modifier | Proficiency",
        each_skill("| {name} | {mod:+} | {mark} |", ("-", "Yes", "Expertise")),
    ),
    table("Skill | Bonus | Passive", each_skill("| {name} | {total} | {passive} |")),
    table("Skill | Passive | Bonus", each_skill("| {name} | {passive} | {total} |")),
    table("Skill | Bonus (with prof)", each_skill("| {name} | {total:+} |")),
    table(
        "Skill | Ability | Modifier | Notes", each_skill("| {name} | {ability} | {total:+} | +2 at night |")
    ),
    table("Skill | Roll", each_skill("| {name} | +, `dice: 1d20 + {total}` |").replace("+ -", "- ")),
    table("Skill | Proficient | Expertise", each_skill("| {name} | {mark} |", (" | ", "✓ | ", "✓ | ✓"))),
    table(
        "Skill | Bonus | Skill | Bonus", "| Stealth | +9 | Perception | +4 |\n| | | Sleight of Hand | +6 |"
    ),
    table(
        "Bonus | Skill | Bonus | Skill", "| +9 | Stealth | +4 | Perception |\n| | | +6 | Sleight of Hand |"
    ),
    table(
        "Skill | Bonus",
        "| Stealth | +9 |\n| Perception | +4 |\n| Sleight of Hand | +6 |\n| Passive Insight | 11 |",
    ),
    table("Stealth | Perception | Sleight of Hand", "| +9 | +4 | +6 |"),
    table("Ability | Skills", "| DEX | Stealth +9, Sleight of Hand +6 |\n| WIS | Perception +4 |"),
    table("Ability | Skills", "| DEX | Stealth +9<br>Sleight of Hand +6 |\n| WIS | Perception +4 |"),
    table("Proficient | Expertise", "| Perception | Stealth |\n| Sleight of Hand | |"),
    table(
        "Type | List", "| Skills | Perception, Sleight of Hand |\n| Expertise | Stealth |\n| Tools | Lute |"
    ),
]


@pytest.mark.parametrize("layout", SKILL_LAYOUTS)
def test_skills_are_found_in_any_layout(tmp_path, layout):
    imported = read(tmp_path, f"{HEAD}{SCORES}## Skills\n\n{layout}\n")
    assert totals(imported) == TOTALS
    assert imported.sheet["skills"] == RANKS
    assert imported.warnings == []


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
        (HEAD + SCORES + "## Skills\n- Athletics - 1", "Athletics. is unclear"),
        (
            HEAD + SCORES + SKILLS + "## Sage\nSkill proficiencies: Arcana",
            "isn't among the skills with totals",
        ),
        (f"```ability\nabilities: {SHORT}\nbonuses: [{{target: dex, value: 2}}]\n```", "or its save"),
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


def test_only_ticked_conditions_apply(tmp_path):
    text = f"{HEAD}{SCORES}{SKILLS}## Conditions\n- [ ] Blinded\n- [x] Poisoned\n- Exhaustion: 0"
    assert read(tmp_path, text).sheet["conditions"] == ["Poisoned"]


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
