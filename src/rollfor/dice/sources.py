"""Where faces come from: the operating system's generator, or dice thrown by hand."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence

from rollfor.dice.limits import MAX_DIGITS
from rollfor.errors import FacesError, RollforError

Source = Callable[[int], int]
"""Given a die's number of sides, gives the face that it shows."""

_WORD_VALUES = 2**32
_words: list[int] = []

if sys.platform != "win32":
    # A child process would otherwise throw the same faces as its parent.
    os.register_at_fork(after_in_child=_words.clear)


def secure_face(sides: int) -> int:
    """Throw one fair die with the operating system's generator."""
    if not 0 < sides <= _WORD_VALUES:
        return _unbuffered_face(sides)
    while True:
        try:
            word = _words.pop()  # atomic, so no two threads get the same word
        except IndexError:
            _words.extend(memoryview(os.urandom(2048)).cast("I"))
            continue
        face = word % sides
        # The last, incomplete run of faces would favour the low ones.
        if word - face + sides <= _WORD_VALUES:
            return face + 1


def _unbuffered_face(sides: int) -> int:
    import secrets

    if sides < 1:
        raise RollforError(f"A die needs at least one side, not {sides}.")
    return secrets.randbelow(sides) + 1


class EnteredFaces:
    """A source for dice thrown by hand, given as "14,3", "14 3" or [14, 3]. Call `finish` afterwards."""

    def __init__(self, faces: str | int | Sequence[int]) -> None:
        given = (
            faces
            if isinstance(faces, Iterable) and not isinstance(faces, str)
            else str(faces).replace(",", " ").split()
        )
        self.faces = [_entered_face(face) for face in given]
        self._used = 0

    def __call__(self, sides: int) -> int:
        if self._used == len(self.faces):
            raise FacesError(
                f"Too few dice: {len(self.faces)} entered, and a d{sides} is needed next. Add its face."
            )
        face = self.faces[self._used]
        if not 1 <= face <= sides:
            raise FacesError(
                f"A d{sides} can't show {face} (entered die {self._used + 1}). Give a face from 1 to {sides}."
            )
        self._used += 1
        return face

    def finish(self) -> None:
        """Refuse faces that no die asked for."""
        if self._used < len(self.faces):
            raise FacesError(
                f"Too many dice: {len(self.faces)} entered, but this roll takes {self._used}. "
                "Leave out the extra faces."
            )


def _entered_face(face: object) -> int:
    if isinstance(face, str) and face.isdecimal() and len(face) <= MAX_DIGITS:
        return int(face)
    if isinstance(face, int) and not isinstance(face, bool) and abs(face) < 10**MAX_DIGITS:
        return face
    shown = repr(face[:20]) if isinstance(face, str) else f"That {type(face).__name__}"
    raise FacesError(f"{shown} is not a die's face. Enter whole numbers, such as 14,3.")


class RecordedFaces:
    """A source that passes on another's faces and keeps them in `faces`, in the order thrown."""

    def __init__(self, source: Source) -> None:
        self.faces: list[int] = []
        self._source = source

    def __call__(self, sides: int) -> int:
        face = self._source(sides)
        self.faces.append(face)
        return face
