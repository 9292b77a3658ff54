"""A Markdown sheet's name, labelled facts, features and items."""

import re

from rollfor.names import fold, squash
from rollfor.sheets import spellings
from rollfor.sheets.details import CLASS_NAMES, classes_in, possession, read_details
from rollfor.sheets.draft import Draft, Possession
from rollfor.sheets.markdown.outline import Block
from rollfor.sheets.values import Data, pieces, truth
from rollfor.sheets.vocabulary import Vocabulary

_FACT = re.compile(
    r"([^\W\d][^:|,;()\d]{0,40}?)(?: ?\([^()]*\))? ?:+ ?(.*?)(?= ?\||[,;.]? +(?:(?:Player|Character|"
    r"Hit|Armor|Proficiency|Passive|Max|Current|Adventure) )?[A-Z][A-Za-z]{1,20}:|$)"
)
_UNPUNCTUATED = re.compile(
    r"\b(hit points|proficiency bonus|challenge|adventure points|hp|xp):? (\+?\d[\d,/]*)", re.I
)
_DASHED = re.compile(r"^([^\W\d][^:|,;()\d]{0,25}) [-–—] (.+)")
_LEVEL = re.compile(r"\b(?:level|lvl)[.:]? ?(\d{1,2})\b|\b(\d{1,2})(?:st|nd|rd|th)[ -]level\b", re.I)
_CLASS = re.compile(rf"\b({CLASS_NAMES})\b", re.I)
_BEFORE_CLASS = re.compile(
    rf"(?:^|(?<=[\d|—–] )|(?<=level ))(?!level )((?:[a-z-]+ )?[a-z-]+) (?:{CLASS_NAMES})\b", re.I
)
_SHEET_WORDS = re.compile(
    r"\b(?:(?:d&d|dnd|5e|whirlwind|player|pc) )*"
    r"(?:characters?(?: sheet| profile| record| template| name)?|sheet)\b|\b(?:d&d|dnd) ?5e\b",
    re.I,
)
SECTION_TITLE = re.compile(
    r"\b(abilit(y|ies)|scores?|stats?|statistics|attributes|skills|info|information|overview|basics?|details|"
    r"characteristics|base|final|modifiers|combat|mechanics|summary|core|notes)\b"
)
_FEATURES = re.compile(
    r"\b(features?|feats?|(racial|species|and|class) traits|^traits|(special|class|racial) abilities)\b"
)
_ITEMS = re.compile(r"\b(equipment|inventory|gear|items|attunement|attuned|possessions|armor|armour)\b")
_NOT_FACTS = re.compile(r"\b(spells?|spellcasting|cantrips|attacks?|weapons?|backstory|log|sessions?)\b")
_LISTS = (*spellings.BACKGROUNDS[:1], *spellings.CONDITIONS)
_IDENTITY = {*spellings.CLASS, *spellings.LEVEL, *spellings.RACE}
_OPENING_LINES = 12


def read_prose(blocks: list[Block], draft: Draft, words: Vocabulary) -> None:
    facts = _facts(blocks, words)
    for key in (*spellings.CONDITIONS[1:], *spellings.EFFECTS):
        # In prose, "Condition" and "Effects" label anything; only a name that the rules know is meant as one.
        stated = [
            name for name in pieces(facts.pop(key, "")) if len(name) < 30 and words.rules.effect_named(name)
        ]
        facts[key] = stated
    read_details(facts, draft, words)
    if draft.level is None and not draft.classes:
        _read_opening(blocks, draft)
    draft.race = draft.race or _race_in_opening(blocks, words)
    _read_possessions(blocks, draft)


def name_in(title: str) -> str:
    """The name in "Character Sheet - Motu", "Kael's Character Sheet" or "Kael — Level 3 Rogue"."""
    for part in re.split(r" [-–—|] |: |—", title):
        name = re.sub(r"^\W+|[^\w)\"”.]+$", "", re.sub(r"(?i),? \(?(level|lvl) \d.*", "", part))
        if (sheet := _SHEET_WORDS.search(name)) and (sheet.start() == 0 or "sheet" in sheet[0].lower()):
            name = re.sub(r"^ ?(for|of) |['’]s ?$", "", _SHEET_WORDS.sub("", name)).strip(" ()")
        if name and not _LEVEL.match(name) and not SECTION_TITLE.search(fold(name)):
            return name
    return ""


def title_of(blocks: list[Block]) -> str:
    """The name in the first heading or, if a plain line comes first, in that."""
    for block in blocks[:_OPENING_LINES]:
        if block.is_heading and (name_in(block.text) or not _SHEET_WORDS.search(block.text)):
            return name_in(block.text)
        if re.fullmatch(r"[^\W\d][^\d:/#|,]{1,40}(?<!\.)", block.text) and name_in(block.text):
            return name_in(block.text)
    return ""


