"""Telling an ability score from the modifier and the sums printed around it."""

import re

from rollfor.errors import RollforError
from rollfor.sheets.draft import NoScoresError, modifier_of
from rollfor.sheets.values import plain_signs, shown
from rollfor.sheets.vocabulary import Vocabulary

HIGHEST_SCORE = 100
_UNSIGNED = re.compile(r"(?<![\w+.-])(?<![+-] )\d{1,3}(?!\w|[.,]\d)")
_SIGNED = re.compile(r"(?<!\d)([+-]) ?(\d{1,2})(?!\w|\.\d)")
_RESULT = re.compile(r"(?:=|→|->|=>) ?(\d{1,2})\b")
_SUM = re.compile(r"^(\d{1,2})((?:\+\d| \+ \d)+)(?!\d)")
_ALTERNATIVE = re.compile(
    r"(?<![\w+-])([12]\d) (?:\([+-]\d+\)|with|w/|while)|\b(?:to|now|effective:?) ([12]\d)\b"
)
# A number explained as the base, a bonus or a former value.
_NOT_THE_SCORE = re.compile(
    r"\b\d+ (?:base|racial|rolled)|(?:base|rolled|was|originally|dc|level|lvl):? \d+|\b\d+ ?(?:->|→) ?(?=\d)",
    re.I,
)
_BREAKDOWN = re.compile(r"(?<=\d) ?\(\d+ ?\+[^()]*\)")
_PAIR = re.compile(r"^(\d{1,2}) ?[(\[/] ?([+-]? ?\d{1,2}) ?(?:[)\]]|$)")


def signed_numbers(text: str) -> list[int]:
    return [int(sign + digits) for sign, digits in _SIGNED.findall(plain_signs(text))]


def possible_scores(text: str, words: Vocabulary) -> list[int]:
    """The scores that text such as "16 (+3)", "+0 (11)" or "15 + 2 = 17" may state. Usually there is one."""
    text = plain_signs(text).strip()
    if words.scores_are_modifiers:
        found = re.match(r"\(?([+-]?) ?(\d{1,3})(?!\w|[.,]\d)", text)
        return [int(found[1] + found[2])] if found else []
    if results := _RESULT.findall(text):
        outside = re.sub(r"\([^()]*\)", "", text)
        if _RESULT.search(outside) and int(results[-1]) > 5:
            return [int(results[-1])]
    if summed := _SUM.match(text):
        base, added = int(summed[1]), sum(int(n) for n in re.findall(r"\d", summed[2]))
        return [base, base + added] if added == modifier_of(base) else [base + added]
    text = _NOT_THE_SCORE.sub("", text)
    if (pair := _PAIR.match(text)) and modifier_of(int(pair[1])) == int(pair[2].replace(" ", "")):
        others = [int(before or after) for before, after in _ALTERNATIVE.findall(text[pair.end() :])]
        return list(dict.fromkeys([int(pair[1]), *others]))
    text = _BREAKDOWN.sub("", text)
    return without_modifiers([int(number) for number in _UNSIGNED.findall(text)])


def without_modifiers(numbers: list[int]) -> list[int]:
    """Drop each number that is only another one's modifier, written without its sign."""
    modifiers = {modifier_of(number) for number in numbers}
    return [number for number in dict.fromkeys(numbers) if number not in modifiers]


def one_score(text: str, ability: str, words: Vocabulary) -> int:
    options = possible_scores(text, words)
    if len(options) != 1:
        raise RollforError(
            f"{ability.title()} is {shown(text)}, which isn't one score. Write the score alone."
        )
    return options[0]


def require_scores(scores: dict[str, int], words: Vocabulary) -> None:
    missing = [ability.title() for ability in words.abilities if ability not in scores]
    if len(missing) == len(words.abilities):
        raise NoScoresError(
            f"It isn't a character sheet that rollfor can read: it has no scores for {', '.join(missing)}. "
            "Add them, or make the character with `rollfor new`."
        )
    if missing:
        raise NoScoresError(f"It has no score for {', '.join(missing)}. Fill that in and import again.")
    if words.scores_are_modifiers:
        return
    if max(scores.values()) <= 5:
        raise RollforError("Its abilities look like modifiers (+3), not scores (16). Give the scores.")
    for ability, score in scores.items():
        if not 1 <= score <= HIGHEST_SCORE:
            raise RollforError(
                f"{ability.title()} is {score}, but a score is 1 to {HIGHEST_SCORE}. Correct it."
            )
