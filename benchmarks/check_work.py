"""Checks that store nothing, beside dnd5e-engine, both with the operating system's dice.

Times are CPU seconds for one call: the least of many short runs, taken in turn.
"""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from dnd5e_engine.check import CheckSpec, resolve_check

import rollfor

Row = tuple[str, str, float, float]
Work = Callable[[], object]

PEER = "dnd5e-engine"
CALLS, ROUNDS = 300, 60
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SKILLS = ("stealth", "perception", "athletics", "arcana", "insight", "persuasion", "survival")
SECURE = random.SystemRandom()


def _sheet(seed: int, **more: object) -> dict:
    pick = random.Random(seed)
    expert, proficient = pick.sample(SKILLS, 2) if seed else SKILLS[:2]
    return {
        "name": f"Hero {seed}",
        "level": 5,
        "attributes": {ability: pick.randint(8, 18) for ability in ABILITIES},
        "skills": {expert: "expertise", proficient: "proficient"},
        "saving_throws": ["dexterity"],
        **more,
    }


def _theirs(requests: list[tuple[dict, str, int, bool]]) -> Callable[[], Work]:
    ready = [
        (sheet["attributes"], tuple(sheet["skills"]), tuple(sheet["skills"])[:1], *asked)
        for sheet, *asked in requests
    ]

    def work() -> list[object]:
        return [
            resolve_check(
                CheckSpec(
                    kind="skill",
                    ability_scores=scores,
                    proficient_skills=proficient,
                    proficient_saves=("dexterity",),
                    proficiency_bonus=3,
                    skill=skill,
                    dc=dc,
                    advantage=advantage,
                    expertise_skills=expert,
                    rng=SECURE,
                )
            ).success
            for scores, proficient, expert, skill, dc, advantage in ready
        ]

    return lambda: work


def _ours(requests: list[tuple[dict, str, int, bool]], rules: rollfor.Ruleset) -> Callable[[], Work]:
    def prepare() -> Work:
        """The sheets are loaded anew for each run, so no run gains from the one before."""
        sheets = {sheet["name"]: sheet for sheet, *_ in requests}
        loaded = {name: rollfor.load_character(sheet, rules) for name, sheet in sheets.items()}
        ready = [(loaded[sheet["name"]], *asked) for sheet, *asked in requests]
        return lambda: [
            rollfor.check(character, skill, dc=dc, advantage=advantage).success
            for character, skill, dc, advantage in ready
        ]

    return prepare


def _least(*preparers: Callable[[], Work], rounds: int = ROUNDS) -> list[float]:
    times: list[list[float]] = [[] for _ in preparers]
    for _ in range(rounds):
        for prepare, taken in zip(preparers, times, strict=True):
            work = prepare()
            start = time.process_time()
            work()
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times]


def _house_rules(folder: Path) -> Path:
    effects = (f'"charm {n}" = {{ skills = ["{SKILLS[n % 7]}"], bonus = 1 }}' for n in range(500))
    path = folder / "house.toml"
    path.write_text("\n".join(['extends = "5e"', "[effects]", *effects]), encoding="utf-8")
    return path


def rows() -> Iterator[Row]:
    """Each piece of work, with the peer's name, the peer's time and ours."""
    plain = rollfor.load_ruleset("5e")
    with tempfile.TemporaryDirectory() as folder:
        house = rollfor.load_ruleset(_house_rules(Path(folder)))
    same = [(_sheet(0), "stealth", 15, True)] * CALLS
    varied = [(_sheet(n + 1), SKILLS[n % 7], 5 + n % 23, n % 2 == 0) for n in range(CALLS)]
    for work, requests, rules in [
        ("check, the same one again", same, plain),
        ("check, a new character and request each time", varied, plain),
        ("check, new each time, under 500 house effects", varied, house),
    ]:
        theirs, ours = _least(_theirs(requests), _ours(requests, rules))
        yield work, PEER, theirs / CALLS, ours / CALLS


def own_rows() -> Iterator[tuple[str, float]]:
    """Work that the peer doesn't do, with our time."""
    import json

    with tempfile.TemporaryDirectory() as folder:
        house = rollfor.load_ruleset(_house_rules(Path(folder)))
        sheet = _sheet(0, features=[f"Charm {n}" for n in range(20)], armor="Plate", race="Halfling")
        (taken,) = _least(lambda: lambda: rollfor.load_character(sheet, house))
        yield "load a sheet under 500 house effects", taken
        (Path(folder) / "characters").mkdir()
        for n in range(60):
            sheet = _sheet(n, effects=["Bless", "Bardic Inspiration (d8)"], race="Halfling")
            (Path(folder) / f"characters/{n}.json").write_text(json.dumps(sheet), encoding="utf-8")
        with rollfor.Table(folder) as table:
            (taken,) = _least(
                lambda: lambda: table.group("dex save", dc=18, advantage=True, bonus="1d6"), rounds=15
            )
        yield "a group of 60 with bonus dice, with its odds and offers, stored", taken


if __name__ == "__main__":
    for name, peer_name, theirs, ours in rows():
        print(f"{name:48} {peer_name} {theirs * 1e6:7.1f} µs {ours * 1e6:7.1f} µs {theirs / ours:5.1f}x")
    for name, taken in own_rows():
        print(f"{name:66} {taken * 1e3:7.2f} ms")
