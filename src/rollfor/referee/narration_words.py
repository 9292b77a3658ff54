"""A player's words as a phrase that can follow "tries to", where that is sure to be grammatical.

Every test here errs toward None: the telling then opens with a line of its own, and nothing is lost.
"""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from rollfor.referee.narration_cues import stems
from rollfor.referee.story import Attempt

_LONGEST = 120
_FILLERS = r"(?:(?:okay|ok|alright|all right|so|well|then|now|next|and|yeah|oh|please),? )*"
_HEDGES = r"(?:(?:just|also|now|then|actually|really|all|both|successfully) )*"
_INTENTS = (
    r"(?:(?:going to|gonna|wants? to|wanna|(?:would )?like to|try and|(?:try|tries|trying) to"
    rf"|attempt(?:s|ing)? to|use(?:s)? (?:my )?{{topic}} to) {_HEDGES})*"
)
# The verb must come in the form that its subject takes: "I'm set to go" has none.
_SUBJECTS = {
    "plain": r"(?:can|could|may) (?:i|we)|let me|let's|(?:i|we)(?:'ll|'d| will| would)?",
    "ing": r"i'?m|we're|i am|we are|{name} is",
    "s": r"{name}|s?he(?= (?:tries|attempts|wants) to)",
}
_RECOLLECTION = (
    rf"{_FILLERS}(?:what )?(?:do|would) (?:i|we) "
    r"(?:(?:know|recall|remember)(?: anything| much)? (?P<about>about .+)|(?P<verb>recogni[sz]e .+))"
)
_PLAIN_TEXT = re.compile(r"(?:[^\W_]|[ ',-])+")
# With no subject, a word is surely a verb only by what follows: "Drinking contest", "Tracks in the mud".
_OBJECT = r"the|an?|my|our|his|her|their|its|this|that|these|those|some|him|them|it|what|whether|if|past"
_PLACE = r"for|to|at|in|into|on|onto|up|down|out|off|over|under|through|across|around|along|away|behind|open"
# A report or an opinion, which nobody sets out to do.
_REMARK = re.compile(
    r"(?:think\b(?! (?:about|back|of|over|through)\b)|(?:see|hear|notice)\b(?! (?:if|whether|wh\w+|how)\b)"
    r"|(?:feel|look|smell|taste) (?:like|\w+$)(?<! around)(?<! up)(?<! down)(?<! inside)"
    r"|(?:spot|find|detect|discover) the\b"  # After a failure, this would say what there was to find.
    r"|(?:threaten|promise|offer) to\b"
    r"|do\b(?! (?:an?|my)\b))"
)
# Table talk, direct speech and the words of the rules don't belong in a line read aloud.
_NOT_NARRATIVE = re.compile(
    r"\b(?:you|your|yourself|u[mh]|er|guess|maybe|please|ok|okay|gonna|wanna|kinda|sorta|lol|yeah|just|but"
    r"|try|mine|roll|dc|d\d+|(?:dis)?advantage|[gd]m|action|modifier|bonus|proficien\w+|inspiration"
    r"|(?:i|we)'ll|i[dm]|ive|right now|(?:kind|sort) of like|or (?:something|whatever)"
    r"|an? (?:\w+ ){0,3}(?:check|save)|(\w+) \1)\b"
)
_QUESTION = re.compile(r"\b(?:do|does|did|can|could|is|are|am|would|will) (?:i|we|there|it|he|she|they)\b")
_DANGLING = re.compile(r"\b(?:and|then|or|the|an?|my|our|to|of|if|so|because|like|i|we)$")
_SMALL_WORD_IN_CAPITALS = re.compile(rf"(?:{_OBJECT}|{_PLACE}|and|with|of)", re.IGNORECASE)

_JOINERS = {"and", "then", "or"}
_CLAUSE = re.compile(r"(?:i|we|he|she|they)(?:'\w+)?|(?:it|there|that|what|who)'s")
_SUBJECT = re.compile(r"the|it|no|his|her|(?:no|some|every|any)(?:body|one|thing)|[A-Z].*")
_FINITE = re.compile(r"am|is|are|was|were|has|does|did|will|would|can|could|should|might|\w+n't")
_OPENS_A_CLAUSE = re.compile(
    r"if|whether|that|wh(?:at|o|om|ose|ich|ere|en|y|ile|atever|oever)|how|as|so|before|after|until|because"
    r"|like|unless|tell|convince|persuade|assure|claim|say|insist|pretend|swear|promise|warn|sure|hoping"
)
_THIRD_PERSON = {
    **dict.fromkeys(("i", "we"), "they"),
    "me": "them",
    "us": "the party",
    "my": "their",
    "our": "the party's",
    **dict.fromkeys(("myself", "ourselves"), "themselves"),
    **dict.fromkeys(("i'm", "we're"), "they're"),
    **dict.fromkeys(("i've", "we've"), "they've"),
    **dict.fromkeys(("i'd", "we'd"), "they'd"),
    "ours": "theirs",
}
_AGREEMENT = {"am": "are", "was": "were", "wasn't": "weren't"}
_SPEAKER = re.compile(r"(?:i|we)(?:'\w+)?")
_ABOUT_ONESELF = re.compile(r"what|whatever|where|everything|anything|all|as|pretend")
_OTHER_PEOPLE = {"they", "them", "their", "they're", "themselves"}


