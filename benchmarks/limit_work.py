"""Input at each stated limit and past it, as whole processes capped at 30 s of CPU and 2 GB of memory."""

import json
import resource
import shutil
from collections.abc import Iterator
from pathlib import Path

from timing import ROLLFOR, Finished, process

from rollfor import Table

KAEL, CAMPAIGN = "characters/kael.json", "campaigns/sunken-keep.json"
CHECK = ["check", "Kael", "stealth"]
Trial = tuple[list[str], dict[str, str]]  # the arguments, and the files to write first


def _campaign(size: int, **more: object) -> dict[str, str]:
    line = "The party argued about the door, and then went round by the window, where they argued again."
    return {CAMPAIGN: json.dumps({"session_log": [line] * (size // (len(line) + 4)), **more})}


def _rules(size: int) -> dict[str, str]:
    line = '"charm {}" = {{ skills = ["stealth"], bonus = 1 }}\n'
    letters = str.maketrans("0123456789", "bdgkmnprst")
    effects = (line.format(f"{n:06}".translate(letters)) for n in range(size // len(line.format("x" * 6))))
    return {
        "house.toml": 'extends = "5e"\n[effects]\n' + "".join(effects),
        **_campaign(0, rules="house.toml"),
    }


def _words(length: int) -> list[str]:
    return ["check", "Kael", ("I sneak past the guard and " * length)[:length]]


def _contest(opponents: int) -> list[str]:
    return ["contest", "Kael", "stealth", "guard", "perception", "--count", str(opponents)]


LIMITS: dict[str, tuple[Trial, Trial]] = {
    "A campaign file of 64 MB": ((CHECK, _campaign(63_900_000)), (CHECK, _campaign(64_100_000))),
    "A ruleset of 2 MB": ((CHECK, _rules(1_990_000)), (CHECK, _rules(2_010_000))),
    "Words of 2,000 characters": ((_words(2000), {}), (_words(2001), {})),
    "100 opponents": ((_contest(100), {}), (_contest(101), {})),
    "A wait of 100 years": ((["wait", "36500d"], {}), (["wait", "36501d"], {})),
    "100 expressions of 10,000 dice": ((["roll", *["10000d6"] * 100], {}), (["roll", "10001d6"], {})),
    "An expression of 1,000 characters": (
        (["roll", "1d6+" * 249 + "1d20"], {}),
        (["roll", "1+" * 500 + "1"], {}),
    ),
    "Brackets 20 deep": (
        (["odds", "(" * 20 + "d6" + ")" * 20], {}),
        (["odds", "(" * 21 + "d6" + ")" * 21], {}),
    ),
    "Odds of the largest sum": ((["odds", "300d100"], {}), (["odds", "1000d100"], {})),
    "Odds of the largest keep": ((["odds", "100d20kh50"], {}), (["odds", "1000d20kh500"], {})),
}


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000, 2_000_000_000))


def _try(root: Path, trial: Trial, status: int) -> Finished:
    arguments, files = trial
    Table.init(root, sample=True).close()
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    finished = process([ROLLFOR, *arguments], cwd=root, preexec_fn=_cap)
    shutil.rmtree(root)
    if finished.status != status:
        raise RuntimeError(f"{' '.join(arguments)[:60]} exited with {finished.status}: {finished.errors}")
    return finished


def rows(scratch: Path) -> Iterator[tuple[str, Finished, Finished]]:
    """Each limit, with the run that is within it and the run that is refused."""
    for name, (within, past) in LIMITS.items():
        yield name, _try(scratch / "limit", within, 0), _try(scratch / "limit", past, 2)
