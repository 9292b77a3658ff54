"""Skills, saves and tools in Markdown, from tables, lists and running lines."""

import re

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.names import fold
from rollfor.sheets.draft import EXPERTISE, PROFICIENT, UNTRAINED, Draft, is_save, save_of
from rollfor.sheets.entries import Entry, entries_in, is_starred, rank_in, total_in
from rollfor.sheets.markdown.outline import Block
from rollfor.sheets.markdown.tables import Record, records_in
from rollfor.sheets.values import plain_signs, shown, whole
from rollfor.sheets.vocabulary import Vocabulary

_SKILLS = re.compile(r"\bskills?\b")
_CHECKS = re.compile(r"\b(skills?|proficienc(y|ies)|proficient|expertise|tools?)\b")
_SAVES = re.compile(r"(?<!death )\bsav(es?|ing)\b")
_NOT_TOTALS = re.compile(r"\b(passives?|senses|choose|choices?|options|(dis)?advantage)\b")
_POSSESSIONS = re.compile(r"\b(equipment|inventory|gear|items?|spells?|attacks?|weapons?)\b")
_LABELLED = re.compile(r"((?:\([^()]*\)|[^:(]){1,70}):+ ?(.*)")
_BARE_LABEL = re.compile(
    r"(skills?(?: proficiencies)?|saving throws|saves|proficient in|expertise in) (.*)", re.I
)
_NOT_SKILLS = re.compile(
    r"passive|proficien|bonus|initiative|total|save|speed|level|expert|\b(ac|hp|dc|xp)\b"
)
# Column titles that may hold the total, the surest first.
_TOTAL_TITLES = (
    r"\b(total|final)\b",
    r"^(skill |check |roll )?(bonus|value|roll|check)$",
    r"^(skill )?mod",
    "",
)
_OTHER_TITLES = re.compile(r"passive|note|source|adv|abilit|\bstat|attr|descr|misc|item|base|breakdown|calc")
# With this many skills listed, a name that stands alone is just a row of the full list.
_FULL_LIST = 16


class Mention(Struct):
    entry: Entry
    # Whether it stands under a heading or label about skills or saves, not just anywhere.
    listed: bool
    section_rank: float | None
    section: object


def read_checks(blocks: list[Block], draft: Draft, words: Vocabulary) -> None:
    mentions = [mention for block in blocks if not block.language for mention in _mentions(block, words)]
    for mention in mentions:
        entry = mention.entry
        home_made = not (entry.target or _NOT_SKILLS.search(fold(entry.name)) or words.ability(entry.name))
        if home_made and mention.listed and entry.total is not None:
            draft.unknown_skills.append(entry.name)
    known = [mention for mention in mentions if mention.entry.target]
    _take_totals(known, draft)
    _take_ranks([mention for mention in known if mention.listed], draft, words)
    _refuse_unread(blocks, known, draft, words)


def _mentions(block: Block, words: Vocabulary) -> list[Mention]:
    context = block.context()
    if context and _NOT_TOTALS.search(context[-1]) and not _SKILLS.search(context[-1]):
        return []
    if not block.rows:
        return [] if block.is_heading else _line_mentions(block.text, context, block, words)
    saves = any(_SAVES.search(text) for text in (*context[-1:], fold(block.rows[0][0])))
    records = records_in(block.rows, lambda cell: _cell_target(cell, words))
    if saves and not records and not re.search("score|value", fold(" ".join(block.rows[0]))):
        records = records_in(
            block.rows, lambda cell: save_of(name) if (name := words.ability(cell)) else None
        )
        records = [
            r
            for r in records
            if not any((total_in(cell) or 0) > 7 and "+" not in cell for _, cell in r.cells)
        ]
    records = [record for record in records if not _NOT_TOTALS.search(record.title)]
    listed = len(records) > 2 or any(
        _CHECKS.search(text) for text in (*context, fold(" ".join(block.rows[0])))
    )
    if records and not all(record.target in words.rules.tools for record in records):
        rank = _section_rank([*context, records[0].title])
        found = [Mention(_table_entry(record), listed, rank, id(block)) for record in records]
        return found + _unknown_rows(block, records, listed, words)
    found = []
    titles = [fold(cell) for cell in block.rows[0]]
    for row in block.rows:
        for column, cell in enumerate(row):
            title = titles[column] if column < len(titles) and row is not block.rows[0] else ""
            label = fold(row[column - 1]) if column else ""
            about = [text for text in (title, label) if _CHECKS.search(text) or _SAVES.search(text)]
            found += _line_mentions(cell, [*context, *about], block, words)
    return found


