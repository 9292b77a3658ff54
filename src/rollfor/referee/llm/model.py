"""A language model as referee and narrator. It proposes and retells; it decides no result."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from rollfor.names import fold
from rollfor.referee.llm import ModelFailed, prompts
from rollfor.referee.llm.settings import Settings
from rollfor.referee.ruling import Kind, Mode, Ruling
from rollfor.referee.story import Attempt, Story
from rollfor.rules import Character, Ruleset

SURE = 75
"""Below this confidence, out of 100, the model's ruling becomes a question."""

_DICE_TALK = (
    r"(?i)\+ ?\d|\b(?:\d*d(?:4|6|8|10|12|20|100)\b|dc ?\d|(?:roll(?:s|ed)?|total of|natural) (?:an? )?\d)"
)
_VERDICTS = {"success": ("succeeds", "successfully"), "failure": ("fails",)}


class LanguageModel:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.model or f"the model at {settings.host}"

    def rule(
        self,
        words: str,
        rules: Ruleset,
        character: Character | None = None,
        scene: str | None = None,
        chosen: str | None = None,
    ) -> Ruling:
        """The model's ruling or, if it fails, the offline referee's with a note that says so."""
        from rollfor.referee.llm.client import ask
        from rollfor.referee.offline import make_ruling

        # First, so that words which the referee refuses are never sent.
        offline = make_ruling(words, rules, character, scene, chosen)
        backgrounds = list(character.backgrounds) if character and rules.backgrounds else []
        facts = prompts.ruling_facts(words, rules, backgrounds, scene, chosen)
        try:
            reply = ask(self.settings, prompts.RULE, facts, prompts.ruling_shape(rules, backgrounds))
        except ModelFailed as error:
            note = f"{error} The offline referee ruled instead."
            return msgspec.structs.replace(offline, notes=[*offline.notes, note])
        return self._ruling(reply, offline, rules, scene or "", chosen)

    def narrate(self, attempts: Sequence[Attempt], success: bool, offline: Story) -> str:
        """A retelling of `offline.narration`. It shows the degree, so it doesn't suit a hidden DC."""
        from rollfor.referee.llm.client import ask, failure

        outcome = "success" if success else "failure"
        facts = prompts.telling_facts(attempts, outcome, offline)
        try:
            telling = ask(self.settings, prompts.NARRATE, facts, prompts.Telling)
            if fault := _fault(telling, outcome, attempts):
                raise failure(self.settings, fault)
        except ModelFailed as error:
            raise ModelFailed(f"{error} The offline story stands.") from None
        return prompts.one_line(telling.narration)

    def _ruling(self, reply: Any, offline: Ruling, rules: Ruleset, scene: str, chosen: str | None) -> Ruling:
        ranked = [*([chosen] if chosen else []), *reply.candidates, *offline.candidates]
        candidates = list(dict.fromkeys(ranked))[:3]
        kind: Kind = "ruling" if chosen else "question" if reply.confidence < SURE else reply.kind
        question = prompts.one_line(reply.question or "") or "Which check is it?"
        advantage = _quoted(reply.advantage, f"{offline.words} {scene}")
        disadvantage = _quoted(reply.disadvantage, f"{offline.words} {scene}")
        dc, why = rules.ladder[reply.difficulty], prompts.one_line(reply.dc_reason)
        dc_reason = f"{reply.difficulty}: {why.rstrip('.')}"
        if re.search(r"(?i)\bdc ?\d", scene):  # The GM's own number, which the offline referee has read.
            dc, dc_reason = offline.dc, offline.dc_reason
        mode: Mode = "normal"
        if bool(advantage) != bool(disadvantage):
            mode = "advantage" if advantage else "disadvantage"
        skill = rules.skills.get(candidates[0])
        return Ruling(
            kind=kind,
            words=offline.words,
            candidates=candidates,
            dc=dc,
            dc_reason=dc_reason,
            background=reply.background,
            mode=mode,
            advantage=advantage,
            disadvantage=disadvantage,
            helpable=reply.helpable,
            significant=reply.significant and kind != "no-check",
            seconds=reply.seconds or (skill.seconds if skill else None),
            question=question if kind == "question" else None,
            reason=offline.reason if chosen else prompts.one_line(reply.reason),
            confidence=1.0 if chosen else reply.confidence / 100,
            referee=self.name,
        )


def _fault(telling: prompts.Telling, outcome: str, attempts: Sequence[Attempt]) -> str | None:
    """What makes a telling unfit to show, as far as a program can see."""
    told = f" {fold(telling.narration)} "
    names = {part for attempt in attempts for part in fold(attempt.character).split()} - {"the", "of"}
    opposite = "failure" if outcome == "success" else "success"
    # In a contest or a group, some pass while others fail.
    verbs = _VERDICTS[opposite] if len(attempts) == 1 else ()
    if telling.outcome != outcome or any(f" {name} {verb} " in told for name in names for verb in verbs):
        return f"told a {outcome} as a {opposite}"
    if re.search(_DICE_TALK, telling.narration):
        return "put dice of its own into the story"
    if " you " not in told and not any(name in told for name in names):
        return "told a story that names none of the characters"
    return None


def _quoted(claims: list[str], text: str) -> list[str]:
    """The claims that the text does make: a model may not invent a circumstance."""
    quotes = dict.fromkeys(prompts.one_line(claim).strip("\"'“”. ") for claim in claims)
    return [f'"{quote}"' for quote in quotes if fold(quote) and f" {fold(quote)} " in f" {fold(text)} "]
