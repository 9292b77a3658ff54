"""Filled-in PDF forms: the official 2014 sheet and D&D Beyond's, which shares most of its field names."""

import io
import logging
import re
from typing import Any

from pypdf import PdfReader
from pypdf.generic import NameObject

from rollfor.errors import RollforError
from rollfor.names import squash
from rollfor.sheets.details import possession, read_details
from rollfor.sheets.draft import PROFICIENT, Draft, modifier_of, save_of
from rollfor.sheets.entries import entries_in, rank_in, total_in
from rollfor.sheets.scores import possible_scores, require_scores
from rollfor.sheets.values import pieces, shown, text_of, whole
from rollfor.sheets.vocabulary import Vocabulary

MOST_PAGES = 50
# The official form numbers its proficiency dots: the saves in the usual order, the skills alphabetically.
_SAVE_DOTS = {
    "strength": 11,
    "dexterity": 18,
    "constitution": 19,
    "intelligence": 20,
    "wisdom": 21,
    "charisma": 22,
}
_SKILL_ORDER = (
    "acrobatics, animal handling, arcana, athletics, deception, history, insight, intimidation, "
    "investigation, medicine, nature, perception, performance, persuasion, religion, sleight of hand, "
    "stealth, survival"
)
_SKILL_DOTS = {skill: number for number, skill in enumerate(_SKILL_ORDER.split(", "), 23)}

# Without a handler, pypdf's notes on the flaws that it repairs would be printed to the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(content: bytes, words: Vocabulary) -> Draft:
    fields = _fields(content, words)
    if not fields:
        raise RollforError(
            "This PDF has no filled-in form fields: it is blank, scanned or flattened by printing. "
            "Import the fillable original, or make the character with `rollfor new`."
        )
    draft = Draft()
    _read_scores(fields, draft, words)
    require_scores(draft.scores, words)
    read_details(fields, draft, words)
    _read_checks(fields, draft, words)
    for key, text in fields.items():
        if re.fullmatch(r"features(and)?traits\d*|feattraits", key):
            draft.features += [possession(text_of(line).lstrip("*-•| ")) for line in text.splitlines()]
        elif re.fullmatch(r"equipment\d*|treasure|eqname\d+", key):
            draft.inventory += [possession(piece.lstrip("*-• ")) for piece in pieces(text)]
        elif re.fullmatch(r"attunedname\d+", key):
            draft.inventory.append(possession(f"{text_of(text)} (attuned)"))
        elif key == "proficiencieslang":
            for piece in pieces(text.replace(":", ",")):
                if tool := words.tool(piece):
                    draft.train(tool, PROFICIENT)
    return draft


def _fields(content: bytes, words: Vocabulary) -> dict[str, str]:
    """The filled fields, found through each page's widgets: many files' own index of fields is incomplete."""
    found: dict[str, str] = {}
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        if len(pages) > MOST_PAGES:
            raise RollforError(
                f"This PDF has more than {MOST_PAGES} pages. Import the character's sheet alone."
            )
        for page in pages:
            for reference in _value(page, "/Annots") or []:
                widget = reference.get_object()
                name, text = _inherited(widget, "/T"), _text(widget)
                if isinstance(name, str) and text:
                    _note(found, squash(name[:100]), text, words)
    except RollforError:
        raise
    except Exception as error:  # a damaged file makes pypdf raise errors of any kind
        raise RollforError(
            f"This PDF can't be opened ({text_of(str(error))[:100]}). If it has a password, "
            "save a copy without."
        ) from None
    return found


def _text(widget: Any) -> str:
    """What was typed, or "yes" for a ticked box."""
    value = _inherited(widget, "/V")
    value = _value(widget, "/AS") if value is None else value
    if isinstance(value, NameObject):
        return "" if value in ("/Off", "/") else "yes"
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    return str(value).replace("\r", "\n").strip() if isinstance(value, str | int | float) else ""


def _note(found: dict[str, str], key: str, text: str, words: Vocabulary) -> None:
    earlier = found.setdefault(key, text)
    numbers = {whole(earlier), whole(text)}
    clash = len(numbers - {None}) > 1 and (words.ability(key) or words.skill(key))
    if clash or (key == "charactername" and earlier != text):
        raise RollforError(
            f"This PDF has both {shown(earlier)} and {shown(text)} in one box, so it holds more than one "
            "sheet. Import each as its own file."
        )


def _value(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, dict) and key in holder else None  # only [] resolves references


def _inherited(widget: Any, key: str) -> Any:
    own = _value(widget, key)
    return _value(_value(widget, "/Parent"), key) if own is None else own


def _read_scores(fields: dict[str, str], draft: Draft, words: Vocabulary) -> None:
    """People swap the two boxes. A score always exceeds its modifier, so the larger number is the score."""
    for ability in words.abilities:
        boxes = [text_of(fields.get(key)) for key in (ability[:3], f"{ability[:3]}mod", ability)]
        options = [possible_scores(box, words) for box in boxes]
        scores = max(options, key=lambda numbers: max(numbers, default=-99))
        if len(scores) > 1:
            scores = [score for score in scores if modifier_of(score) in map(whole, boxes)] or scores
        if len(scores) > 1:
            raise RollforError(
                f"{ability.title()} could be {' or '.join(map(str, scores))}. Write the score alone."
            )
        if not scores:
            continue
        score = draft.scores[ability] = scores[0]
        others = [number for box in boxes if (number := whole(box)) not in (None, score)]
        if others and others[0] != modifier_of(score):
            draft.warnings.append(
                f"{ability.title()} {score} doesn't give the printed modifier; the score was used."
            )


def _total(text: str) -> int | None:
    """Boxes are small, so people write "3+" and "+5adv"."""
    text = re.sub(r"^(\d+)([+-])$", r"\2\1", text).removesuffix(".0")
    return total_in(":" + re.sub(r"(?<=\d)(?=[A-Za-z]+$)", " ", text))


def _read_checks(fields: dict[str, str], draft: Draft, words: Vocabulary) -> None:
    official = "checkbox23" in fields or not any(key.endswith("prof") for key in fields)
    if official:
        dots = {save_of(ability): number for ability, number in _SAVE_DOTS.items()}
        dots |= {skill: number for skill, number in _SKILL_DOTS.items() if skill in words.skills}
        for dotted, number in dots.items():
            if f"checkbox{number}" in fields:
                draft.train(dotted, PROFICIENT)
    for key, value in fields.items():
        name, text = key.removesuffix("prof"), text_of(value)
        ability = words.saved_ability(name) or (words.ability(name) if name != key else None)
        target = save_of(ability) if ability else words.skill(name)
        if not target:
            if (moved := words.skill(key.removesuffix("mod"))) and (used := words.ability(text)):
                draft.skill_abilities[moved] = used
        elif name != key:
            draft.train(target, PROFICIENT if (rank := rank_in(text)) is None else rank)
        elif (total := _total(text)) is not None:
            draft.totals[target] = total
        elif any(map(str.isalnum, text)):
            entries = entries_in(f"{target} {text}", words)
            if not entries or entries[0].rank is None:
                raise RollforError(
                    f"{target.title()} is {shown(text)}, which isn't a total. Write one such as +5."
                )
            draft.train(target, entries[0].rank)
