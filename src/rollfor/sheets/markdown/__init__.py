"""Markdown sheets: hand-written, written by a language model, or Obsidian notes."""

import re

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.names import fold
from rollfor.sheets.draft import Draft, require_few_characters
from rollfor.sheets.markdown.abilities import ScoreSet, score_sets, settle
from rollfor.sheets.markdown.checks import read_checks
from rollfor.sheets.markdown.mentions import mentions_in
from rollfor.sheets.markdown.obsidian import (
    assume_toolkit_bonus,
    read_fences,
    stat_blocks,
    with_queries_answered,
    yaml_object,
)
from rollfor.sheets.markdown.outline import Block, Heading, outline, split_front_matter
from rollfor.sheets.markdown.prose import SECTION_TITLE, name_in, read_prose, title_of
from rollfor.sheets.plain import read_data
from rollfor.sheets.scores import require_scores
from rollfor.sheets.spellings import keyed
from rollfor.sheets.values import Data, shown, text_of, visible
from rollfor.sheets.vocabulary import Vocabulary

LARGEST_MARKDOWN = 500_000
MOST_LINES = 10_000
# Each of these starts work for the parser or the readers, so their count bounds the time that a file takes.
MOST_MARKS = 20_000
_MARK = re.compile(r"\d+|[*_`~]+|[\[\]|,;:<&\\]")
_NOT_THE_CHARACTER = re.compile(
    r"\b(companions?|familiar|mounts?|steed|pets?|sidekicks?|wild ?shapes?|beast forms?|summons|"
    r"planned|future|next level|level up plan|roadmap)\b"
)
# Sections whose numbers are other people's or another level's, unless the sheet has no others.
_ASIDE = re.compile(
    r"\b(all(y|ies)|party|npcs?|enem(y|ies)|contacts|relationships|followers|hirelings|progression|"
    r"advancement|creation|level(ing| up)? (history|log)|sessions?|journal|changelog)\b"
)


def read_markdown(content: bytes, words: Vocabulary) -> list[Draft]:
    if len(content) > LARGEST_MARKDOWN or len(content.splitlines()) > MOST_LINES:
        raise RollforError(
            f"It isn't JSON, YAML or a PDF form, and Markdown may have {LARGEST_MARKDOWN // 1000} kB and "
            f"{MOST_LINES:,} lines. Import the sheet's part alone."
        )
    try:
        text = visible("\n".join(content.decode("utf-8-sig").splitlines()))
    except UnicodeDecodeError:
        raise RollforError(
            "It isn't UTF-8 text, JSON, YAML or a PDF form. If it is text, save it as UTF-8."
        ) from None
    if len(_MARK.findall(text)) > MOST_MARKS:
        raise RollforError(
            f"It has more than {MOST_MARKS:,} numbers, commas and Markdown marks. "
            "Import the sheet's part alone."
        )
    head, body = split_front_matter(text)
    try:
        front_matter = yaml_object(head, words) if head else {}
    except RollforError as error:
        if re.search(r"(?im)skill|profic|^\W*(str|dex|level|lvl)", head):
            raise RollforError(f"Its front matter can't be read. {error}") from None
        front_matter = {}
    if head and not front_matter:
        body = text  # The dashes were only rules.
    blocks = outline(with_queries_answered(body, front_matter))
    fenced = stat_blocks(blocks, front_matter, words)
    require_few_characters(len(fenced))
    if len(fenced) > 1:
        return [_read_character([], {}, words, data) for data in fenced]
    parts = _split_characters(blocks, words)
    if len(parts) > 1:
        return [_read_character(part, {}, words, {}) for part in parts]
    return [_read_character(blocks, front_matter, words, fenced[0] if fenced else {})]


def _complete_sets(blocks: list[Block], words: Vocabulary) -> list[ScoreSet]:
    return [found for found in score_sets(blocks, words) if len(found.readings) == len(words.abilities)]


