"""A character's sheet and the rules in force, laid out for reading."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollfor.rules import Character, Ruleset
from rollfor.rules.describing import describe_effect, describe_game
from rollfor.rules.durations import show_clock
from rollfor.rules.holdings import ACTIVE_LISTS, Item, title
from rollfor.rules.planning import plan_check, standing, standing_total
from rollfor.rules.request import Request
from rollfor.rules.subject import require_subject
from rollfor.rules.values import Fields, clock_seconds
from rollfor.table.lines import Line, Shown

_MARKS = {0.5: "half", 1.0: "proficient", 2.0: "expertise"}
_PASSIVE_SKILLS = ("perception", "insight", "investigation")


class SheetView(Struct, Shown, kw_only=True):
    """`skills`, `saves` and `tools` are flat totals without conditions; `passive` scores include them."""

    name: str
    file: str
    race: str | None
    level: int | None
    abilities: dict[str, int]
    modifiers: dict[str, int]
    proficiency_bonus: int | None
    skills: dict[str, int]
    saves: dict[str, int]
    tools: dict[str, int]
    ranks: dict[str, str]
    bonuses: list[str]
    passive: dict[str, int]
    backgrounds: list[str]
    hp: dict[str, int | None] | None
    xp: int | None
    armor: str | None
    conditions: list[str]
    effects: list[str]
    ends: dict[str, str]
    features: list[str]
    resources: dict[str, int]
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"kind": "sheet", **msgspec.structs.asdict(self), "text": self.text}

    def lines(self) -> list[Line]:
        hp = self.hp and "/".join(str(value) for value in self.hp.values() if value is not None)
        facts = [
            self.race,
            self.level and f"level {self.level}",
            self.proficiency_bonus is not None and f"proficiency {self.proficiency_bonus:+}",
            hp and f"{hp} hp",
            self.xp is not None and f"{self.xp:,} XP",
        ]
        lines: list[Line] = [
            ("title", self.name),
            ("quiet", ", ".join(map(str, filter(None, facts)))),
            ("plain", ""),
        ]
        for ability, score in self.abilities.items():
            modifier = "" if self.modifiers[ability] == score else f" ({self.modifiers[ability]:+})"
            save = f"   save {self.saves[ability]:+}" if ability in self.saves else ""
            lines.append(("plain", f"  {title(ability):<14}{score:>3}{modifier}{save}"))
        cells = [
            f"{title(name):<17}{total:>+3} {self.ranks.get(name, ''):<13}"
            for name, total in (self.skills | self.tools).items()
        ]
        half = (len(cells) + 1) // 2
        lines += [("plain", "")] * bool(cells)
        lines += [("plain", f"  {''.join(cells[row::half])}".rstrip()) for row in range(half)]
        lists = {
            "Passive": [f"{title(name)} {score}" for name, score in self.passive.items()],
            "Bonuses": self.bonuses,
            "Backgrounds": self.backgrounds,
            "Armor": [self.armor] if self.armor else [],
            "Conditions": [self._timed(name) for name in self.conditions],
            "Effects": [self._timed(name) for name in self.effects],
            "Features": self.features,
            "To spend": [f"{name} ({left} left)" for name, left in self.resources.items()],
        }
        lines.append(("plain", ""))
        lines += [("plain", f"{label}: {', '.join(names)}") for label, names in lists.items() if names]
        return lines + [("warning", f"! {warning}") for warning in self.warnings]

    def _timed(self, name: str) -> str:
        return f"{name} (until {self.ends[name]})" if name in self.ends else name


@lru_cache(maxsize=1024)  # an unchanged file gives the same Character, and the web table asks after each roll
def _totals(character: Character) -> tuple[dict[str, int], ...]:
    rules, rested = character.rules, standing(character)
    return (
        {skill: standing_total(rested, skill) for skill in rules.skills},
        {ability: standing_total(rested, f"{ability} save") for ability in rules.abilities if rules.saves},
        {tool: standing_total(rested, tool) for tool in character.tools if tool in rules.tools},
    )


def sheet_view(file: str, data: dict[str, Any], character: Character) -> SheetView:
    rules, fields = character.rules, Fields(data, "sheet")
    listed = {place: [Item(entry, place) for entry in fields.items(place) if entry] for place in ACTIVE_LISTS}
    ranked = [held.label for held in character.held if held.place == "field" and held.rank]
    warnings = list(character.warnings)
    if len(character.suits) > 1:
        warnings.append(
            f"It doesn't say which is worn of {' and '.join(character.suits)}. Use `set --armor`."
        )
    skills, saves, tools = map(dict, _totals(character))
    alert = replace(character, suits=character.suits[:1])
    return SheetView(
        name=character.name,
        file=file,
        race=next(filter(None, (Item(fields.get(key), key).text for key in ("race", "species"))), None),
        level=character.level,
        abilities=character.scores,
        modifiers={ability: character.modifier(ability) for ability in rules.abilities},
        proficiency_bonus=character.proficiency_bonus,
        skills=skills,
        saves=saves,
        tools=tools,
        ranks={name: _MARKS[rank] for name, rank in character.ranks.items() if rank},
        bonuses=[f"{title(it.target)} {it.value:+} ({it.source})" for it in character.bonuses],
        passive={
            skill: plan_check(alert, require_subject(f"passive {skill}", rules, character), Request()).flat
            for skill in _PASSIVE_SKILLS
            if rules.passive and skill in rules.skills and not character.incapacity
        },
        backgrounds=list(character.backgrounds),
        hp=None if character.hp is None else {"current": character.hp, "max": character.hp_max},
        xp=character.xp if "xp" in fields or rules.xp.success else None,
        armor=character.suits[0] if len(character.suits) == 1 else None,
        conditions=[item.text for item in listed["conditions"]] + ranked,
        effects=[item.text for item in listed["effects"]],
        ends={
            item.text: show_clock(clock_seconds(item.fields.get("ends"), "ends"))
            for items in listed.values()
            for item in items
            if isinstance(item.fields.get("ends"), dict)
        },
        features=[
            held.label + (" (not in use)" if held.dormant else "")
            for held in character.held
            if held.place not in (*ACTIVE_LISTS, "armor", "field")
        ],
        resources={
            held.label: character.uses_left(held)
            for held in character.held
            if character.uses_of(held) is not None or (held.place == "field" and not held.rank)
        },
        warnings=warnings,
    )


class Party(Struct, Shown):
    """The party at a glance, and the clock."""

    campaign: str
    file: str
    rules: str
    clock: str
    characters: list[SheetView]
    npcs: list[str]
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        sheets = [sheet.to_json() for sheet in self.characters]
        return {"kind": "party", **msgspec.structs.asdict(self), "characters": sheets}

    def lines(self) -> list[Line]:
        lines: list[Line] = [
            ("title", self.campaign),
            ("quiet", f"{self.rules} rules, {self.clock}"),
            ("plain", ""),
        ]
        for sheet in self.characters:
            facts = [f"{sheet.hp['current']} hp"] if sheet.hp else []
            facts += [f"passive {title(name)} {score}" for name, score in list(sheet.passive.items())[:1]]
            facts += [*sheet.backgrounds, *sheet.conditions, *sheet.effects]
            facts += [f"{name} {left}" for name, left in sheet.resources.items()]
            lines.append(("plain", f"  {sheet.name}: {', '.join(facts)}"))
        lines += [("quiet", f"  Opponents: {', '.join(self.npcs)}")] if self.npcs else []
        return lines + [("warning", f"! {warning}") for warning in self.warnings]


class RulesView(Struct, Shown):
    ruleset: Ruleset

    def to_json(self) -> dict[str, Any]:
        rules = self.ruleset
        shown = msgspec.to_builtins(replace(rules, effects={}, narration={}), str_keys=True)
        effects = {name: describe_effect(effect) for name, effect in rules.effects.items()}
        return {"kind": "rules", **shown, "effects": effects, "text": self.text}

    def summary(self) -> list[Line]:
        """The game without its effects."""
        parts: list[Line] = [
            ("plain", f"{label}: {text}") for label, text in describe_game(self.ruleset).items()
        ]
        return [("title", f"The {self.ruleset.name} rules"), *parts]

    def lines(self) -> list[Line]:
        effects: list[Line] = [
            ("plain", f"  {title(name)}: {describe_effect(effect)}")
            for name, effect in self.ruleset.effects.items()
        ]
        return [*self.summary(), ("plain", ""), ("title", "Effects"), *effects]
