"""Ability scores in Markdown: in a table either way round, or inline."""

import re

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.sheets.draft import HALF, PROFICIENT, RANK_NAMES, Draft, modifier_of, save_of, usual_bonus
from rollfor.sheets.entries import is_starred, rank_in, total_in
from rollfor.sheets.markdown.outline import Block
from rollfor.sheets.markdown.tables import Record, records_in
from rollfor.sheets.scores import possible_scores, signed_numbers, without_modifiers
from rollfor.sheets.values import plain_signs, whole
from rollfor.sheets.vocabulary import Vocabulary

_FINAL = re.compile(r"\b(totals?|final|effective|current)\b")
_MODIFIER = re.compile(r"\bmod|^bonus$")
_SAVE = re.compile(r"\bsav(e|es|ing)\b|^st$")
_IGNORED = re.compile(r"prof|note|cost|point|skill|passive|source|check|descr|max|breakdown|\bdc\b")
_WORD = re.compile(r"[^\W\d_]+(?: \([^\W\d_]+\))?")
_LABEL = re.compile(r"(?:ability scores|abilities|attributes|stats|scores)(?: \([^()]*\))?:* ", re.I)
_SCORE_FIRST = re.compile(r"\b(\d{1,2}(?: \([+-]?\d\))?) ([^\W\d_]+)")
_VALUE_START = re.compile(r"[\s:=|\]–—]*(?:- (?=\d))?(?:score:? )?(?=\(?[+-]? ?\d)", re.I)


class Reading(Struct):
    """What one line or table says of one ability."""

    options: list[int]
    modifiers: list[int] = []
    save: int | None = None
    save_proficient: bool = False
    # Added up from a base and its increases, as in notes on how the character was made.
    is_summed: bool = False


class ScoreSet(Struct):
    block: Block
    readings: dict[str, Reading]


def score_sets(blocks: list[Block], words: Vocabulary) -> list[ScoreSet]:
    """Each run of scores, in order. A second Strength starts a second set."""
    sets: list[ScoreSet] = []
    previous = None
    for block in blocks:
        context = block.context()
        if context and _SAVE.search(context[-1]) and not re.search("abilit|score|stat|attrib", context[-1]):
            continue
        for ability, reading in _readings(block, previous, words):
            if not sets or ability in sets[-1].readings or _is_new_section(sets[-1], block, words):
                sets.append(ScoreSet(block, {}))
            sets[-1].readings[ability] = reading
        previous = block
    if words.scores_are_modifiers:
        return sets
    return [found for found in sets if any(max(reading.options) > 5 for reading in found.readings.values())]


def settle(found: ScoreSet, draft: Draft, words: Vocabulary) -> dict[str, int]:
    """One score for each ability. Where an item offers a second, the printed totals show which is in use."""
    scores = {}
    for ability, reading in found.readings.items():
        if reading.save is not None:
            draft.totals.setdefault(save_of(ability), reading.save)
        if reading.save_proficient:
            draft.train(save_of(ability), PROFICIENT)
        options = reading.options
        if len(options) > 1:
            options = [
                score for score in options if _explains_totals(score, ability, draft, words)
            ] or options
            options = [score for score in options if modifier_of(score) in reading.modifiers] or options
            listing = " or ".join(map(str, reading.options))
            if len(options) > 1:
                raise RollforError(
                    f"{ability.title()} could be {listing}. Keep one, or put it in a Total column."
                )
            draft.warnings.append(
                f"{ability.title()} could be {listing}; {options[0]} fits the rest of the sheet."
            )
        elif len(reading.modifiers) == 1 and modifier_of(options[0]) != reading.modifiers[0]:
            draft.warnings.append(
                f"{ability.title()} {options[0]} doesn't give the printed modifier; the score was used."
            )
        scores[ability] = options[0]
    return scores


def _is_new_section(current: ScoreSet, block: Block, words: Vocabulary) -> bool:
    """Scores may each have a heading of their own, but share the one above."""
    first, last = current.block.headings, block.headings
    if first == last:
        return False
    own_heading = first and words.ability(re.split(r"[:\d]", first[-1].text)[0])
    return first[:-1] != last[:-1] or not (own_heading or len(current.readings) > 2)


def _explains_totals(score: int, ability: str, draft: Draft, words: Vocabulary) -> bool:
    bonus = draft.proficiency_bonus or usual_bonus(draft.level or sum(draft.classes.values()))
    for target, total in draft.totals.items():
        if words.skills.get(target) == ability or target == save_of(ability):
            ranks = [rank for rank in RANK_NAMES if rank >= draft.ranks.get(target, 0) and rank != HALF]
            if total - modifier_of(score) not in [int(rank * bonus) for rank in ranks]:
                return False
    return True


