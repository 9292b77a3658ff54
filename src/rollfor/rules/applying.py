"""Which of a character's effects bear on a roll, and which are only worth a reminder."""

from collections.abc import Collection

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.names import matches, unknown
from rollfor.rules.character import Character, Held
from rollfor.rules.effects import Clause, Effect
from rollfor.rules.holdings import held_from, is_borrowed
from rollfor.rules.lending import dice_at, sized
from rollfor.rules.plan import Cost, Reason, Spend
from rollfor.rules.ruleset import Ruleset
from rollfor.rules.subject import Subject

Applied = list[tuple[Held, Clause]]
Waiting = list[tuple[Held, Clause, str]]  # each with what it waits for


def is_gm_given(effect: Effect) -> bool:
    """Where it comes from is the GM's to say, so it need not be on the sheet."""
    return effect.lent or (effect.kind in ("circumstance", "spell") and not effect.field)


def effect_meant(text: str, rules: Ruleset) -> str:
    found = [name] if (name := rules.effect_named(text)) else matches(text, rules.effects)
    if len(found) != 1:
        raise unknown("effect", text, found or rules.effects)
    return found[0]


class InForce:
    """A character's effects for one roll, after the GM's `use` and `ignore`."""

    used: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()

    def __init__(self, character: Character, use: tuple[str, ...] = (), ignore: tuple[str, ...] = ()) -> None:
        self.character, self.effects, self.held = character, character.rules.effects, character.held
        for text in use:
            self._switch_on(text)
        if ignore:
            self._switch_off({name for text in ignore for name in self._ignored(text)})
        for held in self.held:
            if (cancelled := self.effects[held.name].cancels) and not held.dormant:
                self._switch_off(cancelled)

    def _switch_off(self, names: Collection[str]) -> None:
        self.held = tuple(held for held in self.held if held.name not in names)

    def _switch_on(self, text: str) -> None:
        character, rules = self.character, self.character.rules
        name = effect_meant(text, rules)
        effect = self.effects[name]
        own = [held for held in self.held if held.name == name]
        if not own and not is_gm_given(effect):
            raise RollforError(
                f"{character.name} doesn't have {name}. Add it with `rollfor set --add-effect`."
            )
        if all(clause.after for clause in effect.clauses):
            raise RollforError(f"{name} is spent after a failed roll, with `rollfor spend`.")
        if own and not any(map(character.uses_left, own)):
            raise RollforError(f"{character.name} has no {name} left.")
        self.used |= {name}
        given = held_from(text, name, "gm", rules)
        self.held = tuple(_as_used(held, given) if held.name == name else held for held in self.held)
        if not own or (given.rank is not None and effect.lent) or (given.choice and not self._has(given)):
            self.held += (given,)

    def _has(self, given: Held) -> bool:
        return any((held.name, held.choice) == (given.name, given.choice) for held in self.held)

    def _ignored(self, text: str) -> list[str]:
        worn = [held for held in self.held if held.place == "armor"]
        if matches(text, ["armor", *(held.label for held in worn)]):
            return [held.name for held in worn]
        return [effect_meant(text, self.character.rules)]

    def bearing_on(self, subject: Subject, opposing: bool = False) -> Applied:
        """Each clause whose conditions on the subject hold."""
        found = []
        for held in self.held:
            for clause in self.effects[held.name].clauses:
                if (
                    subject.kind in clause.on
                    and (not clause.abilities or subject.ability in clause.abilities)
                    and (not clause.skills or subject.topic in clause.skills or subject.tool in clause.skills)
                    and (not clause.chosen or held.choice in (None, subject.ability, subject.skill))
                    and clause.opposing == opposing
                    and clause.uses_skill in (None, subject.skill is not None)
                    and clause.uses_tool in (None, subject.tool is not None)
                    and clause.passive in (None, subject.passive)
                    and (1 if held.rank is None else held.rank) >= (clause.from_rank or 1)
                    and _does_something(clause, subject.passive)
                    and (not (clause.requires or clause.unless) or self._others_allow(held, clause))
                    and (ready := self._sized(held) if held.unsized and not held.dormant else held)
                ):
                    found.append((ready, clause))
        return found

    def _others_allow(self, held: Held, clause: Clause) -> bool:
        if is_borrowed(held, self.effects[held.name]):
            return True  # they are conditions on the lender
        active = {it.name for it in self.held if not it.dormant}
        if self.character.incapacity:
            active.add("incapacitated")
        return active.issuperset(clause.requires) and active.isdisjoint(clause.unless)

    def _sized(self, held: Held) -> Held | None:
        found, warning = sized(held, self.character)
        if found is None and held.name in self.used:
            raise RollforError(warning)
        if warning and warning not in self.warnings:
            self.warnings += (warning,)
        return found

    def before_the_roll(self, subject: Subject, opposing: bool = False) -> tuple[Applied, Waiting]:
        """The clauses that apply, and those that wait for the GM. The same effect twice counts once."""
        applied: dict[int, tuple[Held, Clause]] = {}
        waiting = []
        character = self.character
        for held, clause in self.bearing_on(subject, opposing):
            if clause.after or (self.cost_of(held, clause) and not character.uses_left(held)):
                continue
            unchosen = f"if it is for this {clause.chosen}" if clause.chosen and not held.choice else None
            condition = None if held.name in self.used else clause.situation or held.dormant or unchosen
            rival = applied.get(id(clause))
            if condition:
                waiting.append((held, clause, condition))
            elif rival is None or character.bonus_of(held, clause) > character.bonus_of(*rival):
                applied[id(clause)] = held, clause
        return [*applied.values()], waiting

    def cost_of(self, held: Held, clause: Clause) -> Cost | None:
        effect = self.effects[held.name]
        chosen = clause.after or clause.situation
        if held.place == "field" and effect.field and not effect.ranked:
            return Cost(held.label, "field", effect.field)
        if effect.used_up and held.place in ("conditions", "effects"):
            return Cost(held.label, "entry", held.place, held.entry)
        if effect.uses is not None and chosen:
            return Cost(held.label, "use", effect.pool or held.name)
        return None

    def dice_of(self, held: Held, clause: Clause) -> str | None:
        """The clause's bonus dice; a die named on the sheet, as in "(d8)", comes first."""
        dice = dice_at(clause.bonus_dice, self.character.level_for(self.effects[held.name]))
        if dice and held.dice and dice.lstrip("-").startswith("1d"):
            return dice.partition("1d")[0] + held.dice
        return dice


