"""Finding the mistake in a house-rules file, and naming its key and the valid values."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

import msgspec
from msgspec import inspect

from rollfor import dice
from rollfor.errors import RollforError
from rollfor.names import squash, unknown
from rollfor.rules.durations import parse_duration
from rollfor.rules.effects import Amount, Clause, Effect
from rollfor.rules.ruleset import MONSTER_SCORES, Ruleset

MOST_DICE_OUTCOMES = 50_000
_PLAIN_DICE = re.compile(r"-?[1-9]d[1-9]\d?")  # these need no counting to be known good
_SHEET_KEYS = ("name", "attributes", "skills", "conditions", "effects", "features", "inventory", "usesspent")
_PLAIN: dict[type, tuple[str, tuple[type, ...]]] = {
    inspect.IntType: ("a whole number", (int,)),
    inspect.FloatType: ("a number", (int, float)),
    inspect.StrType: ("text in quotes", (str,)),
    inspect.BoolType: ("true or false", (bool,)),
    inspect.DictType: ("a table", (dict,)),
    inspect.StructType: ("a table", (dict,)),
    inspect.VarTupleType: ("a list in [ ]", (list,)),
    inspect.TupleType: ("a list of two numbers", (list,)),
}


def explain(data: dict[str, Any], error: msgspec.ValidationError) -> RollforError:
    """msgspec names neither a table's key nor the valid values, so walk the data beside the schema."""
    try:
        _walk(data, inspect.type_info(Ruleset), "")
    except RollforError as found:
        return found
    return RollforError(f"{error}.")


def _walk(value: Any, expected: inspect.Type, path: str) -> None:
    choices = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    fitting = next((choice for choice in choices if _fits(value, choice)), None)
    prefix = f"{path}." if path else ""
    if fitting is None:
        valid = [_describe(choice) for choice in choices if not isinstance(choice, inspect.NoneType)]
        raise RollforError(f"{path}: {str(value)[:60]!r} is not valid. Valid: {' or '.join(valid)}.")
    if isinstance(fitting, inspect.StructType):
        fields = {field.name: field for field in fitting.fields}
        for key, inner in value.items():
            if key not in fields:
                raise RollforError(f"{prefix}{key}: {unknown('key', key, fields)}")
            _walk(inner, fields[key].type, prefix + key)
        for key, field in fields.items():
            if field.required and key not in value:
                hint = "" if path else ' Add it, or start the file with extends = "5e".'
                raise RollforError(f"{prefix}{key}: this key is missing.{hint}")
    elif isinstance(fitting, inspect.DictType):
        for key, inner in value.items():
            numbered = isinstance(fitting.key_type, inspect.IntType) and key.isdecimal() and len(key) < 10
            _walk(int(key) if numbered else key, fitting.key_type, prefix + key)
            _walk(inner, fitting.value_type, prefix + key)
    elif isinstance(fitting, inspect.VarTupleType):
        for inner in value:
            _walk(inner, fitting.item_type, path)


def _fits(value: Any, expected: inspect.Type) -> bool:
    if isinstance(expected, inspect.LiteralType):
        return value in expected.values
    if type(expected) not in _PLAIN:
        return isinstance(expected, inspect.AnyType)
    if type(value) not in _PLAIN[type(expected)][1]:
        return False
    if isinstance(expected, inspect.TupleType):
        return [type(item) for item in value] == [int, int]
    return not isinstance(expected, inspect.IntType | inspect.FloatType) or (
        (expected.ge is None or value >= expected.ge)
        and (expected.gt is None or value > expected.gt)
        and (expected.le is None or value <= expected.le)
    )


def _describe(expected: inspect.Type) -> str:
    if isinstance(expected, inspect.LiteralType):
        return ", ".join(f'"{value}"' for value in expected.values)
    bounds = (("ge", "from"), ("gt", "above"), ("le", "up to"))
    limits = [
        f"{word} {limit}" for key, word in bounds if (limit := getattr(expected, key, None)) is not None
    ]
    return " ".join([_PLAIN[type(expected)][0], *limits])


