"""A ruleset in words, made from its data."""

from collections.abc import Iterable, Iterator

from rollfor.rules.effects import Amount, Clause, Effect
from rollfor.rules.holdings import title
from rollfor.rules.ruleset import Ruleset

_NATURALS = {
    "ignored": "nothing special",
    "told": "change the telling only",
    "automatic": "decide the verdict",
}
_MULTIPLES = {0.5: "half ", 1: "", 2: "double "}


def _titles(names: Iterable[str], joiner: str = ", ") -> str:
    return joiner.join(map(title, names))


def describe_game(rules: Ruleset) -> dict[str, str]:
    bands = [f"{band.name} ({band.margin:+} or more)" for band in rules.bands[:-1]] + [rules.bands[-1].name]
    score = f" ({rules.help.score} or more)" if rules.help.needs == "score or background" else ""
    parts = {
        "Dice": f"{rules.dice.count}d{rules.dice.sides}; advantage or disadvantage throws one more",
        "Abilities": _titles(rules.abilities),
        "Skills": ", ".join(
            f"{title(name)} ({title(skill.ability)})" for name, skill in rules.skills.items()
        ),
        "Other rolls": _titles(["saving throws"] * rules.saves + list(rules.rolls)),
        "Backgrounds": "a relevant one adds the proficiency bonus" * rules.backgrounds,
        "Ladder": ", ".join(f"{dc} {word}" for word, dc in rules.ladder.items())
        + f"; {rules.default_dc} if none is given",
        "Degrees, by margin": ", ".join(bands),
        "Naturals": _NATURALS[rules.naturals],
        "XP for a success": ", ".join(f"{rung} {xp}" for rung, xp in rules.xp.success.items()),
        "XP for a failure": ", ".join(f"{rung} {xp}" for rung, xp in rules.xp.failure.items()),
        "Help": f"gives advantage, and needs {rules.help.needs}{score}",
        "Contests": f"a tie goes to {rules.contest.ties}" if rules.contest else "none",
        "Group checks": f"{rules.group.threshold} must pass; XP goes to {rules.group.pays}"
        if rules.group
        else "none",
        "Consequences": rules.consequences,
        "Rests": ", ".join(f"{name} {length}" for name, length in rules.rests.items()),
        "A check takes": rules.takes,
    }
    return {label: text for label, text in parts.items() if text}


def describe_effect(effect: Effect) -> str:
    parts = list(filter(None, map(_describe_clause, effect.clauses)))
    parts += [f"cancels {_titles(effect.cancels)}"] * bool(effect.cancels)
    parts += [f"a long rest grants {effect.long_rest_grants}"] * bool(effect.long_rest_grants)
    parts = parts or ["changes no roll by itself"]
    parts += ["only while active"] * effect.activated + ["also at 0 hit points"] * effect.at_zero_hp
    parts += ["if lent, the lender's numbers count"] * effect.lent + [
        "the entry may name another number"
    ] * effect.variable
    parts += ["used up by one roll"] * effect.used_up + [f"lasts {effect.lasts}"] * bool(effect.lasts)
    if effect.uses is not None:
        uses = _by_level(effect.uses) if isinstance(effect.uses, dict) else _amount(effect.uses)
        parts.append(
            f"uses per {effect.recharge} rest: {uses}" + ", spent only if the roll passes" * effect.refund
        )
    parts += [f"a short rest restores {effect.short_rest_restores}"] * bool(effect.short_rest_restores)
    parts += [f"race: {_titles(effect.races)}"] * bool(effect.races)
    parts += [f"armor: {', '.join(effect.armor)}"] * bool(effect.armor)
    return "; ".join(parts)


def _by_level(steps: dict[int, int] | dict[int, str]) -> str:
    return ", ".join(f"{value} from level {level}" for level, value in steps.items())


def _amount(amount: Amount) -> str:
    if isinstance(amount, int):
        return str(amount)
    named = {"level": "the level", "rank": "its level", "proficiency": "the proficiency bonus"}
    return named.get(amount) or (
        f"the {amount.capitalize()}" + ("" if amount.endswith("score") else " modifier")
    )


def _operations(clause: Clause) -> Iterator[str]:
    if clause.mode:
        yield clause.mode
    if isinstance(clause.bonus, int):
        yield f"{clause.bonus * clause.times:+}"
    elif clause.bonus:
        times = "+ " if clause.times == 1 else f"{clause.times:+} times "
        yield (
            times
            + _amount(clause.bonus)
            + (f" (at least {clause.at_least})" if clause.at_least is not None else "")
        )
    if dice := clause.bonus_dice:
        yield ("+" + (_by_level(dice) if isinstance(dice, dict) else dice)).replace("+-", "-")
    if clause.proficiency:
        yield (
            _MULTIPLES.get(clause.proficiency, f"{clause.proficiency:g} times ")
            + "proficiency"
            + ", rounded up," * clause.round_up
        )
    if clause.raises_proficiency:
        yield f"a proficiency bonus higher by {clause.raises_proficiency}"
    if clause.ability:
        yield f"{title(clause.ability)} as the ability"
    if clause.die_floor:
        yield f"the die counts as at least {clause.die_floor}"
    if clause.total_floor:
        yield f"a total of at least {_amount(clause.total_floor)}"
    if clause.reroll:
        rerolls = {"any": "one die is thrown again", "with advantage": "a new roll with advantage"}
        yield rerolls.get(str(clause.reroll)) or f"one die of {clause.reroll} or less is thrown again"
    if clause.fail:
        yield "automatic failure"


def _describe_clause(clause: Clause) -> str:
    rank = f"from level {clause.from_rank}, " if clause.from_rank else ""
    does = " and ".join(_operations(clause))
    if not does:
        return f"{rank}makes no check" if clause.incapacitates else ""
    which = [
        "an opponent's" * clause.opposing,
        {None: "", True: "passive", False: "rolled"}[clause.passive],
        {None: "", True: "proficient", False: "unproficient"}[clause.trained],
        _titles(clause.abilities, "/"),
        _titles(clause.skills, "/")
        or {None: "", True: "skill", False: "raw"}[None if clause.uses_tool else clause.uses_skill],
        {None: "", True: "tool", False: "toolless"}[clause.uses_tool],
        " and ".join(f"{kind}s" for kind in clause.on),
        f"of the chosen {clause.chosen}" if clause.chosen else "",
        f"during {_titles(clause.requires)}" if clause.requires else "",
        f"unless {_titles(clause.unless, ' or ')}" if clause.unless else "",
    ]
    lead = "makes no check; " * clause.incapacitates + "spent after a failure: " * clause.after
    situation = f", {clause.situation}{' (with --use)' * (not clause.after)}" if clause.situation else ""
    return f"{rank}{lead}{does} on {' '.join(filter(None, which))}{situation}"
