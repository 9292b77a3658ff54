"""Every place where a Markdown sheet names a skill, a save or a tool: in tables, lists and running lines."""

import re

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.names import fold
from rollfor.sheets.draft import EXPERTISE, PROFICIENT, UNTRAINED, is_save, save_of
from rollfor.sheets.entries import Entry, are_options, entries_in, is_starred, rank_in, total_in
from rollfor.sheets.markdown.outline import Block
from rollfor.sheets.markdown.tables import Record, records_in
from rollfor.sheets.values import pieces, plain_signs, whole
from rollfor.sheets.vocabulary import Vocabulary

SKILLS = re.compile(r"\bskills?\b")
NOT_TOTALS = re.compile(r"\b(passives?|(?<!keen )senses|choose|options|(dis)?advantage)\b")
_ORIGINS = re.compile(r"\b(background|race|species)\b")
_CHOICES = re.compile(r"\bchoices?\b")
_NUMBER_ALONE = re.compile(r"(?:(?:bonus|modifier|mod|total):? ?)?([+-]\d+)", re.I)
_CHECKS = re.compile(r"\b(skills?|proficienc(y|ies)|proficient|expertise|tools?)\b")
_SAVES = re.compile(r"(?<!death )\bsav(es?|ing)\b")
_POSSESSIONS = re.compile(r"\b(equipment|inventory|gear|items?|spells?|attacks?|weapons?)\b")
_LABELLED = re.compile(r"((?:\([^()]*\)|[^:(]){1,70}):+ ?(.*)")
_BARE_LABEL = re.compile(
    r"(skills?|skill proficiencies|saving throws|saves|proficient in|expertise in) (?![^:]{0,25}:)(.*)", re.I
)
_STATEMENTS = re.compile(
    r" \| (?=[^|:]{1,30}:)|[.;,]?(?<!Keen) (?=(?:Expertise|Proficient|Skills|Senses|Saving Throws)(?::| in ))"
)
# Column titles that may hold the total, the surest first.
_TOTAL_TITLES = (
    r"\b(total|final)\b",
    r"^(skill |check |roll )?(bonus|value|roll|check)\b",
    r"^(skill )?mod",
    "",
)
_RANK_TITLE = re.compile(r"(is |has |skill )?(prof|expert|exp\b|trained|rank|[pe]$|[✓✔●★])")
_OTHER_TITLE = re.compile(
    r"passive|note|source|adv|abilit|stat|attr|descr|misc|item|base|breakdown|calc|(str|dex) mod"
)
# A save is written with its sign; without one, a number above this is more likely the score.
_HIGHEST_UNSIGNED_SAVE = 7


class Mention(Struct):
    entry: Entry
    # Whether it stands under a heading or label about skills or saves, not just anywhere.
    listed: bool
    section_rank: float | None
    section: object
    labels: tuple[str, ...] = ()


def mentions_in(block: Block, words: Vocabulary) -> list[Mention]:
    context = block.context()
    if block.language or (context and NOT_TOTALS.search(context[-1]) and not _lists_skills(context[-1])):
        return []
    if block.rows:
        return _in_table(block, context, words)
    if block.is_heading:
        context = context[:-1]
    elif (
        context and words.skill(context[-1]) and (number := _NUMBER_ALONE.fullmatch(plain_signs(block.text)))
    ):
        return _in_line(f"{context[-1]} {number[1]}", context[:-1], block.headings, words)
    found = _in_line(block.text, context, block.headings, words)
    return [mention for mention in found if mention.entry.total is not None or not block.is_heading]


def _lists_skills(title: str) -> bool:
    return bool(SKILLS.search(title)) and not title.startswith("passive")