def action_phrase(attempt: Attempt) -> str | None:
    """The words "I draw my bow" give "draw their bow". None for anything but one plain statement."""
    typed = " ".join((attempt.words or "").split()).replace("’", "'")
    text = typed.rstrip(".!? ")
    if len(text) > _LONGEST or not _PLAIN_TEXT.fullmatch(text):
        return None
    if asked := re.fullmatch(_RECOLLECTION, text, re.IGNORECASE):
        text = f"I recall what I know {asked['about']}" if asked["about"] else f"I {asked['verb']}"
    form, words = _after_the_subject(text, attempt)
    has_adverb = bool(words) and words[0].islower() and words[0].endswith("ly") and not _verb(words[0])
    adverb = [words.pop(0)] if has_adverb else []
    verb = _verb(words[0]) if words else None
    if verb is None or (form is None and "?" in typed):
        return None
    if adverb and form is None and words[0] != verb:
        return None  # "Emily climbs the wall" has no adverb.
    if not _is_in_form(words, verb, form) or _has_odd_capitals(words[1:]):
        return None
    plain = [verb, *(word.lower().rstrip(",") for word in words[1:])]
    if _is_table_talk(" ".join(plain), attempt) or not _is_one_deed(words, plain) or _runs_on(plain):
        return None
    if _OTHER_PEOPLE.intersection(plain) and _THIRD_PERSON.keys() & plain:
        return None  # "I tell them I'm a noble" would leave two meanings of "they".
    if any(_SPEAKER.fullmatch(word) and not _ABOUT_ONESELF.fullmatch(it) for it, word in pairwise(plain)):
        return None  # In "tell the guard they are the duke", who is the duke?
    return " ".join([*adverb, verb, *_in_third_person(words[1:])])


def _after_the_subject(text: str, attempt: Attempt) -> tuple[str | None, list[str]]:
    """The form that the verb must have (None if there is no subject), and the words from the verb on."""
    names = "|".join(map(re.escape, [attempt.character, *attempt.character.split()[:1]]))
    # Longest first, so that "I am" is not read as "I".
    subjects = "|".join(f"(?P<{form}>{_SUBJECTS[form]})" for form in ("ing", "plain", "s"))
    pattern = f"{_FILLERS}(?:(?:{subjects}) )?{_HEDGES}(?P<intent>{_INTENTS})"
    values = {"name": f"(?:{names})", "topic": re.escape(attempt.topic)}
    lead_in = re.match(pattern.format(**values), text, re.IGNORECASE)
    assert lead_in, "every part of the pattern is optional"
    form = "plain" if lead_in["intent"] else next((form for form in _SUBJECTS if lead_in[form]), None)
    return form, text[lead_in.end() :].split()


def _is_in_form(words: list[str], verb: str, form: str | None) -> bool:
    typed = words[0].lower()
    found = "plain" if typed == verb else "ing" if typed.endswith("ing") else "s"
    if form:
        return found == form
    if len(words) == 1:
        return found != "s"
    follower = _OBJECT if found == "s" else f"{_OBJECT}|{_PLACE}|[A-Z].*|\\w+ly"
    return re.fullmatch(follower, words[1]) is not None


def _has_odd_capitals(words: list[str]) -> bool:
    """In "Sneak Past The Guard" and "sneak PAST", a name can't be told from any other word."""
    return any(
        any(letter.isupper() for part in re.split("[-']", word) for letter in part[1:])
        or (word[0].isupper() and _SMALL_WORD_IN_CAPITALS.fullmatch(word))
        for word in words
    )


def _is_table_talk(phrase: str, attempt: Attempt) -> bool:
    padded = f" {phrase.replace(chr(39), ' ')} "
    if any(f" {name.lower()} " in padded for name in (attempt.character, attempt.topic)):
        return True
    return bool(_REMARK.match(phrase)) or any(
        pattern.search(phrase) for pattern in (_NOT_NARRATIVE, _QUESTION, _DANGLING)
    )


def _is_one_deed(words: list[str], plain: list[str]) -> bool:
    for word, typed, following in zip(words, [*words[1:], ""], [*plain[1:], ""], strict=True):
        if "," in word and not (following.endswith("ing") and _verb(following)):
            return False
        # After "Kael sneaks in and..." or "...and he", a second verb would no longer agree with the first.
        inflected = words[0].lower() != plain[0] or _verb(following) not in (None, following)
        new_subject = _CLAUSE.fullmatch(following) or _SUBJECT.fullmatch(typed)
        if word in _JOINERS and (inflected or following.endswith("ed") or new_subject):
            return False
    return True


def _runs_on(plain: list[str]) -> bool:
    """Whether a clause starts with nothing to bring it in: "I climb the wall it's not high"."""
    expected = False
    for before, word in zip(["", *plain], plain, strict=False):
        if _OPENS_A_CLAUSE.fullmatch(word):
            expected = True
        elif _CLAUSE.fullmatch(word) or (_FINITE.fullmatch(word) and not _CLAUSE.fullmatch(before)):
            if not expected and word not in ("what's", "who's"):
                return True
            expected = False
    return False


def _in_third_person(words: list[str]) -> list[str]:
    told, speaker_is_subject = [], False
    for word in words:
        bare = word.rstrip(",")
        swaps = _THIRD_PERSON | _AGREEMENT if speaker_is_subject else _THIRD_PERSON
        told.append(swaps.get(bare.lower(), bare) + word[len(bare) :])
        # An adverb may stand between: "I really am", "I never was".
        adverb = bare.endswith("ly") or bare in ("never", "once", "still", "too")
        speaker_is_subject = bare.lower() == "i" or (speaker_is_subject and adverb)
    return told


def _verb(word: str) -> str | None:
    return next((stem for stem in stems(word.lower()) if stem in _verbs()), None)


@cache
def _verbs() -> frozenset[str]:
    return frozenset((Path(__file__).parent / "tellings" / "verbs.txt").read_text(encoding="utf-8").split())