def _as_used(held: Held, given: Held) -> Held:
    """What the GM names beside `--use` fills in what the sheet leaves open."""
    return replace(
        held,
        dormant=None,
        label=held.label if held.choice or not given.choice else given.label,
        choice=held.choice or given.choice,
        dice=given.dice or held.dice,
        rank=given.rank if held.unsized else held.rank,
        unsized=held.unsized and given.unsized,
    )


def _does_something(it: Clause, passive: bool) -> bool:
    if it.mode or it.bonus or it.proficiency or it.raises_proficiency or it.fail or it.ability:
        return not (passive and it.after)
    return not passive and bool(it.bonus_dice or it.die_floor or it.total_floor or it.reroll)


def imposed_by(in_force: InForce, subject: Subject) -> list[Reason]:
    """What a character's effects do to the roll of someone who opposes them."""
    applied, _ = in_force.before_the_roll(subject, opposing=True)
    owner = in_force.character.name
    return [Reason(clause.mode, f"{owner}'s {held.label}") for held, clause in applied if clause.mode]


def spends_for(character: Character, subject: Subject, trained: bool) -> list[Spend]:
    """What the character owns that could be spent on such a roll, with any that has run out."""
    in_force = InForce(character)
    spends = {}
    for held, clause in in_force.bearing_on(subject):
        if clause.after and not held.dormant and clause.trained in (None, trained):
            dice = in_force.dice_of(held, clause)
            spend = Spend(
                resource=resource_name(held.name),
                label=held.label,
                situation=clause.situation,
                cost=in_force.cost_of(held, clause),
                left=character.uses_left(held),
                reroll=None if isinstance(clause.reroll, int) else clause.reroll,
                bonus=character.bonus_of(held, clause),
                bonus_dice=dice,
                die_floor=clause.die_floor,
                refund=character.rules.effects[held.name].refund,
            )
            spends[spend.resource] = spend
    return list(spends.values())


def resource_name(effect: str) -> str:
    return effect.replace("'", "").replace(" ", "-")