def _in_table(block: Block, context: list[str], words: Vocabulary) -> list[Mention]:
    titles = [fold(cell) for cell in block.rows[0]]
    records = [
        record
        for record in records_in(block.rows, lambda cell: _cell_target(cell, words))
        if record.target in words.skills or any(_CHECKS.search(text) for text in (*context, *titles))
        # Under "Proficient" and "Expertise" stand two lists, not a skill and its marks.
        if not (_RANK_TITLE.match(record.title) and not any(total_in(cell) for _, cell in record.cells))
    ]
    about_saves = any(_SAVES.search(text) for text in (*context[-1:], titles[0]))
    if (
        about_saves
        and not any(r.target in words.skills for r in records)
        and not re.search("score|value", " ".join(titles))
    ):
        records += records_in(
            block.rows, lambda cell: save_of(name) if (name := words.ability(cell)) else None
        )
    listed = len(records) > 2 or about_saves or any(_CHECKS.search(text) for text in (*context, *titles))

    found, taken = [], set()
    for record in records:
        entry = _table_entry(record)
        if NOT_TOTALS.search(record.title) or _is_score(entry):
            taken.add(record.name_cell)
        elif entry.total is not None or entry.rank is not None or entry.starred or entry.unreadable:
            taken.add(record.name_cell)
            found.append(Mention(entry, listed, _section_rank([*context, record.title]), block.headings))
    if found and any(SKILLS.search(text) for text in (*context[-1:], *titles)):
        found += [
            Mention(Entry(name, None, 0), True, None, block.headings) for name in _unknown_rows(block, taken)
        ]
    for row in block.rows:
        for column, cell in enumerate(row):
            title = titles[column] if column < len(titles) and row is not block.rows[0] else ""
            label = fold(row[column - 1]) if column else ""
            about = [text for text in (title, label) if _names_a_topic(text) or NOT_TOTALS.search(text)]
            is_remark = bool(taken) and _OTHER_TITLE.match(title)
            if cell and cell not in taken and not is_remark and not any(map(NOT_TOTALS.search, about)):
                inside = _in_line(cell, [*context, *about], block.headings, words)
                found += [mention for mention in inside if mention.entry.target or not taken]
    return found


def _is_score(entry: Entry) -> bool:
    return is_save(entry.target or "") and not entry.signed and (entry.total or 0) > _HIGHEST_UNSIGNED_SAVE


def _cell_target(cell: str, words: Vocabulary) -> str | None:
    """The skill or tool of a cell that holds one name and no total."""
    entries = entries_in(cell, words) if 0 < len(cell) < 60 and "passive" not in cell.lower() else []
    return entries[0].target if len(entries) == 1 and entries[0].total is None else None


def _unknown_rows(block: Block, names: set[str]) -> list[str]:
    """What else stands, with a total, in the column of skills."""
    column = next(n for row in block.rows for n, cell in enumerate(row) if cell in names)
    return [
        row[column]
        for row in block.rows[1:]
        if column < len(row) and row[column] not in names and re.match(r"\W*[^\W\d]", row[column])
        if any(re.match(r"[+-]\d", plain_signs(cell)) for cell in row)
    ]


def _table_entry(record: Record) -> Entry:
    name = record.name_cell
    entry = Entry(name, record.target, rank=rank_in(name), starred=is_starred(name))
    numbered: list[tuple[str, str, int]] = []
    for title, cell in record.cells:
        rank, total = rank_in(cell), total_in(cell)
        if _RANK_TITLE.match(title):
            if rank is None:
                rank = PROFICIENT if is_starred(cell) or total else UNTRAINED
                entry.unreadable |= total not in (None, 0, 1) or bool(
                    re.search(r"[^\W\d]", cell.replace("N/A", ""))
                )
            rank = EXPERTISE if rank and title.startswith("e") else rank
        elif _OTHER_TITLE.match(title) and "total" not in title:
            rank = rank if title.startswith(("note", "source")) else None
        else:
            entry.starred |= is_starred(cell)
            entry.unreadable |= total is None and bool(re.search(r"\d", cell))
            numbered += [(title, cell, total)] if total is not None else []
        if rank is not None:
            entry.rank = max(rank, entry.rank or UNTRAINED)
    # A second tick under no title may mean expertise, or anything else.
    entry.unreadable |= sum(not title and rank_in(cell) == PROFICIENT for title, cell in record.cells) > 1
    for pattern in _TOTAL_TITLES:
        if matching := [column for column in numbered if re.search(pattern, column[0])]:
            *parts, (title, cell, entry.total) = matching
            others = [number for _, _, number in parts]
            if set(others) - {entry.total} and sum(others) != entry.total:
                raise RollforError(
                    f'{record.target.title()} has several numbers. Title the right column "Total".'
                )
            entry.signed = (
                whole(cell) is None or not cell.isdigit() or bool(re.search("total|mod|bonus", title))
            )
            # A number in the column of ranks may be expertise, which only a total would show.
            entry.called_modifier = title.startswith("mod") and not entry.unreadable
            entry.unreadable = False
            break
    return entry


