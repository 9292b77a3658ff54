import pytest
from markdown_examples import HEAD, SCORES, SKILLS, each_score, each_skill, read, table
from sheet_examples import (
    RANKS,
    SHORT,
    TOTALS,
    totals,
)

from rollfor import RollforError

ACROSS = "STR | DEX | CON | INT | WIS | CHA"
SCORE_LAYOUTS = [
    each_score("{score} {key}", ", "),
    each_score("- {score} ({mod:+}) {name}"),
    each_score("- {key}: {score} ({base}->{score} at birth)").replace("CON", "Cons").replace("CHA", "Char"),
    "```rpg attributes\n" + each_score("{name}: {score}") + "\n```",
    table("Ability | Score | | Total HP", each_score("| {key} | {score} | | 38 |")),
    table(
        ACROSS + " | Source",
        each_score("| {base} ", "") + "| Array |\n" + each_score("| {score} ", "") + "| Totals |",
    ),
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
    each_score("- {name} - {score} ({mod:+})").replace("Charisma", "Charsima"),
    table("Ability | Score | Save DC", each_score("| {key} | {score} | 13 |")),
    each_score("- {key}: {score}") + "\n\n## Creation Notes\n" + each_score("{key} {base}", ", "),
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
    table("Skill | Mod | | Weapon | Total", each_skill("| {name} | {total:+} | | Dagger | +7 |")),
    table("Skill | Mod | | Total", each_skill("| {name} | {mod:+} | | {total:+} |")),
    "+9 Stealth +4 Perception +6 Sleight of Hand",
    "```\n[E] +9 Stealth (Dex)   [ ] +1 Arcana (Int)\n[x] +4 Perception   [x] +6 Sleight of Hand\n```",
    "Stealth (x2), Perception, Sleight of Hand",
    "```skill-list\nstealth: +9\nperception: +4\nsleight of hand: +6\n```",
    table("Skill | Total | Proficient", each_skill("| {name} | {total:+} | {mark} |", ("F", "T", "T"))),
    table("Skill | Total | Prof", each_skill("| {name} | {total:+} | {mark} |", ("", *["`fas:Check`"] * 2))),
    "stealth +9 perception +4 sleight of hand +6",
    "```\n● Stealth +9   ● Perception +4\n● Sleight of Hand +6   ○ Arcana +1\n```",
    "```yaml\nStealth: +9\nPerception: +4\nSleight of Hand: +6\n```",
    "- Stealth: DEX +3, Expertise +6 = +9\n- Perception +4\n- Sleight of Hand +6",
    "**Class choices:** Stealth +9, Sleight of Hand +6\n**Keen Senses:** Perception +4",
    "- Stealth\n  - Bonus: +9\n- Perception\n  - Bonus: +4\n- Sleight of Hand\n  - Bonus: +6",
    "### Stealth\n+9\n### Perception\n+4\n### Sleight of Hand\n+6",
    "- Stealth ^^\n- Perception ^\n- Sleight of Hand ^",
    "Stealth +9, Perception +4, Sleight of Hand +6\n- Arcana/History/Nature: +1\n- Insight, Medicine +1",
    "Stealth +9, Perception +4, Sleight of Hand +6\n\nStealth is +19 with a spell.",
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
    "- Stealth (3 DEX + 6 expertise = +9)\n- Perception (WIS +1, proficiency +3): +4\n"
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
    "layout",
    [
        table("Skill | Mod | Prof", "| Stealth | +3 | +6 |\n| Perception | +1 | +3 |"),
        "- Stealth +3 (+6 prof)\n- Perception +1 (+3 prof)",
        table("Skill | Bonus", "| Stealth | +3 |\n| Perception | +3 |\n| Arcana | +3 |"),
    ],
)
def test_numbers_that_are_only_a_part_of_each_total_are_refused(tmp_path, layout):
    with pytest.raises(RollforError, match="may not be totals"):
        read(tmp_path, f"{HEAD}{SCORES}## Skills\n\n{layout}\n")
