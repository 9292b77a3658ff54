"""The SRD's monsters, as opponents: their scores, and their skill and save totals."""

import csv
from functools import lru_cache

from rollfor.rules.character import Bonus, Character
from rollfor.rules.loading import DATA
from rollfor.rules.ruleset import MONSTER_SCORES, Ruleset


@lru_cache
def _table(edition: str | None) -> dict[str, dict[str, str]]:
    if edition is None:
        return {}
    with (DATA / f"monsters-{edition}.csv").open(encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def monster_names(rules: Ruleset) -> list[str]:
    return list(_table(rules.monsters))


def monster(name: str, rules: Ruleset) -> Character:
    row = _table(rules.monsters)[name]
    scores = dict.fromkeys(rules.abilities, 10) | {ability: int(row[ability]) for ability in MONSTER_SCORES}
    plain = Character(name=name, rules=rules, scores=scores)
    bonuses = []
    for part in filter(None, row["totals"].split(";")):
        target, _, total = part.rpartition(" ")
        ability = rules.skills[target].ability if target in rules.skills else target.removesuffix(" save")
        if ability in scores:
            bonuses.append(Bonus(target, "Stat block", int(total) - plain.modifier(ability)))
    return Character(name=name, rules=rules, scores=scores, bonuses=tuple(bonuses))


def stand_in(name: str, rules: Ruleset) -> Character:
    """An opponent with no sheet, whose whole modifier the GM gives."""
    return Character(
        name=name, rules=rules, scores=dict.fromkeys(rules.abilities, 10 if rules.modifier == "halved" else 0)
    )
