"""How large a die or bonus is that another character lends, where the sheet doesn't say."""

from msgspec.structs import replace

from rollfor.rules.character import Character, Held
from rollfor.rules.effects import Effect
from rollfor.rules.holdings import is_borrowed
from rollfor.rules.ruleset import at_step


def sized(held: Held, character: Character) -> tuple[Held | None, str | None]:
    """The effect at its lender's size, or None if that is unknown; and what the GM should be told."""
    effect = character.rules.effects[held.name]
    lenders = {ally.name: size for ally in character.allies if (size := _size_from(ally, held, effect))}
    sizes = set(lenders.values())
    example = f'as in "{held.label} ({"+3" if effect.bonus else "d8"})"'
    if len(sizes) == 1:
        size = sizes.pop()
        return replace(held, rank=size) if isinstance(size, int) else replace(held, dice=size), None
    if sizes:
        return None, f"{held.label} could be from {' or '.join(lenders)}. Name its size, {example}."
    if effect.bonus:
        return None, f"{held.label} adds nothing until its bonus is named, {example}."
    least = dice_at(effect.bonus_dice, 0) or ""
    unknown = f"{held.label} names no die and no lender is known, so it is the least, {least.lstrip('-')}."
    return replace(held, dice=least.lstrip("-")), f"{unknown} Name a larger one, {example}."


def _size_from(ally: Character, held: Held, effect: Effect) -> int | str | None:
    own = next((it for it in ally.held if it.name == held.name and not is_borrowed(it, effect)), None)
    if effect.bonus is not None:
        return ally.bonus_of(own, effect) if own and not ally.incapacity else None
    if own or effect.level_of in ally.classes:
        return (own and own.dice) or (dice_at(effect.bonus_dice, ally.level_for(effect)) or "").lstrip("-")
    return None


def dice_at(dice: str | dict[int, str] | None, level: int) -> str | None:
    if isinstance(dice, dict):
        return at_step(dice, max(level, min(dice, default=0)))
    return dice
