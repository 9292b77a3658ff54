"""Finding the check that a player asks for by name, as in "I use Stealth to get past"."""

import re
from typing import NamedTuple

from rollfor.names import fold
from rollfor.referee.encoder import APPROACHES, ATTACK
from rollfor.referee.words import split_words, telling
from rollfor.rules import Ruleset
from rollfor.rules.ruleset import Topic

_WHOSE = "(?:an?|my|his|her|their|our)"
_SORT = "(?:skill|check|roll|proficiency|expertise|modifier|bonus|score|attribute)"
_ASKS = r"(?:us(?:e|es|ing)|roll(?:s|ing)?(?: for| with)?|via|(?:rel(?:y|ies|ying)|draw(?:s|ing)?) on)"
# What may follow a name that is meant as one: "my nature lore" and "roll medicine bottles" ask for nothing.
_THEN = r"(?= (?:to|on|for|and|so|i|as|while|instead|rather|here|against)\b| ?[,.;:?!]|$)"
_REQUESTS = (
    rf"\b(?:{_ASKS}(?: {_WHOSE})?|(?:with|through|by) {_WHOSE}|(?:proficient|trained|expertise) in) "
    rf"(NAME)(?: {_SORT})?{_THEN}(?: to\b)?",
    rf"\b(?:(?:make|do|try|roll|get|attempt|with) )?(?:{_WHOSE} )?(NAME) {_SORT}\b(?: to\b)?",
    r"^(NAME)(?: ?[:,] | [-–—] | to )",
    r"[(\[](NAME)[)\]]",
    r"(?:[,;:] | [-–—] )(NAME)[.?!]*$",
    # A capital in the middle of a sentence marks a name, whatever stands around it.
    r"(?-i:(?<=[a-z,] )(?:with |by )?(?=[A-Z][a-z]))(NAME)\b",
)
_REFUSED = (
    r"\b(?:instead of|rather than|not|never|without|(?:do|wo|ca)n['’]?t)"
    rf"(?: {_ASKS})?(?: {_WHOSE})? (NAME)(?: {_SORT})?{_THEN}"
)


class Claim(NamedTuple):
    name: str | None
    deed: str
    """The words without the request, and without any check that they turn down."""
    said: str = ""

    @property
    def is_bare(self) -> bool:
        return not telling(split_words(self.deed))


def find_claim(action: str, rules: Ruleset) -> Claim:
    topics: dict[str, Topic] = {**rules.abilities, **rules.skills}
    # Players bring their d20 words to other games: in Whirlwind, "I use Stealth" asks for Dexterity.
    covered = [label for topic in topics.values() for label in topic.covers]
    borrowed = {
        label: name
        for name, topic in topics.items()
        for label in topic.covers
        if covered.count(label) == 1 and label not in (*APPROACHES, ATTACK)
    }
    spelled = borrowed | {name: name for name in topics}
    names, folded = {fold(word): name for word, name in spelled.items()}, fold(action)
    mentioned = [re.escape(word) for word in spelled if fold(word) in folded]
    if not mentioned:
        return Claim(None, action)
    either = "|".join(sorted(mentioned, key=len, reverse=True))
    action = " ".join(re.sub(_REFUSED.replace("NAME", either), "", action, flags=re.IGNORECASE).split())
    for pattern in _REQUESTS:
        request = re.search(pattern.replace("NAME", either), action, re.IGNORECASE)
        if request and fold(request[1]) in names:
            deed = f"{action[: request.start()].rstrip()} {action[request.end() :].lstrip()}"
            return Claim(names[fold(request[1])], deed.strip(" ,"), request[1].lower())
    return Claim(None, action)