def check_meaning(rules: Ruleset) -> None:
    """Refuse names that point at nothing, and numbers that make no game."""
    if rules.dice.sides ** (rules.dice.count + 1) > MOST_DICE_OUTCOMES:
        raise RollforError(f"dice: with advantage they may fall at most {MOST_DICE_OUTCOMES:,} ways.")
    for key in ("abilities", "ladder"):
        if not getattr(rules, key):
            raise RollforError(f"{key}: at least one is needed.")
    for word, dc in rules.ladder.items():
        _try(f"ladder.{word}", rules.dc_named, dc)
    _try("default_difficulty", rules.dc_named, rules.default_difficulty)
    for key in ("success", "failure"):
        for rung in getattr(rules.xp, key):
            _try(f"xp.{key}.{rung}", rules.dc_named, rung)
    _check_degrees(rules)
    if rules.monsters and not (rules.modifier == "halved" and rules.abilities.keys() >= {*MONSTER_SCORES}):
        raise RollforError('monsters: they need the six abilities, and modifier = "halved". Drop "monsters".')
    _try("takes", parse_duration, rules.takes)
    for rest, length in rules.rests.items():
        _try(f"rests.{rest}", parse_duration, length)
    for key in ("abilities", "skills"):
        for name, topic in getattr(rules, key).items():
            _try(f"{key}.{name}.takes", parse_duration, topic.takes)
    for key in ("skills", "rolls"):
        for name, entry in getattr(rules, key).items():
            _among(f"{key}.{name}.ability", "ability", [entry.ability], rules.abilities)
    for name, ability in rules.tools.items():
        _among(f"tools.{name}", "ability", [ability], rules.abilities)
    _check_distinct(rules)
    topics = dict.fromkeys([*rules.skills, *rules.rolls, *rules.tools])
    for name, effect in rules.effects.items():
        _check_effect(f"effects.{name}", effect, rules)
        for clause in effect.clauses:
            _check_clause(f"effects.{name}{'.also' * (clause is not effect)}", clause, rules, topics)


def _check_degrees(rules: Ruleset) -> None:
    margins = [degree.margin for degree in rules.degrees.values()]
    if margins.count(None) != 1 or len(set(margins)) < len(margins):
        raise RollforError("degrees: each needs a margin of its own, except the worst, which has none.")
    verdicts = [band.success for band in rules.bands]
    if verdicts != sorted(verdicts, reverse=True) or len(set(verdicts)) < 2:
        raise RollforError("degrees: the best ones must succeed and the worst ones must fail.")
    lowest = min(band.margin for band in rules.bands if band.success)
    if lowest > 0:
        raise RollforError("degrees: a total that meets the DC succeeds, so one success needs margin = 0.")


def _check_distinct(rules: Ruleset) -> None:
    seen: dict[str, str] = {}
    for key in ("abilities", "skills", "rolls", "tools"):
        for name in getattr(rules, key):
            if not squash(name) or seen.setdefault(squash(name), f"{key}.{name}") != f"{key}.{name}":
                raise RollforError(f"{key}.{name}: give it a name that no other ability, skill or tool has.")
    for name, ability in rules.abilities.items():
        short = squash(ability.short or name)
        if seen.setdefault(short, f"abilities.{name}") != f"abilities.{name}":
            raise RollforError(f"abilities.{name}.short: {seen[short]} has that name. Give it another.")
    for key in ("ladder", "degrees", "effects", "armor"):
        seen = {}
        for name in getattr(rules, key):
            if not squash(name) or seen.setdefault(squash(name), name) != name:
                raise RollforError(f"{key}.{name}: give it a name of its own, with a letter in it.")
    for suit, phrases in rules.armor.items():
        if not all(map(squash, phrases)):
            raise RollforError(f"armor.{suit}: each phrase needs a letter in it.")