def _in_line(line: str, context: list[str], section: object, words: Vocabulary) -> list[Mention]:
    if not (
        re.search(r"\d", line) or _names_a_topic(" ".join([*context, fold(line)])) or words.skills_in(line)
    ):
        return []  # Most of a long note is story, which is slow to take apart.
    found = []
    for statement in _STATEMENTS.split(line):
        labels, text = _peel_labels(statement, words)
        about = [*context, *labels]
        if any(map(NOT_TOTALS.search, labels)) or re.search(r"\bchoose\b", fold(text)):
            continue
        topics = [t for t in about if SKILLS.search(t) or _SAVES.search(t) or _POSSESSIONS.search(t)]
        topic = topics[-1] if topics else ""
        if _POSSESSIONS.search(topic) and not _CHECKS.search(" ".join([topic, *about[about.index(topic) :]])):
            continue
        saves = bool(_SAVES.search(topic))
        listed = saves or any(map(_CHECKS.search, about))
        entries = entries_in(text, words, saves)
        # Under "Background: Sage", a line of nothing but skills is what it grants.
        only_skills = len(pieces(text)) > 1 and all(map(words.skill, pieces(text)))
        listed |= only_skills and any(map(_ORIGINS.search, about[-1:]))
        if any(map(_CHOICES.search, about[-1:])) and are_options(entries):
            continue
        for entry in entries:
            if not _is_score(entry) and (entry.target or SKILLS.search(topic)):
                found.append(Mention(entry, listed, _section_rank(about), section, tuple(labels)))
    return found


def _names_a_topic(text: str) -> bool:
    return bool(_CHECKS.search(text) or _SAVES.search(text))


def _peel_labels(line: str, words: Vocabulary) -> tuple[list[str], str]:
    """Split "Skills: Expertise: Stealth +7" into its labels and its entries. "Stealth: +7" has no label."""
    labels: list[str] = []
    while len(labels) < 3 and (parts := _BARE_LABEL.match(line) or _LABELLED.match(line)):
        label, rest = parts[1], parts[2]
        names_a_check = any(entry.target for entry in entries_in(label, words))
        is_value = re.match(r"\(?[+-]?\d", plain_signs(rest)) and not words.skills_in(rest)
        is_rank = " " not in rest and (
            rank_in(rest) is not None or (is_starred(rest) and not rest[0].isalpha())
        )
        if names_a_check or is_value or is_rank:
            break
        labels.append(fold(label))
        line = rest
    return labels, line


def _section_rank(about: list[str]) -> float | None:
    """The rank of all that stands under "Expertise" or "Proficient". A title with both is only a legend."""
    for text in reversed(about[-2:]):
        if "expert" in text and re.search(
            r"(?<!double )proficien|skills (and )?expert|\bmark|\bbold|denote", text
        ):
            return None
        if re.search(r"\b(other|remaining|all) (skills|others)\b|^others?$", text):
            return UNTRAINED
        if len(text) > 1 and (rank := rank_in(text)) is not None:
            return rank
    return None
