"""From a Markdown sheet's mentions of skills, saves and tools to one total or rank for each."""

import re

from rollfor.errors import RollforError
from rollfor.names import fold
from rollfor.sheets.draft import EXPERTISE, PROFICIENT, UNTRAINED, Draft, is_save
from rollfor.sheets.entries import Entry, rank_in
from rollfor.sheets.markdown.mentions import NOT_TOTALS, SKILLS, Mention, mentions_in
from rollfor.sheets.markdown.outline import Block
from rollfor.sheets.values import plain_signs, shown
from rollfor.sheets.vocabulary import Vocabulary

_NOT_SKILLS = re.compile(
    r"passive|proficien|bonus|initiative|total|save|speed|vision|level|expert|\b(ac|hp|dc|xp)\b"
)
_SKILLS_LABEL = re.compile(r"\W*(\w+ )?skills?( proficienc\w+| bonuses| modifiers)? ?(\([^()]*\))?[:|]", re.I)
_GRANT = re.compile(r"\b(proficien|expertise)", re.I)
_LEGEND = re.compile(r"(?=.*\b(bold|italic|underlined|highlighted))(?=.*\b(expert|proficien))", re.I)
# With this many skills listed, a name that stands alone is just a row of the full list.
_FULL_LIST = 16


def read_checks(blocks: list[Block], draft: Draft, words: Vocabulary) -> None:
    mentions = [mention for block in blocks for mention in mentions_in(block, words)]
    for mention in mentions:
        entry = mention.entry
        home_made = not (entry.target or _NOT_SKILLS.search(fold(entry.name)) or words.ability(entry.name))
        if home_made and mention.listed and entry.total is not None:
            draft.unknown_skills.append(entry.name)
    known = [mention for mention in mentions if mention.entry.target]
    if any(block.language == "skills" for block in blocks):
        # The toolkit works its skills out from that block alone.
        unlisted = [
            m.entry.name
            for m in known
            if m.listed and m.entry.target in words.skills.keys() - draft.ranks.keys()
        ]
        draft.warnings += [
            f"{name} is named in the text, but not in the `skills` block." for name in unlisted
        ]
        _take_ranks([m for m in known if m.listed and m.entry.target not in words.skills], draft, words)
        return
    _take_totals(known, draft, words)
    _refuse_missing_totals([m for m in known if m.listed and m.entry.target in words.skills], draft)
    _take_ranks([mention for mention in known if mention.listed], draft, words)
    _refuse_unread(blocks, known, draft, words)


def _take_totals(mentions: list[Mention], draft: Draft, words: Vocabulary) -> None:
    """Totals outside any list of skills count only if there is no such list."""
    has_list = draft.has_any(words.skills) or any(
        m.listed and m.entry.target in words.skills for m in mentions
    )
    printed = [m for m in mentions if m.entry.total is not None and (m.listed or not has_list)]
    rank_like = all(
        not m.entry.signed and m.entry.total in (0, 1, 2) for m in printed if m.entry.target in words.skills
    )
    by_target: dict[str, list[Mention]] = {}
    for mention in printed:
        by_target.setdefault(mention.entry.target or "", []).append(mention)
    for target, found in by_target.items():
        if all(m.entry.called_modifier for m in found):
            draft.called_modifiers.add(target)
        # A skill listed under Proficient and again under Expertise has the second total.
        experts = [m for m in found if EXPERTISE in (m.entry.rank, m.section_rank)]
        totals = list(dict.fromkeys(m.entry.total or 0 for m in experts or found))
        if len(totals) > 1 and target in words.skills:
            raise RollforError(
                f"{target.title()} is both {totals[0]:+} and {totals[1]:+}. Remove the wrong one."
            )
        (draft.totals_or_ranks if rank_like and target in words.skills else draft.totals)[target] = totals[0]


def _refuse_missing_totals(mentions: list[Mention], draft: Draft) -> None:
    """A skill that only some other passage names may be forgotten, retrained or situational."""
    printed = [mention for mention in mentions if mention.entry.total is not None]
    lists = {(mention.section, mention.labels) for mention in printed}
    sections = {mention.section for mention in printed}
    missing = [
        mention.entry
        for mention in mentions
        if mention.entry.target not in {*draft.totals, *draft.totals_or_ranks, *draft.ranks}
        and UNTRAINED not in (mention.entry.rank, mention.section_rank)
        and (mention.section, mention.labels) not in lists
        and not (mention.section_rank and mention.section in sections)
    ]
    if 0 < len({entry.target for entry in missing}) < len(printed):
        raise RollforError(
            f"{shown(missing[0].name)} is named as a proficiency, but isn't among the skills with totals. "
            "Add it there with its total."
        )


