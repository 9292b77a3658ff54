"""Which of a character's effects bear on a roll, and which are only worth a reminder."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.names import matches, unknown
from rollfor.rules.character import Character, Held
from rollfor.rules.effects import Clause
from rollfor.rules.holdings import held_from
from rollfor.rules.plan import Cost, Spend
from rollfor.rules.ruleset import Ruleset, at_step
from rollfor.rules.subject import Subject

# Where these come from is the GM's to say, so they need not be on the sheet.
_GM_GIVEN = ("circumstance", "spell")
_PASSIVE_OPERATIONS = ("bonus", "mode", "proficiency", "raises_proficiency", "fail", "ability")
_OPERATIONS = (*_PASSIVE_OPERATIONS, "bonus_dice", "die_floor", "total_floor", "reroll")


def effect_meant(text: str, rules: Ruleset) -> str:
    found = [name] if (name := rules.effect_named(text)) else matches(text, rules.effects)
    if len(found) != 1:
        raise unknown("effect", text, found or rules.effects)
    return found[0]


class InForce:
    """A character's effects for one roll, after the GM's `use` and `ignore`."""

    def __init__(self, character: Character, use: tuple[str, ...] = (), ignore: tuple[str, ...] = ()) -> None:
        self.character, self.effects = character, character.rules.effects
        self.used: set[str] = set()
        self.held = list(character.held)
        for text in use:
            self._switch_on(text)
        off = {name for text in ignore for name in self._ignored(text)}
        self.active = {held.name for held in self.held if not held.dormant} - off
        off |= {name for active in self.active for name in self.effects[active].cancels}
        if off:
            self.active -= off
            self.held = [held for held in self.held if held.name not in off]
        if character.incapacity:
            self.active.add("incapacitated")

    def _switch_on(self, text: str) -> None:
        character, rules = self.character, self.character.rules
        name = effect_meant(text, rules)
        effect = self.effects[name]
        own = [held for held in self.held if held.name == name]
        if not own and (effect.kind not in _GM_GIVEN or effect.field) and not effect.lent:
            raise RollforError(
                f"{character.name} doesn't have {name}. Add it with `rollfor set --add-effect`."
            )
        if all(clause.after for clause in effect.clauses):
            raise RollforError(f"{name} is spent after a failed roll, with `rollfor spend`.")
        if own and not any(map(character.uses_left, own)):
            raise RollforError(f"{character.name} has no {name} left.")
        self.used.add(name)
        self.held = [replace(held, dormant=None) if held.name == name else held for held in self.held]
        if not own:
            given = held_from(text, name, "gm", rules)
            if effect.lent and given.rank is None:
                raise RollforError(f'Name the bonus that it lends, as in "{name} +3".')
            self.held.append(given)

    def _ignored(self, text: str) -> list[str]:
        worn = [held for held in self.held if held.place == "armor"]
        if matches(text, ["armor", *(held.label for held in worn)]):
            return [held.name for held in worn]
        return [effect_meant(text, self.character.rules)]

    def bearing_on(self, subject: Subject) -> Iterator[tuple[Held, Clause]]:
        """Each clause whose conditions on the subject hold."""
        for held in self.held:
            for clause in self.effects[held.name].clauses:
                if (
                    subject.kind in clause.on
                    and (not clause.abilities or subject.ability in clause.abilities)
                    and (not clause.skills or subject.topic in clause.skills or subject.tool in clause.skills)
                    and (not clause.chosen or held.choice in (None, subject.ability, subject.topic))
                    and clause.uses_skill in (None, subject.skill is not None)
                    and clause.passive in (None, subject.passive)
                    and (1 if held.rank is None else held.rank) >= max(1, clause.from_rank)
                    and self.active.issuperset(clause.requires)
                    and self.active.isdisjoint(clause.unless)
                    and _does_something(clause, subject.passive)
                ):
                    yield held, clause

    def before_the_roll(
        self, subject: Subject
    ) -> tuple[list[tuple[Held, Clause]], list[tuple[Held, Clause, str]]]:
        """The clauses that apply, and those that wait for the GM, each with what it waits for."""
        applied, waiting = [], []
        for held, clause in self.bearing_on(subject):
            if clause.after or (self.cost_of(held, clause) and not self.character.uses_left(held)):
                continue
            unchosen = f"if it is for this {clause.chosen}" if clause.chosen and not held.choice else None
            condition = None if held.name in self.used else clause.situation or held.dormant or unchosen
            if condition:
                waiting.append((held, clause, condition))
            else:
                applied.append((held, clause))
        return applied, waiting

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
        dice = clause.bonus_dice
        if isinstance(dice, dict):
            level = self.character.level_for(self.effects[held.name])
            dice = at_step(dice, level) or next(iter(dice.values()), None)
        if dice and held.dice and dice.lstrip("-").startswith("1d"):
            return dice.partition("1d")[0] + held.dice
        return dice

    def bonus_of(self, held: Held, clause: Clause) -> int:
        if clause.bonus is None:
            return 0
        if self.effects[held.name].lent and held.rank is not None:
            return held.rank
        value = self.character.amount(clause.bonus, held) * clause.times
        return value if clause.at_least is None else max(value, clause.at_least)


def _does_something(clause: Clause, passive: bool) -> bool:
    if passive:
        return not clause.after and any(getattr(clause, name) for name in _PASSIVE_OPERATIONS)
    return any(getattr(clause, name) for name in _OPERATIONS)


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
                cost=in_force.cost_of(held, clause),
                left=character.uses_left(held),
                reroll=None if isinstance(clause.reroll, int) else clause.reroll,
                bonus=in_force.bonus_of(held, clause),
                bonus_dice=dice,
                die_floor=clause.die_floor,
                refund=character.rules.effects[held.name].refund,
            )
            spends[spend.resource] = spend
    return list(spends.values())


def resource_name(effect: str) -> str:
    return effect.replace("'", "").replace(" ", "-")
