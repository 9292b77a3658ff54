"""What a roll is of: a skill, an ability, a tool, a save or a named roll."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.names import fold, matches, nearest, pick, squash, unknown
from rollfor.rules.character import Character
from rollfor.rules.effects import RollKind
from rollfor.rules.holdings import title
from rollfor.rules.ruleset import Ruleset
from rollfor.rules.wording import tool_key

LONGEST_WORDS = 2000
# Words that begin a name or look like one, but which a player means as an action.
_ORDINARY = """
    steal steals stealing stealthy stealthily perform performs invest investigate investigates
    investigating intimidate intimidates intimidating persuade persuades survive survives sight learn
    leaning earning leaping yearning natural mature medicate strengthen stretch disguise forge forgery
    poison cook brew paint weave tinker smith navigate concentrate initiate death story reception
    """.split()  # noqa: SIM905
_SAVE = r"(?:(.+) (?:save|saves|saving throw)|(?:save|saving throw)(?: vs)? (.+))"


class Subject(Struct, frozen=True, omit_defaults=True):
    kind: RollKind
    ability: str | None
    skill: str | None = None
    tool: str | None = None
    named: str | None = None
    passive: bool = False

    @property
    def topic(self) -> str:
        return self.skill or self.named or self.tool or self.ability or ""

    @property
    def label(self) -> str:
        ability = title(self.ability or "")
        inner = ", ".join(title(name) for name in (self.skill, self.tool) if name)
        if self.named:
            label = title(self.named)
        elif self.kind == "save":
            label = f"{ability} save"
        else:
            label = f"{ability} ({inner})" if inner else ability
        return f"Passive {label}" if self.passive else label


@lru_cache(maxsize=256)
def _subjects(rules: Ruleset) -> dict[str, Subject]:
    subjects = {name: Subject("check", name) for name in rules.abilities}
    subjects |= {name: Subject("check", skill.ability, name) for name, skill in rules.skills.items()}
    return subjects | {name: Subject(it.kind, it.ability, named=name) for name, it in rules.rolls.items()}


def find_subject(what: str, rules: Ruleset, character: Character | None = None) -> Subject | None:
    """The subject that `what` names, or None if it is the player's own words."""
    subject = _subjects(rules).get(what) or _typed_subject(what, rules, character.tools if character else ())
    if subject and character and subject.skill in character.skill_abilities and "(" not in what:
        return replace(subject, ability=character.skill_abilities[subject.skill])
    return subject


def require_subject(what: str, rules: Ruleset, character: Character | None = None) -> Subject:
    subject = find_subject(what, rules, character)
    if subject is None:
        raise unknown("skill or ability", what, _subjects(rules))
    return subject


@lru_cache(maxsize=4096)
def _typed_subject(what: str, rules: Ruleset, own_tools: tuple[str, ...]) -> Subject | None:
    if len(what) > LONGEST_WORDS:
        raise RollforError(f"An action is at most {LONGEST_WORDS:,} characters. Say it more briefly.")
    words = fold(what).removesuffix(" check").removesuffix(" roll")
    if not words:
        raise RollforError("Name a skill or an ability, or say what the character tries.")
    subjects = _subjects(rules)
    if words.startswith("passive "):
        return replace(require_subject(words.removeprefix("passive "), rules), passive=True)
    if ability := rules.ability_keys.get(squash(words)):
        return subjects[ability]
    found = matches(words, subjects)
    if found and squash(found[0]) == squash(words):
        return subjects[found[0]]
    if tool := tool_named(words, rules, own_tools):
        return Subject("check", rules.tools.get(tool), tool=tool)
    if save := _save(words, rules):
        return save
    outer, bracket, inner = what.partition("(")
    if bracket and squash(outer) in rules.ability_keys and squash(inner) in rules.skill_keys:
        return Subject("check", rules.ability_keys[squash(outer)], rules.skill_keys[squash(inner)])
    if words in _ORDINARY or words.count(" ") > 2:
        return None
    if found:
        return subjects[pick("skill or ability", words, subjects)]
    if len(tools := matches(words, [*dict.fromkeys((*rules.tools, *own_tools))])) == 1 and len(words) > 3:
        return Subject("check", rules.tools.get(tools[0]), tool=tools[0])
    _refuse_near_miss(what, words, rules, own_tools)
    return None


def _save(words: str, rules: Ruleset) -> Subject | None:
    save = re.fullmatch(_SAVE, words)
    if not save:
        return None
    name = save[1] or save[2]
    if f"{name} save" in rules.rolls or name in rules.rolls:
        return _subjects(rules)[name if name in rules.rolls else f"{name} save"]
    if " " in name or not (squash(name) in rules.ability_keys or (save[1] and len(name) > 2)):
        return None  # "save the child" is an action
    if not rules.saves:
        raise RollforError(f"The {rules.name} rules have no saving throws. Call for a check instead.")
    return Subject("save", rules.ability_named(name))


def _refuse_near_miss(what: str, words: str, rules: Ruleset, own_tools: tuple[str, ...]) -> None:
    saves = [f"{key} save" for key in rules.ability_keys if rules.saves]
    names = [*_subjects(rules), *rules.tools, *own_tools, *saves]
    meant = nearest(words, [name for name in names if name.count(" ") == words.count(" ")], 0.8)
    if meant := meant or nearest(words, names, 0.93):
        valid = ", ".join(_subjects(rules))
        raise RollforError(f'Unknown skill or ability "{what}". Did you mean {meant}? Valid: {valid}.')


def tool_named(text: str, rules: Ruleset, own_tools: tuple[str, ...]) -> str | None:
    key = tool_key(text)
    return rules.tool_keys.get(key) or next((tool for tool in own_tools if tool_key(tool) == key), None)