def _take_ranks(mentions: list[Mention], draft: Draft, words: Vocabulary) -> None:
    sections: dict[tuple[object, float | None, bool], list[Entry]] = {}
    for mention in mentions:
        key = (mention.section, mention.section_rank, is_save(mention.entry.target or ""))
        sections.setdefault(key, []).append(mention.entry)
    # A full list may be spread over a heading for each ability.
    plain = {m.entry.target for m in mentions if not m.section_rank and m.entry.target in words.skills}
    for (_, section_rank, saves), entries in sections.items():
        names = {entry.target for entry in entries if saves or entry.target in words.skills}
        if saves:
            full = len(names) >= len(words.abilities)
        else:
            full = len(names if section_rank else plain) >= _FULL_LIST
            _refuse_unclear_marks(entries, full, draft, words)
        for entry in entries:
            target = entry.target or ""
            if entry.rank is not None:
                draft.train(target, entry.rank and max(entry.rank, section_rank or UNTRAINED))
            elif section_rank is not None and not full:
                draft.train(target, section_rank)
            elif entry.total is None and (entry.starred or not full or target not in {*names, *plain}):
                draft.train(target, PROFICIENT)
    if len(plain) >= _FULL_LIST and not draft.has_any(words.skills):
        raise RollforError(
            'It lists every skill, with no totals and no marks. Add totals, or "(proficient)".'
        )


def _refuse_unclear_marks(entries: list[Entry], full: bool, draft: Draft, words: Vocabulary) -> None:
    """In a list of all skills a star means proficiency; among the proficient ones it could mean anything."""
    skills = [entry for entry in entries if entry.target in words.skills]
    some_bare = any(not entry.starred and entry.rank is None for entry in skills)
    for entry in skills:
        odd_star = entry.starred and not entry.rank and some_bare and not full
        if entry.target not in {*draft.totals, *draft.totals_or_ranks} and (entry.unreadable or odd_star):
            raise RollforError(
                f"The mark or number beside {shown(entry.name)} is unclear. Write its total, such as +5."
            )


def _refuse_unread(blocks: list[Block], known: list[Mention], draft: Draft, words: Vocabulary) -> None:
    """A skill that no pattern caught must not quietly become a bare modifier."""
    read = {mention.entry.target for mention in known if mention.listed} | {*draft.totals, *draft.ranks}
    has_skills = draft.has_any(words.skills)
    for block in blocks:
        context = block.context()
        for line in [] if block.language else [" | ".join(row) for row in block.rows] or [block.text]:
            if NOT_TOTALS.search(" ".join([*context[-1:], fold(line)])):
                continue
            among_skills = any(map(SKILLS.search, context)) or _SKILLS_LABEL.match(line)
            if among_skills and _LEGEND.match(line) and not draft.totals.keys() & words.skills.keys():
                raise RollforError(
                    f'Its ranks are shown by type ({shown(line)}). Write "(expertise)" or give the totals.'
                )
            for skill in [skill for skill in words.skills_in(line) if skill not in read]:
                numbered = re.search(rf"{skill},?[^,;.]{{0,20}}[+-] ?\d", plain_signs(line), re.I)
                claimed = numbered or _GRANT.search(line) or rank_in(line)
                situational = re.search(r"\bchecks?\b(?!:? ?[+-]\d)", line)
                in_passing = has_skills and (not among_skills or situational)
                if (claimed or (among_skills and not has_skills)) and not in_passing:
                    raise RollforError(
                        f'The line {shown(line)} was not understood. Write it as "{skill.title()} +5".'
                    )
                if (
                    _GRANT.search(line)
                    and not situational
                    and not re.search(r"\b(not?|choose)\b", fold(line))
                ):
                    draft.warnings.append(f"Not counted, as its skills don't list it: {shown(line)}.")
    strays = {mention.entry.target for mention in known if mention.entry.target in words.skills}
    if len(strays) > 1 and not has_skills:
        raise RollforError(
            'It names skills, but not as its proficiencies. Put them under a "Skills" heading.'
        )
