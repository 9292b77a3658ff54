"""The parts of Ilse's sheet in Markdown."""

from sheet_examples import (
    BARE,
    SHORT,
    SKILL_ABILITIES,
    TOTALS,
    import_one,
)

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
