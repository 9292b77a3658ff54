"""Skills, saves and tools written as text: "Stealth (Dex) +7", "● +5 Athletics", "Arcana (expertise)"."""

import re

from msgspec import Struct

from rollfor.names import fold, squash
from rollfor.sheets.draft import EXPERTISE, HALF, PROFICIENT, UNTRAINED, is_save, save_of
from rollfor.sheets.spellings import RANK_WORDS
from rollfor.sheets.values import pieces, plain_signs
from rollfor.sheets.vocabulary import Vocabulary

_TICKS = "✓✔☑✅☒●◉⬤⚫■▣⦿★⭐✦◆♦🟢*~†^"
_BLANKS = "○◯⚪☐□⬜◻☆◇✗✘❌"
_LEAD = re.compile(
    r"(?P<marks>(?:[\[(][xXeEpP ]?[\])]|[PEHXx] |[^\w+(-]|-(?!\d))*)(?P<number>\(?[+-]?\d{1,3}\)?[ :]+)?"
)
_NAME = re.compile(r"[^\W\d_]+(?:(?:['’] |[ _'’-])[^\W\d_]+){0,5}")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_DIE = re.compile(r"(?:dice: ?)?\b1?d20\b ?(?:\+ ?(?=-))?(?:(-) )?", re.I)
_ABILITY_FIRST = re.compile(r"\b([A-Za-z]{3,12}) \(([A-Za-z ]{6,20})\)")
_SUM = re.compile(r"[\s:]*([+-]?\d{1,2}(?: *\+ +\d{1,2}| *\+\d{1,2}(?= *(?:$|\+)))+) *")
_PART = re.compile(r"(?:prof\w*|expertise|pb) [+-]\d+.*|.*[+-]\d+ (?:from )?(?:prof|expertise|pb)\w*", re.I)
_RESULT = re.compile(r"(?:=|→|->|\btotal:?) ?([+-]? ?\d{1,3})(?![\w.])", re.I)
_SIGNED = re.compile(r"(?:\+ ?|-)\d{1,3}(?!\w|\.\d)")
_UNSIGNED = re.compile(r"[^\w-]*(\d{1,3})(?!\w|[./]\d)")
_GAPS = re.compile(
    r"(?<=[\d)*✓]) (?:[/–—-] )?(?!and )(?=(?:[●○☑☐] ?|\[[xX ]\] )?[A-Za-z]{3})"
    r"|(?P<word> and | & | ?[·•] | ?/ ?(?=[A-Z]))"
)
_NUMBER_FIRST = re.compile(r"(?:\[.?\] ?|[^\w\s+-] ?)?[+-]\d{1,2} (?:[A-Za-z' ]|\([A-Za-z]+\))+")
_FILLER = re.compile("mod|modifier|bonus|total|save|saving|throw|skill|with|advantage|adv")
_MOST_CHOSEN = 4
_LONGEST_ENTRY = 80


class Entry(Struct):
    """`target` is None for something shaped like a skill that the ruleset lacks."""

    name: str
    target: str | None
    total: int | None = None
    rank: float | None = None
    # Marked with a symbol, whose meaning only the totals or the unmarked entries can show.
    starred: bool = False
    unreadable: bool = False
    signed: bool = False
    called_modifier: bool = False


def entries_in(text: str, words: Vocabulary, saves: bool = False) -> list[Entry]:
    """Every entry in a line. With `saves`, an ability's name stands for its saving throw."""
    found: list[Entry] = []
    passive = False
    for piece in pieces(_ABILITY_FIRST.sub(lambda pair: _skill_first(pair, words), plain_signs(text))):
        for part in _run_together(piece, words, saves):
            # In "Passive Perception 14, Insight 11" the word covers what follows.
            passive = passive or bool(re.search(r"(?i)passive(?![^()]*\d[^()]*\))", part))
            entry = _entry(part, words, saves)
            if found and not (entry and entry.target) and _RESULT.search(_BRACKETED.sub("", part)):
                # The end of a sum with commas in it: "Stealth: DEX +3, expertise +6 = +9".
                found[-1].total, found[-1].signed = total_in(part), True
            elif entry:
                found += [] if passive and not entry.signed else [entry]
            elif found and squash(part) in RANK_WORDS:
                found[-1].rank = RANK_WORDS[squash(part)]
            elif found and found[-1].total is None and _SIGNED.fullmatch(part):
                found[-1].total, found[-1].signed = total_in(part), True
    _share_total(found, words)
    return found


def _share_total(entries: list[Entry], words: Vocabulary) -> None:
    """In "Arcana, History, Nature +1" the one total is that of all three."""
    abilities = {words.skills.get(entry.target or "") for entry in entries}
    if len(abilities) == 1 and None not in abilities and all(e.total is None for e in entries[:-1]):
        for entry in entries[:-1]:
            entry.total, entry.signed = entries[-1].total, entries[-1].signed


def are_options(entries: list[Entry]) -> bool:
    """Whether a list called "choices" is what a class offers: none lets a player pick more than four."""
    return len(entries) > _MOST_CHOSEN and all(entry.total is None for entry in entries)


def _skill_first(pair: re.Match[str], words: Vocabulary) -> str:
    """The rulebook's "Dexterity (Stealth)" as "Stealth"."""
    return pair[2] if words.ability(pair[1]) and words.skill(pair[2]) else pair[0]


