"""Text as the encoder and the phrase lists see it: words that remember their place, and word pieces."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from rollfor.names import fold

UNKNOWN, OPENING, CLOSING = "[UNK]", "[CLS]", "[SEP]"
_WORD = re.compile(r"[^\W_]+(?:['’‘`´][^\W_]+)*|[.,;:!?]")
_APOSTROPHE = re.compile("(['’‘`´])")
_LONGEST_WORD = 40
_FILLER = """i id ill im we can could may want wanna would like going gonna to let me okay ok so please
just quick on for him her it them that this here a an the do try attempt use roll"""


class Word(NamedTuple):
    """A word or a punctuation mark. `key` is its folded form: "Isn’t" has the key "isnt"."""

    key: str
    typed: str
    start: int
    end: int

    @property
    def is_mark(self) -> bool:
        return not self.typed[0].isalnum()


def split_words(text: str) -> list[Word]:
    return [Word(fold(m[0]) or m[0], m[0], m.start(), m.end()) for m in _WORD.finditer(text)]


def telling(words: list[Word]) -> list[Word]:
    """The words without such filler as "I'd like to". The first of them is usually the verb."""
    filler = _FILLER.split()
    return [word for word in words if not word.is_mark and word.key not in filler]


def grams(words: list[Word]) -> set[str]:
    """Each word, its first letters, and each pair of neighbours."""
    keys = [word.key for word in words]
    stems = [f"{key[:length]}-" for key in keys for length in (4, 6) if len(key) >= length]
    return {*keys, *stems, *map(" ".join, pairwise(["^", *keys]))}


def word_pieces(word: Word, vocabulary: Mapping[str, int]) -> list[int]:
    """BERT's WordPiece, which sees an apostrophe as a word of its own."""
    parts = ["'" if _APOSTROPHE.match(part) else fold(part) or part for part in _APOSTROPHE.split(word.typed)]
    return [piece for part in parts for piece in _longest_first(part, vocabulary)]


def _longest_first(text: str, vocabulary: Mapping[str, int]) -> list[int]:
    pieces: list[int] = []
    while text:
        prefix = "##" if pieces else ""
        length = next(
            (n for n in range(min(len(text), _LONGEST_WORD), 0, -1) if prefix + text[:n] in vocabulary), 0
        )
        if not length or len(text) > _LONGEST_WORD:
            return [vocabulary[UNKNOWN]]
        pieces.append(vocabulary[prefix + text[:length]])
        text = text[length:]
    return pieces


def encode(words: list[Word], vocabulary: Mapping[str, int], limit: int) -> tuple[list[int], list[int]]:
    """At most `limit` piece ids, and for each the index of its word (-1 for the two brackets).

    A text that is too long loses its beginning: a speaker comes to the point last.
    """
    pieces = [(piece, index) for index, word in enumerate(words) for piece in word_pieces(word, vocabulary)]
    kept = [(vocabulary[OPENING], -1), *pieces[-(limit - 2) :], (vocabulary[CLOSING], -1)]
    return [piece for piece, _ in kept], [index for _, index in kept]