def _cell_target(cell: str, words: Vocabulary) -> str | None:
    """The skill or tool of a cell that holds one name and no total."""
    entries = entries_in(cell, words) if len(cell) < 60 else []
    return entries[0].target if len(entries) == 1 and entries[0].total is None else None


def _unknown_rows(block: Block, records: list[Record], listed: bool, words: Vocabulary) -> list[Mention]:
    column = next((row.index(records[0].name_cell) for row in block.rows if records[0].name_cell in row), 0)
    return [
        Mention(Entry(row[column], None, 0), listed, None, id(block))
        for row in block.rows[1:]
        if column < len(row) and re.match(r"\W*[^\W\d]", row[column]) and not _cell_target(row[column], words)
        if any(re.match(r"[+-]\d", plain_signs(cell)) for cell in row)
    ]


def _table_entry(record: Record) -> Entry:
    entry = Entry(
        record.name_cell, record.target, rank=rank_in(record.name_cell), starred=is_starred(record.name_cell)
    )
    numbers: list[tuple[str, int]] = []
    for title, cell in record.cells:
        rank, total = rank_in(cell), total_in(cell)
        if re.search(r"\b(prof|expert|exp\b|trained|rank|[pe]$)", title) and not re.search("total", title):
            ticked = is_starred(cell) or bool(whole(cell))
            rank = rank if rank is not None else PROFICIENT if ticked else UNTRAINED
            rank = EXPERTISE if rank and re.search(r"^e|^exp", title) else rank
        elif _OTHER_TITLES.search(title) and not re.search("total", title):
            rank = rank if re.search("note|source", title) else None
        else:
            entry.starred |= is_starred(cell)
            entry.unreadable |= total is None and bool(re.search(r"\d", cell))
            numbers += [(title, total)] if total is not None else []
        if rank is not None:
            entry.rank = max(rank, entry.rank or UNTRAINED)
    for pattern in _TOTAL_TITLES:
        totals = [total for title, total in numbers if re.search(pattern, title)]
        if len(set(totals)) > 1 and totals[-1] != sum(totals[:-1]):
            raise RollforError(
                f'{record.target.title()} has several numbers. Title the right column "Total".'
            )
        if totals:
            entry.total, entry.unreadable = totals[-1], False
            break
    return entry


def _line_mentions(line: str, context: list[str], block: Block, words: Vocabulary) -> list[Mention]:
    found = []
    for part in re.split(r" \| (?=[^|:]{1,30}:)", line):
        labels, text = _peel_labels(part, words)
        about = [*context, *labels]
        if any(_NOT_TOTALS.search(label) for label in labels) or re.search(r"\bchoose\b", fold(text)):
            continue
        topic = next(
            (t for t in reversed(about) if _SKILLS.search(t) or _SAVES.search(t) or _POSSESSIONS.search(t)),
            "",
        )
        saves = bool(_SAVES.search(topic))
        listed = saves or any(_CHECKS.search(text) for text in about)
        if _POSSESSIONS.search(topic) and not _CHECKS.search(" ".join([topic, *labels])):
            continue
        for entry in entries_in(text, words, saves):
            is_score = saves and entry.total is not None and entry.total > 7 and f"+{entry.total}" not in text
            if not is_score and (entry.target or _SKILLS.search(topic)):
                found.append(Mention(entry, listed, _section_rank(about), block.headings))
    return found


