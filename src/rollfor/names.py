"""Matching names as people type them: in any case, with any punctuation, by a unique prefix."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from rollfor.errors import RollforError

_SEPARATORS = [*map(ord, '!"#$%&()*+,-./:;<=>?@[\\]^_{|}~\ufeff'), *range(0x200B, 0x2016)]
_DROPPED = [*map(ord, "'’‘`´"), *range(0x300, 0x370)]  # apostrophes and accents
_FOLDED = dict.fromkeys(_SEPARATORS, " ") | dict.fromkeys(_DROPPED, "")
_MOST_LISTED = 40


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """Lower-case words without accents or punctuation: "Thieves’_Tools" becomes "thieves tools"."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("´", ""))
    return " ".join(text.casefold().translate(_FOLDED).split())


@lru_cache(maxsize=8192)
def squash(text: str) -> str:
    """A look-up key that also ignores spaces, so that "sleightOfHand" equals "Sleight of Hand"."""
    return fold(text).replace(" ", "").replace("armour", "armor")


def matches(typed: str, names: Collection[str]) -> list[str]:
    """The names that equal what was typed or, failing that, begin with it."""
    key = squash(typed)
    if typed in names:
        return [typed]
    if not key:
        return []
    return [n for n in names if squash(n) == key] or [n for n in names if squash(n).startswith(key)]


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The name that `typed` is most likely a misspelling of."""
    from difflib import get_close_matches

    by_key = {squash(name): name for name in names}
    close = get_close_matches(squash(typed)[:100], by_key, 1, cutoff)
    return by_key[close[0]] if close else None


def unknown(what: str, typed: str, names: Collection[str]) -> RollforError:
    """The refusal for a name that isn't among `names`, with the likely one and the valid ones."""
    guess = nearest(typed, names)
    hint = f" Did you mean {guess}?" if guess else ""
    listed = ", ".join(list(names)[:_MOST_LISTED]) + (", ..." if len(names) > _MOST_LISTED else "")
    valid = f" Valid: {listed}." if names else " There are none."
    return RollforError(f'Unknown {what} "{typed[:80]}".{hint}{valid}')


def pick(what: str, typed: str, names: Collection[str]) -> str:
    """The one name that `typed` stands for."""
    found = matches(typed, names)
    if len(found) > 1:
        raise RollforError(f'"{typed}" could be the {what} {" or ".join(found)}. Type more of the name.')
    if not found:
        raise unknown(what, typed, names)
    return found[0]
