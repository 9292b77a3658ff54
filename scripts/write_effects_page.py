"""Write docs/effects.md from the built-in rulesets. With --check, only fail if it is out of date."""

import sys
from pathlib import Path

from rollfor.rules import load_ruleset
from rollfor.rules.describing import describe_effect
from rollfor.rules.holdings import title

PAGE = Path(__file__).parent.parent / "docs/effects.md"
KINDS = {
    "condition": "Conditions",
    "circumstance": "Circumstances",
    "feature": "Features and traits",
    "spell": "Spells and other passing effects",
    "item": "Items",
}
OPENING = """\
# Effects

<!-- Made by scripts/write_effects_page.py. Edit that script or the rulesets, not this page. -->

Everything in SRD 5.1 (`5e`) and SRD 5.2 (`5e-2024`) that rollfor applies to a check or save. An effect
marked "with --use" depends on the situation: it is a reminder until the GM switches it on. One that is
"spent after a failure" is offered with its chance. [Rules](rules.md#effects) says how a sheet names an
effect, and [house rules](house-rules.md#effects) can change or add any. `rollfor rules` prints the list in
force.

The SRDs are by Wizards of the Coast, under CC BY 4.0; see [NOTICE](../NOTICE).
"""
LEFT_OUT = {
    "Attack rolls, damage, armour class": "They are not checks or saves.",
    "Incapacitated: disadvantage on initiative (2024)": "An incapacitated character makes no check at all.",
    "Heroic Warrior (2024)": "rollfor keeps no combat turns. Grant it with `set --inspiration`.",
    "Survivor: 18 to 20 counts as 20 (2024)": (
        "It changes what a passed death save brings, of which rollfor keeps no tally. Its advantage is in."
    ),
    "Boon of Fate: subtracting 2d4 from a success (2024)": (
        "Only failures can be amended. Give `--bonus=-2d4` before the roll."
    ),
    "Cutting Words after seeing the roll": "Only failures can be amended, so it is thrown with the roll.",
    "Heroic Inspiration on a bonus die (2024)": "It throws a d20 again, never a bonus die.",
    "Giving inspiration away": "Two uses of `set --inspiration` do it.",
    "The DCs of hiding, escaping a grapple and influence (2024)": (
        "They depend on the scene, so the GM gives them with `--dc`. Hiding's 15 is the default."
    ),
    "Contagion's flesh rot (2014)": "It spares saves, unlike the other diseases. Use `--dis`.",
    "Raise Dead's penalty fading with each long rest": 'Rests restore uses only. Write "Raise Dead (-3)".',
    "Items that set an ability score": "They act through the score on the sheet.",
    "Lucky, Observant, Skill Expert, Resilient and Actor": "These feats are in neither SRD.",
    "Monsters' traits, such as Keen Smell, and their 2024 initiative bonuses": (
        "Only scores, skills and saves are kept. Use `--their-adv` or `--their-mod`."
    ),
}


def table(*rows: tuple[str, ...]) -> str:
    heading, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([heading, "|---" * len(rows[0]) + "|", *body, ""])


def page() -> str:
    old, new, whirlwind = (load_ruleset(name).effects for name in ("5e", "5e-2024", "whirlwind"))
    parts = [OPENING]
    for kind, heading in KINDS.items():
        rows = []
        for name in sorted(name for name, effect in (new | old).items() if effect.kind == kind):
            before, after = (describe_effect(it[name]) if name in it else "none" for it in (old, new))
            rows.append((title(name), before, "same" if after == before else after))
        parts += [f"## {heading}\n", table(("Effect", "2014", "2024"), *rows)]
    own = [(title(name), describe_effect(effect)) for name, effect in whirlwind.items()]
    parts += ["## Whirlwind\n", table(("Effect", "Rule"), *own)]
    parts += [
        "## Left out\n",
        "Expertise, help, passive scores and tools are not effects but [rules](rules.md#d20).\n",
        table(("Rule", "Why"), *LEFT_OUT.items()),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    if "--check" in sys.argv:
        sys.exit(PAGE.read_text("utf-8") != page())
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