def rank_in(text: str) -> float | None:
    """The rank that a cell, a label or a remark states in words or symbols."""
    if squash(text) in RANK_WORDS:
        return RANK_WORDS[squash(text)]
    said = fold(text)
    if re.search(r"\b(not|non|un|no) ?(proficien|trained)", said):
        return UNTRAINED
    if re.search(r"\b(half|joat|jack of all)\b", said) or re.search("[½◐◑]|1/2", text):
        return HALF
    if re.search(r"\b(expert|expertise|exp|double prof\w*)\b", said) or re.search(
        r"([✓✔●★⭐✅^]) ?\1|\((?:[x×]2|2[x×])\)", text
    ):
        return EXPERTISE
    if re.search(r"\b(proficient|prof|trained|(fa[srb]?|material) check)\b", said) or re.search(
        r"[\[(][xXpP][\])]", text
    ):
        return PROFICIENT
    if re.search(r"[\[(][eE][\])]", text):
        return EXPERTISE
    return UNTRAINED if re.search(rf"\[ ?\]|\( \)|[{_BLANKS}]", text) else None


def is_starred(text: str) -> bool:
    return any(tick in text for tick in _TICKS)


def total_in(text: str) -> int | None:
    """The total in what follows a skill's name: "+5 (+7 in shadow)", "(Dex +3): +5", "+3 + 2 = +5", "(5)"."""
    text = _DIE.sub(r"\1", plain_signs(text))
    outside = _BRACKETED.sub(" ", text)
    for part in (outside, *(inner[1:-1] for inner in _BRACKETED.findall(text))):
        if part is not outside and "passive" in part.lower() and not _SIGNED.search(part):
            continue
        if result := _RESULT.search(part):
            return int(result[1].replace(" ", ""))
        if summed := _SUM.fullmatch(part):
            return sum(int(number) for number in re.findall(r"-?\d+", summed[1]))
        if part is not outside and _PART.search(part):
            continue  # "(Wis +1, proficiency +3)" holds the total's parts.
        if (unsigned := _UNSIGNED.match(part)) and "+" not in unsigned[0]:
            return int(unsigned[1])
        if signed := _SIGNED.search(part):
            return int(signed[0].replace(" ", ""))
        if spaced := re.fullmatch(r" *: *- (\d{1,2}) *", part):
            return -int(spaced[1])
    return None


def _run_together(piece: str, words: Vocabulary, saves: bool) -> list[str]:
    """Split "Stealth +5 Perception +3", but not "+5 Stealth" nor "Stealth (Dex) Expertise"."""
    if _NUMBER_FIRST.match(piece) and len(parts := _NUMBER_FIRST.findall(piece)) > 1:
        firsts = [_entry(part.strip(), words, saves) for part in parts]
        if "".join(parts) == piece and all(entry and entry.target for entry in firsts):
            return [part.strip() for part in parts]
    masked = _BRACKETED.sub(lambda inner: "_" * (len(inner[0]) - 1) + ")", piece)
    parts, start = [], 0
    for gap in _GAPS.finditer(masked):
        following = _entry(piece[gap.end() : gap.end() + _LONGEST_ENTRY], words, saves)
        if not following or not following.target:
            continue
        # In "Stealth +5 DEX" the ability is the skill's, not a saving throw.
        is_remark = is_save(following.target) and following.total is None and not gap["word"]
        if not is_remark and _entry(piece[start : gap.start()], words, saves):
            parts.append(piece[start : gap.start()])
            start = gap.end()
    return [*parts, piece[start:]]


def _entry(text: str, words: Vocabulary, saves: bool) -> Entry | None:
    lead = _LEAD.match(text)
    phrase = _NAME.match(text, lead.end()) if lead else None
    if not lead or not phrase:
        return None
    name, target = _longest_name(phrase[0], words, saves)
    rest = text[phrase.start() + len(name) :]
    if target and _is_prose(phrase[0][len(name) :], words):
        return None
    total = total_in(lead["number"] or rest)
    if not target and (total is None or len(name.split()) > 3) and rest.strip():
        return None
    remarks = [*_BRACKETED.findall(rest), re.sub(r"[+-]?\d+", " ", _BRACKETED.sub(" ", rest))]
    ranks = [rank for remark in (lead["marks"], *remarks) if (rank := rank_in(remark)) is not None]
    if target and total is None and not ranks and _is_prose(_BRACKETED.sub("", rest), words):
        return None
    return Entry(
        name,
        target,
        total,
        rank=max(ranks, default=None),
        starred=is_starred(lead["marks"] + rest),
        unreadable=total is None and bool(re.search(r"\d", _BRACKETED.sub("", rest))),
        signed=total is not None and (total < 0 or bool(re.search(rf"\+ ?{total}\b", text))),
    )


def _longest_name(phrase: str, words: Vocabulary, saves: bool) -> tuple[str, str | None]:
    ends = [gap.start() for gap in re.finditer(r"[ -]|$", phrase)]
    for end in reversed(ends):
        name = phrase[:end]
        skill = words.misspelt_skill(name) if name == phrase and not saves else words.skill(name)
        ability = words.saved_ability(name) or (words.ability(name) if saves else None)
        if target := save_of(ability) if ability else skill or words.tool(name):
            return name, target
    return phrase, None


def _is_prose(after_name: str, words: Vocabulary) -> bool:
    """Whether the words after a name make a sentence of it, as in "Stealth checks in forests"."""
    said = re.findall(r"[^\W\d_]+", fold(after_name))
    return not all(_FILLER.fullmatch(word) or word in RANK_WORDS or words.ability(word) for word in said)
