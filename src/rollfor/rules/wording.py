"""The name inside an entry of a sheet, such as "2 levels of exhaustion" or "Rage (3/day): fury".

Every check reads a sheet, so this does without regular expressions, which are slow to compile.
"""

from rollfor.names import fold

LONGEST_ENTRY = 200  # the rest is description
SMALL_NUMBERS = {
    word: number
    for words in (("i", "ii", "iii", "iv", "v", "vi"), ("one", "two", "three", "four", "five", "six"))
    for number, word in enumerate(words, 1)
}
_BREAKS = str.maketrans(dict.fromkeys("([:,;–—", "\n"))
_AFTER_A_COUNT = ("level", "levels", "of", "per", "a", "day", "use", "uses", "short", "long", "rest")
_KINDS = ("feat", "spell", "condition", "cantrip", "active")
_HEADINGS = (
    *(
        "feat",
        "origin feat",
        "epic boon",
        "feature",
        "class feature",
        "trait",
        "racial trait",
        "species trait",
    ),
    *("condition", "spell", "invocation", "invocations", "eldritch invocation", "eldritch invocations"),
    *("metamagic", "defensive tactics", ""),
)
_LINKS = ("by", "of", "from", "until", "for", "on", "while")
_TOOL_WORDS = ("tools", "tool", "kit", "supplies", "utensils", "set")


def pieces(text: str) -> list[str]:
    """The text, cut at each bracket, colon, comma, dash and full stop."""
    return text[:LONGEST_ENTRY].replace(" - ", "\n").replace(". ", "\n").translate(_BREAKS).split("\n")


def uncounted(text: str) -> list[str]:
    """The words without levels, dice and numbers: "Rage 3/day" and "Level 2 Rage" are "rage"."""
    kept, counting = [], False
    for word in fold(text).split():
        stem = word.rstrip("0123456789")
        is_count = word in SMALL_NUMBERS or word in ("level", "levels", "lvl") or word[0].isdigit()
        counting = is_count or (stem != word and len(stem) < 4) or (counting and word in _AFTER_A_COUNT)
        if not counting:
            kept.append(stem)
    return kept


def is_heading(piece: str) -> bool:
    """ "Feat: Alert" is Alert, but "Immunity: Poisoned" is not Poisoned."""
    return " ".join(uncounted(piece)) in _HEADINGS


def without_kind(words: list[str]) -> list[str]:
    return words[:-1] if words and words[-1] in _KINDS else words


def before_link(words: list[str]) -> list[str]:
    """ "Poisoned" in "Poisoned by a dart"."""
    return words[: next((index for index, word in enumerate(words) if word in _LINKS), None)]


def tool_key(text: str) -> str:
    """ "Thieves' Tools", "thieves tool" and "Thief's kit" are one tool."""
    key = fold(text).replace(" ", "").replace("thiefs", "thieves")
    ending = next((word for word in _TOOL_WORDS if key.endswith(word)), None)
    return (key.removesuffix(ending) + "kit" if ending else key).replace("s", "")
