"""The offline narrator: a result to two or three sentences, and a proposal for what follows."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rollfor.names import fold
from rollfor.referee.narration_pools import Line, Pools, fill
from rollfor.referee.story import Attempt, Consequence, Story, Turn
from rollfor.rules import Ruleset
from rollfor.rules.holdings import title

_MOST_NAMED = 6
_OPPOSITION = "the opposition"
_PASSING_TONES = ("masterful", "exceptional", "success")
_CONSEQUENCE_POOLS = {"masterful": "extra", "partial": "cost", "failure": "setback", "dramatic": "disaster"}
_GUIDANCE = {
    "masterful": "Narrate a masterful success, with something extra: a find, impressed onlookers or an edge.",
    "exceptional": "Narrate a success with room to spare, and add one bonus detail.",
    "success": "Narrate a plain success: the character gets what they tried for, and no more.",
    "partial": "Narrate a near miss, then offer the player success at a cost, and let them choose.",
    "failure": "Narrate a clear failure that changes the situation. Don't reveal what was missed.",
    "dramatic": "Narrate a dramatic failure: something bad happens. Don't reveal what was missed.",
}
_NARROW_GUIDANCE = "Narrate a narrow success: the character gets what they tried for, with a complication."


def guidance(tone: str, success: bool) -> str:
    """One line for an AI GM on how to narrate this degree."""
    return _NARROW_GUIDANCE if tone == "partial" and success else _GUIDANCE[_fitting(tone, success)]


def narrate_check(rules: Ruleset, attempt: Attempt, turn: Turn) -> Story:
    tone = "failure" if attempt.automatic else _fitting(attempt.tone, attempt.success)
    attempt = replace(attempt, tone=tone)
    pools = Pools(rules, attempt, turn)
    name = attempt.character
    # These two are drawn whatever the degree, so that the rotation can't betray a hidden DC.
    opening = _opening(pools, attempt, name, "attempt")
    outcome = pools.say(_outcome_pool(attempt), name=name)
    neutral = f"{opening} {outcome}"

    told = [opening, outcome]
    if attempt.tone == "partial" and attempt.success:
        told.append(pools.say("narrow", name=name))
    elif attempt.tone == "partial":
        near_miss = outcome if attempt.natural else pools.say("partial", name=name)
        told = [opening, near_miss, pools.say("offer", name=name)]
    elif attempt.tone in ("masterful", "exceptional", "dramatic") and not _defies_the_die(attempt):
        told.append(pools.say(attempt.tone, name=name))
    return Story(" ".join(told), neutral, _consequence(rules, pools, attempt))


def narrate_contest(
    rules: Ruleset, actor: Attempt, opponents: Sequence[Attempt], success: bool, tie: bool, turn: Turn
) -> Story:
    actor = _plainly(actor, success)
    pools = Pools(rules, actor, turn)
    name, named = actor.character, _opponents(rules, opponents)
    opening = _opening(pools, actor, name, "attempt")
    # The opening may have named the other side already, and the verdict will: a third time would grate.
    mentioned = any(f" {fold(_kind(it))}" in f" {fold(opening)}" for it in opponents)
    plain = bool(actor.natural or actor.automatic or mentioned)
    if plain:
        middle = pools.say(_outcome_pool(actor), name=name)
    else:
        quality = Pools(rules, opponents[0], turn).quality
        middle = pools.say("opposed", name=name, other=named, quality=quality)

    winners = [] if success else [opponent for opponent in opponents if opponent.success]
    everyone = named if plain or len(opponents) == 1 else _OPPOSITION
    apart = 0 < len(winners) < len(opponents) and len({*map(_kind, winners)}) == len(winners)
    other = _listed([_with_article(rules, winner) for winner in winners]) if apart else everyone
    line = str(pools.draw("won" if success else "lost"))
    verdict = fill(line, {"name": name, "other": other})
    # A tie, or which opponents did better, says something of the totals that a hidden DC hides.
    neutral = f"{opening} {middle} {fill(line, {'name': name, 'other': everyone})}"
    if tie and rules.contest and rules.contest.ties == "nobody":
        verdict = pools.say("drawn", name=name, other=other)
    elif tie:
        winner, loser = (name, other) if success else (other, name)
        verdict = pools.say("tied", winner=winner, loser=loser)
    return Story(f"{opening} {middle} {verdict}", neutral, _consequence(rules, pools, actor))


def narrate_group(rules: Ruleset, members: Sequence[Attempt], success: bool, turn: Turn) -> Story:
    if len(members) == 1:
        return narrate_check(rules, _plainly(members[0], success), turn)
    passed = [member for member in members if member.success]
    failed = [member for member in members if not member.success]
    # The consequence names someone who stumbled. It is the group's, so it changes no one's sheet.
    lead = replace(_plainly((failed or passed)[0], success), has_hp=False, automatic=False)
    pools = Pools(rules, lead, turn)
    if len(failed) > 1 and pools.is_rule("setback"):
        lead = replace(lead, character=f"each of {_names(failed)}")
    spread = "mixed" if passed and failed else "all_passed" if passed else "all_failed"
    if passed and failed:
        verdict = "carried" if success else "dragged"
    else:
        verdict = "group_success" if success else "group_failure"
    told = " ".join(
        [
            _opening(pools, lead, "the group", "together"),
            pools.say(spread, passed=_names(passed), failed=_names(failed)),
            pools.say(verdict),
        ]
    )
    return Story(told, told, _consequence(rules, pools, lead, conditions=False))


def _opening(pools: Pools, attempt: Attempt, name: str, wordless_pool: str) -> str:
    if attempt.automatic:
        return pools.say("unable", name=name)
    if attempt.words and attempt.kind == "check":
        from rollfor.referee.narration_words import action_phrase

        if action := action_phrase(attempt):
            return pools.say("action", name=name, action=action)
    return pools.say(wordless_pool, name=name, quality=pools.quality)


def _outcome_pool(attempt: Attempt) -> str:
    if attempt.automatic:
        return "foregone"
    verdict = "success" if attempt.success else "failure"
    return f"{attempt.natural}_{verdict}" if attempt.natural else verdict


def _fitting(tone: str, success: bool) -> str:
    """The verdict outranks a house rule's tone that contradicts it. A partial may go either way."""
    if tone == "partial" or (tone in _PASSING_TONES) == success:
        return tone
    return "success" if success else "failure"


