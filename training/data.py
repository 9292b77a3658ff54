"""Reading the model-labelled examples. Nothing here opens training/measure/."""

import random
import re
import string
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rollfor.referee.encoder import MARKS, NO_CHECK, UNREADABLE, VAGUE
from rollfor.referee.words import split_words

HERE = Path(__file__).parent
WHIRLWIND_APPROACHES = {
    "fitness": "force",
    "dexterity": "finesse",
    "charisma": "charm",
    "learning": "knowledge",
    "awareness": "senses",
}
# The d20 labels that leave no doubt about the approach. The others teach the approach head nothing.
PLAIN_APPROACHES = {
    "force": ["athletics", "strength", "constitution"],
    "finesse": ["acrobatics", "stealth", "sleight of hand", "dexterity"],
    "charm": ["persuasion", "deception", "intimidation", "performance", "charisma"],
    "knowledge": ["arcana", "history", "nature", "religion", "intelligence"],
    "senses": ["perception", "insight"],
}
_MARKED = re.compile(r"\[(\+\+|[-+><!])([^\]]+)\]")
_SIGNS = dict(zip(("", "-", "+", "++", ">", "<", "!"), MARKS, strict=True))
_SIMPLE_DEED = re.compile(
    r"I (?!am|do|ca|w[aio]|have|try|'|just|need|think|know|let|keep|use)([a-z]+ [a-z ']{5,40})\.?"
)
# {0} is a deed that the player rules out, and {1} the one that counts.
_REFUSALS = (
    "I don't {0}, I {1}",
    "I do not {0}. I {1}",
    "I won't {0}; instead I {1}",
    "Rather than {0}, I {1}",
    "I {1} rather than {0}",
    "I {1}, but I don't {0}",
    "I was going to {0}, but I {1} instead",
    "I'm not going to {0}, I'm going to {1}",
    "I {0}. No, wait, scratch that. I {1}",
    "While the others {0}, I {1}",
    "I can't {0}, so I {1}",
)
_INACTIONS = ("I don't {}", "I do not {}", "I decide not to {}", "I refuse to {}", "I'm not going to {}")
_SEQUENCES = ("I {} and then {}", "I {}, then I {}", "I {}. After that I {}")
_TALK = re.compile(
    r"\?|\b(?:going to|gonna|wanna|i'd like|i would like|i want to|i'll|we'll|okay|all right|alright|yeah"
    r"|um|uh|kind of|sort of|can i|do i|could i|let's|let me|i guess|actually)\b",
    re.IGNORECASE,
)


class Example(NamedTuple):
    text: str
    label: str | None
    approach: str | None
    source: str


class Trade(NamedTuple):
    """Several ways of writing one background, and actions that it prepares a character for."""

    names: list[str]
    actions: list[str]


def sounds_spoken(text: str) -> bool:
    """A rough label for the `spoken` head, which generalises from it."""
    return bool(_TALK.search(text))


def _sections(path: Path) -> Iterator[tuple[str, str]]:
    header = ""
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            header = line[2:]
        elif line and not line.startswith("//"):
            yield header, line


def examples() -> list[Example]:
    """Every example. One that GMs would call in several ways comes once for each call."""
    approach_of = {label: approach for approach, labels in PLAIN_APPROACHES.items() for label in labels}
    found = []
    for path in sorted((HERE / "examples").glob("*.txt")):
        for header, text in _sections(path):
            for label in header.lower().split(" | "):
                if path.stem.startswith("whirlwind") and label in WHIRLWIND_APPROACHES:
                    found.append(Example(text, None, WHIRLWIND_APPROACHES[label], path.stem))
                else:
                    found.append(Example(text, label, approach_of.get(label), path.stem))
    return list({example[:3]: example for example in found}.values())


def trades() -> list[Trade]:
    return [
        Trade(names.split(" | "), [f"I {action}" for action in actions.split("; ")])
        for names, actions in _sections(HERE / "backgrounds.txt")
    ]