def _facts(blocks: list[Block], words: Vocabulary) -> Data:
    """Each "label: value", be it a line, a cell, a row or a column. The first of a label wins."""
    facts: Data = {}
    lists: dict[str, list[str]] = {}
    for block in blocks:
        context = block.context()
        if block.language or any(_NOT_FACTS.search(text) or _FEATURES.search(text) for text in context[-2:]):
            continue
        if context and _ITEMS.search(context[-1]) and block.rows:
            continue
        pairs = []
        for line in [cell for row in block.rows for cell in row] or [block.text]:
            pairs += _FACT.findall(line) + _UNPUNCTUATED.findall(line) + _DASHED.findall(line)
        if block.rows:
            pairs += _table_facts(block.rows)
        elif context and not block.is_heading and squash(context[-1]) in _LISTS:
            name = re.split(r": | [-–—] ", re.sub(r"^\[[xX]\] ", "", block.text))[0]
            if not re.match(r"\[ ?\]|[☐○]", name) and not (
                name.startswith("Exhaustion") and block.text.endswith(" 0")
            ):
                lists.setdefault(squash(context[-1]), []).append(name)
        elif context and not block.is_heading and re.fullmatch(r"\+?\d[\d,/ ]*", block.text):
            pairs.append((context[-1], block.text))
        for label, value in pairs:
            if value.strip():
                facts.setdefault(squash(re.sub(r"\([^()]*\)|[^\w &/]", "", label)), value.strip(" ]"))
    return {key: ", ".join(names) for key, names in lists.items()} | facts


def _table_facts(rows: list[list[str]]) -> list[tuple[str, str]]:
    """Labels stand above their values or beside them. "Name" may also head a list of weapons or spells."""
    top = [squash(cell) for cell in rows[0]]
    has_numbers = any(re.search(r"\d", cell) for cell in top)
    is_own = top[0] != "name" or not _IDENTITY.isdisjoint(top)
    above = list(zip(*rows, strict=False)) if len(rows) == 2 and is_own else []
    if len(rows) == 2 and len(top) > 2 and not has_numbers:
        return above
    names_the_character = (
        len(top) == 2
        and top[0] == "name"
        and top[1] not in ("value", "details", "description")
        and any(squash(row[0]) in _IDENTITY for row in rows)
    )
    body = rows if names_the_character or re.search(r"\d", "".join(top[1:2])) else rows[1:]
    return [pair for row in body for pair in zip(row[::2], row[1::2], strict=False)] + above


def _read_opening(blocks: list[Block], draft: Draft) -> None:
    """The level in a subtitle such as "Level 6 Eladrin Bard" or "Human Fighter 3 / Rogue 2"."""
    for block in blocks[:_OPENING_LINES]:
        if (
            block.language
            or len(block.text) > 120
            or re.search(r"(?i)spell|slot|feature|\bat level", block.text)
        ):
            continue
        for part in block.text.split("|"):
            if _CLASS.search(part) and (
                _LEVEL.search(part) or re.search(rf"{_CLASS.pattern}( \(.*\))? \d", part, re.I)
            ):
                draft.classes = classes_in(part.partition(",")[0]) or classes_in(part)
                draft.class_name = draft.class_name or "/".join(draft.classes)
                return
            if level := _LEVEL.search(part):
                draft.level = int(level[1] or level[2])
                return


def _race_in_opening(blocks: list[Block], words: Vocabulary) -> str:
    """The race in a subtitle such as "Level 4 Halfling Rogue", if the rules give it anything."""
    races = {f" {fold(race)} " for effect in words.rules.effects.values() for race in effect.races}
    for block in blocks[:_OPENING_LINES]:
        found = None if block.language or len(block.text) > 120 else _BEFORE_CLASS.search(block.text)
        if found and any(race in f" {fold(found[1])} " for race in races):
            return found[1]
    return ""


def _read_possessions(blocks: list[Block], draft: Draft) -> None:
    for block in blocks:
        if block.language:
            continue
        label, _, rest = block.text.partition(":")
        context = block.context()
        lines = [block.text]
        if any(text.startswith("expertise") for text in (*context[-1:], fold(label))):
            draft.features.append(Possession("Expertise", block.text))
        if len(label) < 25 and rest.strip() and (_FEATURES.search(fold(label)) or _ITEMS.search(fold(label))):
            context, lines = [*context, fold(label)], [rest]
        if any("proficienc" in text for text in context[-1:]) and not _FEATURES.search(context[-1]):
            continue
        topic = next(
            (text for text in reversed(context) if _FEATURES.search(text) or _ITEMS.search(text)), ""
        )
        if _FEATURES.search(topic):
            for line in [": ".join(row) for row in block.rows] or lines:
                name, *text = re.split(r": | [-–—] |\. ", line, maxsplit=1)
                draft.features += [possession(piece, "".join(text)) for piece in pieces(name)]
        elif topic:
            _read_items(block, lines, topic, draft)


def _read_items(block: Block, lines: list[str], topic: str, draft: Draft) -> None:
    titles = [fold(cell) for cell in block.rows[0]] if block.rows else []
    found = [] if block.rows else [possession(piece, line) for line in lines for piece in pieces(line)]
    for row in block.rows[1:]:
        cells = dict(zip(titles, row, strict=False))
        name = next(
            (cell for title, cell in cells.items() if re.search("item|name|equipment|gear|armou?r", title)),
            row[0],
        )
        item = possession(name, " ".join(row))
        for title, cell in cells.items():
            if title in ("equip", "equipped", "worn"):
                item.equipped = truth(cell)
            elif title == "attuned":
                item.attuned = truth(cell)
        found.append(item)
    for item in found:
        if item.attuned is None and "attune" in topic:
            item.attuned = True
        if item.equipped is None and re.search(
            r"\bequipped\b|^worn$", " ".join([topic, *block.context()[-1:]])
        ):
            item.equipped = True
    draft.inventory += found
