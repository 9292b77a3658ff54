"""What kind of deed a player's words describe, by the cue lists in tellings/."""

import re
from collections.abc import Mapping
from itertools import product

from rollfor.names import fold

# What follows these is not the deed: "I hold the door while the others climb".
_ASIDE = r"\b(?:while|before|after|because|until|when|who|without|unless|instead)\b.*"
_DETERMINER = r"\b(?:an?|this|these|those|my|our|his|her|their|its)\b"
_THING = "the-"


def cued(cues: Mapping[str, str], words: str) -> str | None:
    """The one key whose cues the words hold, in any regular form: climb, climbs, climbing.

    A cue is a verb, two words ("break-free") or a thing ("the-lock"). Things count only where no verb does.
    """
    keys = {cue: key for key, listed in cues.items() for cue in listed.split()}
    spoken = re.sub(_DETERMINER, "the", re.sub(_ASIDE, "", fold(words))).split()
    verbs: set[str] = set()
    things: set[str] = set()
    for before, word, after in zip(["", *spoken], spoken, [*spoken[1:], ""], strict=False):
        things.update(keys[_THING + stem] for stem in stems(word) if _THING + stem in keys)
        if "the" not in (before, word):  # "the grappling hook" grapples nobody
            forms = [*map("-".join, product(stems(word), stems(after))), *stems(word)]
            verbs.update([keys[form] for form in forms if form in keys][:1])
    found = verbs or things
    return found.pop() if len(found) == 1 else None


def stems(word: str) -> list[str]:
    """The word, then what it might be a regular -s or -ing form of."""
    if word.endswith("ing"):
        root = word[:-3]
        undoubled = [root[:-1]] if root[-1:] == root[-2:-1] else []
        return [word, root + "e", root, *undoubled]
    if word.endswith("ies"):
        return [word, word[:-1], word[:-3] + "y"]
    if word.endswith("s"):
        return [word, word[:-1], word.removesuffix("es")]
    return [word]