def made_up(rows: list[Example], chance: random.Random) -> list[Example]:
    """Fresh examples put together from the written ones: refusals, sequences, and random letters."""
    deeds = [
        row._replace(text=deed[1])
        for row in rows
        if row.label not in (None, VAGUE, UNREADABLE, "resist") and (deed := _SIMPLE_DEED.fullmatch(row.text))
    ]
    routine = [deed for deed in deeds if deed.label == NO_CHECK]
    checks = [deed for deed in deeds if deed.label != NO_CHECK]
    made = []
    for _ in range(300):
        refused, deed = chance.choice(checks), chance.choice(deeds)
        made.append(deed._replace(text=chance.choice(_REFUSALS).format(refused.text, deed.text)))
    for _ in range(120):
        deed = chance.choice(checks)
        both = chance.sample([deed.text, chance.choice(routine).text], 2)
        made.append(deed._replace(text=chance.choice(_SEQUENCES).format(*both)))
    vague = [row.text.rstrip(".") for row in rows if row.label == VAGUE and row.text.startswith("I ")]
    for deed in chance.sample(checks, 100):
        # As when the player answers the referee's question.
        made.append(deed._replace(text=f"{chance.choice(vague)}. I {deed.text}"))
    for _ in range(100):
        # Two checks in one breath are taught as either, so that the referee asks.
        first, second = chance.sample(checks, 2)
        text = chance.choice(_SEQUENCES).format(first.text, second.text)
        made += [first._replace(text=text), second._replace(text=text)]
    # The examples closest to real talk come up twice, alone or run together with one of the same call.
    talk = [row for row in rows if row.source.startswith("table")]
    for row in talk:
        sequel = chance.choice([other for other in talk if other.label == row.label])
        is_joined = chance.random() < 0.3 and row.label != VAGUE
        made.append(row._replace(text=f"{row.text} {sequel.text}") if is_joined else row)
    for deed in chance.sample(checks, 60):
        made.append(Example(chance.choice(_INACTIONS).format(deed.text), NO_CHECK, None, deed.source))
    for _ in range(40):
        noise = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 8))) for _ in range(4)]
        made.append(Example(" ".join(noise[: chance.randint(1, 4)]), UNREADABLE, None, "noise"))
    return made


def marked_lines() -> list[str]:
    return [line for name in ("difficulty.txt", "circumstances.txt") for _, line in _sections(HERE / name)]


def unmarked(line: str) -> tuple[str, list[int]]:
    """The line without its marks, and each word's index in MARKS."""
    parts = _MARKED.split(line)
    classes = [0] * len(split_words(parts[0]))
    for sign, marked, plain in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        classes += [MARKS.index(_SIGNS[sign])] * len(split_words(marked)) + [0] * len(split_words(plain))
    return _MARKED.sub(r"\2", line), classes


@cache
def _asides(place: str) -> list[str]:
    return [line for header, line in _sections(HERE / "asides.txt") if header == place]


@cache
def _circumstances() -> list[str]:
    """Phrases that can end any action: those listed, and the marked hindrances and stakes."""
    endings = [
        re.search(r"[^.] \[[<!]((?:with|while|though|before|after|or) [^\]]+)\]$", line)
        for line in marked_lines()
    ]
    return _asides("Circumstance") * 2 + [ending[1] for ending in endings if ending]


def with_manner(text: str, chance: random.Random) -> str:
    """The text with a word that changes neither the check nor its DC, however much it boasts."""
    return re.sub("^I (?=[a-z])(?!am|do|ca|wo)", f"I {chance.choice(_asides('Manner'))} ", text)


def vary(example: Example, chance: random.Random) -> str:
    """The example's text with, now and then, an aside or a circumstance that leaves its label as it is."""
    text = example.text
    if sounds_spoken(text):
        if chance.random() < 0.2:
            text = f"{chance.choice(_asides('Before'))} {text}"
        if chance.random() < 0.1:
            text = f"{text} {chance.choice(_asides('After'))}"
    elif example.label not in (NO_CHECK, UNREADABLE) and chance.random() < 0.15:
        text = f"{text.rstrip('.')} {chance.choice(_circumstances())}"
    elif chance.random() < 0.06:
        text = with_manner(text, chance)
    elif chance.random() < 0.07:
        text = re.sub("^I (?!am)", chance.choice(["We ", "We ", "We all "]), text).replace(" my ", " our ")
    elif chance.random() < 0.1 and (deed := _SIMPLE_DEED.fullmatch(text)):
        verb, rest = deed[1].split(" ", 1)
        text = f"{chance.choice(_asides('Actor'))} {verb}{'es' if verb.endswith(('h', 's')) else 's'} {rest}"
    return _roughen(text, chance)


def vary_background(name: str, chance: random.Random) -> str:
    is_title = len(name.split()) <= 2
    return chance.choice(_asides("Background")).format(name) if is_title and chance.random() < 0.3 else name


def _roughen(text: str, chance: random.Random) -> str:
    """The text as a hurried player might give it: with a slip of the keys, a word lost or no punctuation."""
    words = text.split()
    place = chance.randrange(len(words))
    word, luck = words[place], chance.random()
    if luck < 0.08 and len(word) > 4:
        at = chance.randrange(1, len(word) - 1)
        words[place] = word[:at] + chance.choice(["", word[at + 1] + word[at]]) + word[at + 2 :]
    elif luck < 0.2 and len(words) > 6:
        del words[place]
    text = " ".join(words)
    if chance.random() < 0.1:
        return re.sub("[.,?!']", "", text)
    if chance.random() < 0.5:  # So that a final full stop gives no label away.
        return text[:-1] if text.endswith(".") else text + "." * text[-1].isalnum()
    return text