def _defies_the_die(attempt: Attempt) -> bool:
    """A natural 1 that passed or a natural 20 that failed: a flourish would contradict its telling."""
    return attempt.natural == ("low" if attempt.success else "high")


def _plainly(attempt: Attempt, success: bool) -> Attempt:
    return replace(attempt, success=success, tone="success" if success else "failure")


def _kind(opponent: Attempt) -> str:
    """A name without the number that tells copies apart: "Goblin 2" is a Goblin."""
    kind, _, number = opponent.character.rpartition(" ")
    return kind if kind and number.isdigit() else opponent.character


def _with_article(rules: Ruleset, opponent: Attempt) -> str:
    from rollfor.rules.monsters import monster_names

    name = opponent.character
    is_stock = not opponent.has_sheet and fold(name) in map(fold, monster_names(rules))
    return f"the {name.lower()}" if is_stock else name


def _opponents(rules: Ruleset, opponents: Sequence[Attempt]) -> str:
    """Each kind is named once: three goblins are "the goblin and 2 others"."""
    if len(opponents) == 1:
        return _with_article(rules, opponents[0])
    kinds = {_kind(opponent): opponent for opponent in opponents}
    names = [_with_article(rules, replace(it, character=kind)) for kind, it in kinds.items()]
    return _listed(names, unnamed=len(opponents) - len(names))


def _names(attempts: Sequence[Attempt]) -> str:
    return _listed([attempt.character for attempt in attempts])


def _listed(names: list[str], unnamed: int = 0) -> str:
    if len(names) > _MOST_NAMED:
        names, unnamed = names[: _MOST_NAMED - 1], unnamed + len(names) - _MOST_NAMED + 1
    if unnamed:
        names = [*names, "one other" if unnamed == 1 else f"{unnamed} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def _consequence(
    rules: Ruleset, pools: Pools, attempt: Attempt, conditions: bool = True
) -> Consequence | None:
    pool = _CONSEQUENCE_POOLS.get(attempt.tone)
    if pool is None:
        return None
    # A sheet can tie the effect to a skill, but not to an ability, a tool or initiative.
    holdable = "momentum" in rules.effects and attempt.topic in rules.skills
    if pool == "extra" and holdable and not pools.is_replaced(pool):
        skill = title(attempt.topic)
        text = pools.say("momentum", name=attempt.character, skill=skill)
        return Consequence(text, effect=f"Momentum ({skill})")

    def applies(line: Line) -> bool:
        fields = _fields(line)
        if "condition" in fields and not (conditions and rules.effect_named(fields["condition"])):
            return False
        return attempt.has_hp or "damage" not in fields

    fields = _fields(pools.draw(pool, applies))
    return Consequence(**{**fields, "text": fill(fields["text"], {"name": attempt.character})})


def _fields(line: Line) -> Mapping[str, str]:
    return {"text": line} if isinstance(line, str) else line