def _check_effect(path: str, effect: Effect, rules: Ruleset) -> None:
    _try(f"{path}.lasts", parse_duration, effect.lasts)
    _among(f"{path}.cancels", "effect", effect.cancels, rules.effects)
    _among(f"{path}.choices", "ability", effect.choices.values(), rules.abilities)
    _check_amount(f"{path}.uses", None if isinstance(effect.uses, dict) else effect.uses, rules)
    granted = [name for name, it in rules.unlisted_effects.items() if it.field == name]
    _among(f"{path}.long_rest_grants", "effect whose field is its name", [effect.long_rest_grants], granted)
    if effect.field is not None and (not squash(effect.field) or squash(effect.field) in _SHEET_KEYS):
        raise RollforError(f'{path}.field: give it a key of its own on the sheet, such as "luck_points".')
    if effect.lent and (effect.bonus is None) == (not effect.bonus_dice):
        raise RollforError(f"{path}.lent: what is lent is either a bonus or bonus_dice. Give one of them.")
    for key in ("aliases", "races", "armor"):
        if not all(map(squash, getattr(effect, key))):
            raise RollforError(f"{path}.{key}: each needs a letter in it.")


def _check_clause(path: str, clause: Clause, rules: Ruleset, topics: Collection[str]) -> None:
    _among(f"{path}.abilities", "ability", clause.abilities, rules.abilities)
    _among(f"{path}.ability", "ability", [clause.ability], rules.abilities)
    _among(f"{path}.skills", "skill", clause.skills, topics)
    _among(f"{path}.requires", "effect", clause.requires, rules.effects)
    _among(f"{path}.unless", "effect", {*clause.unless} - {"incapacitated"}, rules.effects)
    _check_amount(f"{path}.bonus", clause.bonus, rules)
    _check_amount(f"{path}.total_floor", clause.total_floor, rules)
    extra = clause.bonus_dice
    for expression in extra.values() if isinstance(extra, dict) else [extra]:
        _try(f"{path}.bonus_dice", _check_bonus_dice, expression)
    if clause.opposing and (clause.after or not clause.mode):
        raise RollforError(f'{path}.opposing: it needs a mode. Valid: "advantage", "disadvantage".')
    if clause.reroll is not None and isinstance(clause.reroll, int) == clause.after:
        words = " or ".join(f'"{word}"' for word in ("any", "with advantage"))
        raise RollforError(f"{path}.reroll: valid is a face, or with after = true {words}.")
    if clause.after:
        for key in ("mode", "proficiency", "total_floor", "fail", "ability"):
            if getattr(clause, key):
                valid = "bonus, bonus_dice, reroll, die_floor"
                raise RollforError(f"{path}.{key}: this can't happen after the roll. Valid: {valid}.")


def _check_bonus_dice(expression: str) -> None:
    if not _PLAIN_DICE.fullmatch(expression) and dice.odds(expression).remainder:
        raise RollforError("dice that can explode for ever have no exact chance. Give plain dice.")


def _check_amount(path: str, amount: Amount | None, rules: Ruleset) -> None:
    if isinstance(amount, str):
        names = ["level", "rank", "proficiency", *rules.abilities, *(f"{a} score" for a in rules.abilities)]
        try:
            _among(path, "amount", [amount], names)
        except RollforError as error:
            raise RollforError(f"{error} A whole number works too; dice go in bonus_dice.") from None


def _among(path: str, what: str, names: Iterable[str | None], valid: Collection[str]) -> None:
    for name in names:
        if name is not None and name not in valid:
            raise RollforError(f"{path}: {unknown(what, name, valid)}")


def _try(path: str, read: Callable[[Any], object], value: object) -> None:
    try:
        if value is not None:
            read(value)
    except RollforError as error:
        raise RollforError(f"{path}: {error}") from None