def _readings(block: Block, previous: Block | None, words: Vocabulary) -> list[tuple[str, Reading]]:
    if block.language:
        return []
    if block.rows:
        records = [
            record for record in records_in(block.rows, words.ability) if not _SAVE.search(record.title)
        ]
        if any(words.skill(cell) for row in block.rows for cell in row) and len(records) > len(
            words.abilities
        ):
            return []
        found = [(record.target, _from_cells(record, words)) for record in records]
        found = [(ability, reading) for ability, reading in found if reading.options]
        return found or [pair for row in block.rows for cell in row for pair in _inline(cell, words)]
    # Names on one line and numbers on the next, lined up with spaces.
    below = re.findall(r"[+-]?\d+(?: ?\([^()]*\))?", plain_signs(block.text))
    above = (
        [words.ability(word) for word in re.findall(r"[^\s|]+", previous.text)] if previous and below else []
    )
    if len(above) == len(below) > 2 and all(above):
        return [
            pair
            for ability, text in zip(above, below, strict=True)
            for pair in _inline(f"{ability} {text}", words)
        ]
    owner = next((words.ability(text) for text in block.context()[-1:]), None)
    if owner and not block.is_heading and re.match(r"(?i)(score|value):? \d|\d", block.text):
        return _inline(f"{owner} {block.text.lower().replace('value', 'score', 1)}", words)
    return _inline(block.text, words)


def _inline(line: str, words: Vocabulary) -> list[tuple[str, Reading]]:
    """Only a line that starts with an ability counts, so that armour's "needs STR 13" doesn't."""
    if not re.search(r"\d", line):
        return []
    line = plain_signs(line)
    if (first := _SCORE_FIRST.match(line)) and words.ability(first[2]):
        line = _SCORE_FIRST.sub(r"\2 \1", line)
    starts = [
        (word.start(), value.end(), ability)
        for word in _WORD.finditer(line)
        if (value := _VALUE_START.match(line, word.end())) and (ability := words.ability(word[0]))
    ]
    if not starts or (
        re.search(r"\w", _LABEL.sub("", line[: starts[0][0]])) and len(starts) < len(words.abilities)
    ):
        return []
    if _SAVE.search(line[: starts[0][0]].lower()):
        return []
    found = []
    for (_, start, ability), end in zip(
        starts, [*(start for start, _, _ in starts[1:]), len(line)], strict=True
    ):
        text, _, save = re.sub(r"(?i)\bsav(?:e|ing throw)s?\b", "\0", line[start:end], count=1).partition(
            "\0"
        )
        if options := possible_scores(text, words):
            modifiers = [] if words.scores_are_modifiers else _modifiers(text)
            found.append((ability, Reading(options, modifiers, total_in(save))))
    return found


def _modifiers(text: str) -> list[int]:
    """Signed numbers that stand alone, unlike the one in "+2 racial"."""
    return signed_numbers(re.sub(r"[+-] ?\d+ [^\W\d]", "", text))


def _from_cells(record: Record, words: Vocabulary) -> Reading:
    reading = Reading([])
    final: list[int] = []
    base: list[int] = []
    increase = 0
    for title, cell in record.cells:
        numbers = possible_scores(cell, words)
        if "prof" in title:
            reading.save_proficient = bool(rank_in(cell)) or is_starred(cell)
        elif _SAVE.search(title) and "dc" not in title:
            reading.save = total_in(cell)
            reading.save_proficient |= bool(rank_in(cell)) or is_starred(cell)
        elif _IGNORED.search(title):
            continue
        elif words.scores_are_modifiers:
            (final if _FINAL.search(title) else reading.options).extend(numbers)
        elif _MODIFIER.search(title) and not re.search("score|value|raci|race", title):
            reading.modifiers += signed_numbers(cell) or [n for n in [whole(cell)] if n is not None]
        elif _FINAL.search(title) and numbers:
            # Columns to the left are the total's parts; an item's column to its right may still replace it.
            final, reading.options, reading.modifiers = numbers, [], _modifiers(cell)
        elif re.search(r"\b(base|rolled|starting|array)\b", title):
            base = numbers
        elif title and not re.search("score|value", title) and (amounts := _increases(cell, numbers)):
            increase += sum(amounts)
        else:
            reading.options += numbers
            reading.modifiers += _modifiers(cell)[:1] if numbers or not reading.modifiers else []
    if (
        base
        and not final
        and not any(re.search("score|value", title) and "base" not in title for title, _ in record.cells)
    ):
        reading.options.insert(0, base[0] + increase)
        reading.is_summed = True
    options = final + reading.options
    reading.options = options[:1] if words.scores_are_modifiers else without_modifiers(options)
    reading.options = [score for score in reading.options if score or words.scores_are_modifiers]
    return reading


def _increases(cell: str, numbers: list[int]) -> list[int]:
    """The amounts in a Racial, Feat or item column, unless it holds a whole score."""
    return [] if any(number > 4 for number in numbers) else signed_numbers(cell) or numbers