def _peel_labels(line: str, words: Vocabulary) -> tuple[list[str], str]:
    """Split "Skills: Expertise: Stealth +7" into its labels and its entries. "Stealth: +7" has no label."""
    labels: list[str] = []
    while len(labels) < 3 and (
        parts := (_BARE_LABEL.match(line.split(":")[0]) and _BARE_LABEL.match(line)) or _LABELLED.match(line)
    ):
        label, rest = parts[1], parts[2]
        named = any(entry.target for entry in entries_in(label, words))
        if (
            named
            or (re.match(r"\(?[+-]?\d", plain_signs(rest)) and not words.skills_in(rest))
            or _is_rank(rest)
        ):
            break
        labels.append(fold(label))
        line = rest
    return labels, line


def _is_rank(text: str) -> bool:
    return len(text.split()) == 1 and (
        rank_in(text) is not None or (is_starred(text) and not text[0].isalpha())
    )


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


def _take_totals(mentions: list[Mention], draft: Draft) -> None:
    """A skill listed under Proficient and again under Expertise has the second total."""
    printed = [mention for mention in mentions if mention.entry.total is not None]
    has_list = any(mention.listed and not is_save(mention.entry.target or "") for mention in printed)
    by_target: dict[str, list[Mention]] = {}
    for mention in printed:
        if mention.listed or not (has_list or draft.has_skills()):
            by_target.setdefault(mention.entry.target or "", []).append(mention)
    for target, found in by_target.items():
        experts = [m for m in found if EXPERTISE in (m.entry.rank, m.section_rank)]
        totals = list(dict.fromkeys(m.entry.total or 0 for m in experts or found))
        if len(totals) > 1 and not is_save(target):
            raise RollforError(
                f"{target.title()} is both {totals[0]:+} and {totals[1]:+}. Remove the wrong one."
            )
        draft.totals[target] = totals[0]


def _take_ranks(mentions: list[Mention], draft: Draft, words: Vocabulary) -> None:
    sections: dict[tuple[object, float | None, bool], list[Entry]] = {}
    for mention in mentions:
        key = (mention.section, mention.section_rank, is_save(mention.entry.target or ""))
        sections.setdefault(key, []).append(mention.entry)
    for (_, section_rank, saves), entries in sections.items():
        names = {entry.target for entry in entries if saves or entry.target in words.skills}
        full = len(names) >= (len(words.abilities) if saves else _FULL_LIST)
        marked = any(entry.starred or entry.rank or entry.total is not None for entry in entries)
        some_plain = any(not e.starred and e.rank is None and e.target in names for e in entries)
        if full and not marked and not saves and section_rank is None and not draft.has_skills():
            raise RollforError(
                'It lists every skill, with no totals and no marks. Add totals, or "(proficient)".'
            )
        for entry in entries:
            target = entry.target or ""
            untotalled = target not in draft.totals
            if (
                untotalled
                and target in words.skills
                and (entry.unreadable or (entry.starred and some_plain and not full and not entry.rank))
            ):
                raise RollforError(
                    f"The mark or number beside {target.title()} is unclear. Write its total, such as +5."
                )
            if entry.rank is not None:
                draft.train(target, max(entry.rank, section_rank or 0) if entry.rank else UNTRAINED)
            elif section_rank is not None and not full:
                draft.train(target, section_rank)
            elif entry.total is None and (entry.starred or not full):
                draft.train(target, PROFICIENT)


def _refuse_unread(blocks: list[Block], known: list[Mention], draft: Draft, words: Vocabulary) -> None:
    """A skill named among the skills, but caught by no pattern above, must not become a bare modifier."""
    read = (
        {mention.entry.target for mention in known if mention.listed}
        | draft.totals.keys()
        | draft.ranks.keys()
    )
    for block in blocks:
        context = block.context()
        for line in [" | ".join(row) for row in block.rows] or [block.text]:
            about = [*context, fold(line.partition(":")[0])[:30]]
            if (
                block.language
                or not any(map(_SKILLS.search, about))
                or _NOT_TOTALS.search(" ".join([*context[-1:], fold(line)]))
            ):
                continue
            for skill in words.skills_in(line):
                numbered = re.search(rf"{skill}[^,;.]{{0,20}}[+-] ?\d", plain_signs(line), re.I)
                if skill not in read and (numbered or rank_in(line) or not draft.has_skills()):
                    raise RollforError(
                        f'The line {shown(line)} was not understood. Write it as "{skill.title()} +5".'
                    )