def _dividers(sets: list[ScoreSet]) -> list[Heading | None]:
    """For each set of scores, the heading at which its path leaves the others'."""
    paths = [found.block.headings for found in sets]
    shared = 0
    while all(len(path) > shared and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    return [path[shared] if len(path) > shared else None for path in paths]


def _split_characters(blocks: list[Block], words: Vocabulary) -> list[list[Block]]:
    """A party's file has each character's scores under that character's name."""
    sets = _complete_sets(_own(blocks), words)
    require_few_characters(len(sets))
    dividers = list(dict.fromkeys(_dividers(sets))) if sets else []
    if len(dividers) < 2 or not all(heading and name_in(heading.text) for heading in dividers):
        return [blocks]
    if _share_a_section(sets[0], sets[-1]):
        return [blocks]
    return [
        [replace(b, headings=_from(heading, b.headings)) for b in blocks if heading in b.headings]
        for heading in dividers
        if heading
    ]


def _share_a_section(one: ScoreSet, other: ScoreSet) -> bool:
    """Two sets under one "Ability Scores" are one character's, whatever their own headings."""
    shared = set(one.block.headings) & set(other.block.headings)
    return any(heading.place and SECTION_TITLE.search(fold(heading.text)) for heading in shared)


def _from(title: Heading, headings: tuple[Heading, ...]) -> tuple[Heading, ...]:
    return headings[headings.index(title) + 1 :]


def _own(blocks: list[Block]) -> list[Block]:
    """Without the sections on a familiar or on plans, whose numbers aren't the character's."""
    return [block for block in blocks if not _under(_NOT_THE_CHARACTER, block)]


def _under(titles: re.Pattern[str], block: Block) -> Heading | None:
    return next((it for it in block.headings if it.place and titles.search(fold(it.text))), None)


def _without_asides(blocks: list[Block], draft: Draft, words: Vocabulary) -> list[Block]:
    main = [block for block in blocks if not _under(_ASIDE, block)]
    if len(main) == len(blocks) or not (draft.has_any(words.skills) or _listed_skills(main, words)):
        return blocks
    for block in blocks:
        if (heading := _under(_ASIDE, block)) and _listed_skills([block], words):
            draft.warnings.append(f"The skills under {shown(heading.text)} were not read.")
    return main


def _listed_skills(blocks: list[Block], words: Vocabulary) -> bool:
    mentions = (mention for block in blocks for mention in mentions_in(block, words))
    return any(mention.listed and mention.entry.target in words.skills for mention in mentions)


def _read_character(blocks: list[Block], front_matter: Data, words: Vocabulary, stat_block: Data) -> Draft:
    draft = Draft()
    blocks = _without_other_stat_blocks(_own(blocks), draft, words)
    read_data(stat_block, draft, words)
    read_data(front_matter, draft, words)
    read_fences(blocks, front_matter, draft, words)
    read_prose(blocks, draft, words)
    draft.name = draft.name or name_in(text_of(keyed(front_matter).get("title"))) or title_of(blocks)
    assume_toolkit_bonus(blocks, draft)

    sets = score_sets(blocks, words)
    complete = [found for found in sets if len(found.readings) == len(words.abilities)]
    if not complete:
        fullest: dict[str, object] = max((dict(found.readings) for found in sets), key=len, default={})
        require_scores(draft.scores or dict.fromkeys(fullest, 10), words)
    read_checks(_without_asides(blocks, draft, words), draft, words)
    finals = [
        found
        for found in complete
        if re.search(r"\b(final|current|total)\b", " ".join(found.block.context()))
    ]
    main = [found for found in complete if not _under(_ASIDE, found.block)]
    stated = [found for found in main if not any(it.is_summed for it in found.readings.values())]
    if not finals and 0 < len(stated) < len(main):
        draft.warnings.append("Its table of base scores and increases was passed over for the stated scores.")
    for found in finals or stated or main or complete:
        scores = settle(found, draft, words)
        if draft.scores and draft.scores != scores:
            raise RollforError(
                "It has two different sets of ability scores. Remove the one that is out of date."
            )
        draft.scores = scores
    require_scores(draft.scores, words)
    return draft


def _without_other_stat_blocks(blocks: list[Block], draft: Draft, words: Vocabulary) -> list[Block]:
    """Scores under a later heading that is a name, not "Ability Scores", are some other creature's."""
    sets = _complete_sets(blocks, words)
    for found in sets[1:]:
        names = [
            h
            for h in found.block.headings
            if h not in sets[0].block.headings and not SECTION_TITLE.search(fold(h.text))
        ]
        if (
            names
            and not _under(_ASIDE, sets[0].block)
            and not _share_a_section(sets[0], found)
            and found.readings != sets[0].readings
        ):
            draft.warnings.append(f"The stat block under {shown(names[-1].text)} was left out.")
            blocks = [block for block in blocks if names[-1] not in block.headings]
    return blocks
