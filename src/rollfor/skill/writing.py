"""The skill's text, from templates that ask a ruleset what its game has."""

import shlex
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rollfor.rules import Ruleset
from rollfor.rules.describing import describe_game
from rollfor.table.lines import safe
from rollfor.table.rulebook import load_ruleset

_TEMPLATES = {"SKILL.md": "skill.md.jinja", "references/commands.md": "commands.md.jinja"}
_FOR_ANY_CAMPAIGN = ("5e", "whirlwind")


def skill_files(rules: Ruleset | None) -> dict[str, str]:
    """Each file's text by its path. Without `rules`, the skill teaches both built-in systems."""
    environment = Environment(
        loader=PackageLoader("rollfor.skill"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: safe(str(value)),
    )
    games = [_game(it) for it in ([rules] if rules else map(load_ruleset, _FOR_ANY_CAMPAIGN))]
    return {path: environment.get_template(name).render(games=games) for path, name in _TEMPLATES.items()}


def _game(rules: Ruleset) -> dict[str, Any]:
    """The rules, with what the examples need. Their characters are those of the sample parties."""
    topics = [*rules.skills, *rules.abilities]

    def topic(*wanted: str) -> str:
        return shlex.quote(next((name for name in wanted if name in topics), topics[0]))

    who, helper = ("Wren", "Odo") if rules.backgrounds else ("Kael", "Torvin")
    return {
        "rules": rules,
        "facts": describe_game(rules),
        "who": who,
        "helper": helper,
        "sneak": topic("stealth", "dexterity"),
        "climb": topic("athletics", "fitness"),
        "notice": topic("perception", "awareness"),
        "persuade": topic("persuasion", "charisma"),
        "dc": rules.default_dc,
        "spent_after": [name for name, it in rules.effects.items() if any(c.after for c in it.clauses)],
    }
