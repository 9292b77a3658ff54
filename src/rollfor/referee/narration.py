"""The offline narrator: a result to two or three sentences, and a proposal for what follows."""

from collections.abc import Mapping, Sequence

import msgspec

from rollfor.referee.narration_house import check_tellings
from rollfor.referee.narration_pools import Line, Pools, fill
from rollfor.referee.narration_words import action_phrase
from rollfor.referee.story import Attempt, Consequence, Story, Turn
from rollfor.rules import Ruleset

__all__ = ["check_tellings", "guidance", "narrate_check", "narrate_contest", "narrate_group"]

_MOST_NAMED = 6
_CONSEQUENCE_POOLS = {"partial": "cost", "failure": "setback", "dramatic": "disaster"}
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
    return _NARROW_GUIDANCE if tone == "partial" and success else _GUIDANCE[tone]


def narrate_check(rules: Ruleset, attempt: Attempt, turn: Turn) -> Story:
    pools = Pools(rules.narration, attempt, turn)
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
    pools = Pools(rules.narration, actor, turn)
    name, everyone = actor.character, _names(opponents)
    opening = _opening(pools, actor, name, "attempt")
    if actor.natural:
        middle = pools.say(_outcome_pool(actor), name=name)
    else:
        quality = Pools(rules.narration, opponents[0], turn).quality
        middle = pools.say("opposed", name=name, other=everyone, quality=quality)

    winners = [] if success else [opponent for opponent in opponents if opponent.success]
    other = _names(winners) if winners else everyone
    verdict = pools.say("won" if success else "lost", name=name, other=other)
    neutral = f"{opening} {middle} {verdict}"
    if tie:  # A tie is a margin, so only the full telling mentions it.
        winner, loser = (name, other) if success else (other, name)
        verdict = pools.say("tied", winner=winner, loser=loser)
    return Story(f"{opening} {middle} {verdict}", neutral, _consequence(rules, pools, actor))


def narrate_group(rules: Ruleset, members: Sequence[Attempt], success: bool, turn: Turn) -> Story:
    passed = [member for member in members if member.success]
    failed = [member for member in members if not member.success]
    # The consequence names someone who stumbled. It is the group's, so it changes no one's sheet.
    lead = msgspec.structs.replace(_plainly((failed or passed)[0], success), has_hp=False)
    pools = Pools(rules.narration, lead, turn)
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
    action = action_phrase(attempt) if attempt.words and attempt.kind == "check" else None
    if action:
        return pools.say("action", name=name, action=action)
    return pools.say(wordless_pool, name=name, quality=pools.quality)


def _outcome_pool(attempt: Attempt) -> str:
    verdict = "success" if attempt.success else "failure"
    return f"{attempt.natural}_{verdict}" if attempt.natural else verdict


def _defies_the_die(attempt: Attempt) -> bool:
    """A natural 1 that passed or a natural 20 that failed: a flourish would contradict its telling."""
    return attempt.natural == ("low" if attempt.success else "high")


def _plainly(attempt: Attempt, success: bool) -> Attempt:
    return msgspec.structs.replace(attempt, success=success, tone="success" if success else "failure")


def _names(attempts: Sequence[Attempt]) -> str:
    names = [attempt.character for attempt in attempts]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def _consequence(
    rules: Ruleset, pools: Pools, attempt: Attempt, conditions: bool = True
) -> Consequence | None:
    if attempt.tone == "masterful" and "momentum" in rules.effects:
        topic = " ".join(word if word == "of" else word.capitalize() for word in attempt.topic.split())
        text = f"{attempt.character} gains advantage on the next {topic} check."
        return Consequence(text, effect=f"Momentum ({topic})")
    pool = "extra" if attempt.tone == "masterful" else _CONSEQUENCE_POOLS.get(attempt.tone)
    if pool is None:
        return None

    def applies(line: Line) -> bool:
        fields = _fields(line)
        if "condition" in fields and not (conditions and rules.effect_named(fields["condition"])):
            return False
        return attempt.has_hp or "damage" not in fields

    fields = _fields(pools.draw(pool, applies))
    return Consequence(**{**fields, "text": fill(fields["text"], {"name": attempt.character})})


def _fields(line: Line) -> Mapping[str, str]:
    return {"text": line} if isinstance(line, str) else line
