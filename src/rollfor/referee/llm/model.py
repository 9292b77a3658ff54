"""A language model as referee and narrator. It proposes and retells; it decides no result."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from rollfor.names import fold
from rollfor.referee.llm import ModelFailed, prompts
from rollfor.referee.llm.settings import Settings
from rollfor.referee.ruling import Mode, Ruling
from rollfor.referee.story import Attempt, Story
from rollfor.rules import Character, Ruleset

SURE = 75
"""Below this confidence, out of 100, the model's ruling becomes a question."""

_DICE_TALK = r"(?i)\b(?:\d*d(?:4|6|8|10|12|20|100)\b|dc ?\d|(?:roll(?:s|ed)?|total of|natural) (?:an? )?\d)"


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
        return self._ruling(reply, offline, rules, scene, chosen)

    def narrate(self, attempts: Sequence[Attempt], success: bool, offline: Story) -> str:
        """A retelling of `offline.narration`. It shows the degree, so it doesn't suit a hidden DC."""
        from rollfor.referee.llm.client import ask, failure

        outcome = "success" if success else "failure"
        facts = prompts.telling_facts(attempts, outcome, offline)
        telling = ask(self.settings, prompts.NARRATE, facts, prompts.Telling)
        narration = prompts.one_line(telling.narration)
        if telling.outcome != outcome:
            raise failure(self.settings, f"told a {outcome} as a {telling.outcome}")
        if re.search(_DICE_TALK, narration):
            raise failure(self.settings, "put dice of its own into the story")
        names = {part for attempt in attempts for part in fold(attempt.character).split()} - {"the", "of"}
        if not any(part in fold(narration) for part in names):
            raise failure(self.settings, "told a story that names none of the characters")
        return narration

    def _ruling(
        self, reply: Any, offline: Ruling, rules: Ruleset, scene: str | None, chosen: str | None
    ) -> Ruling:
        ranked = [*([chosen] if chosen else []), *reply.candidates, *offline.candidates]
        candidates = list(dict.fromkeys(ranked))[:3]
        kind = "ruling" if chosen else "question" if reply.confidence < SURE else reply.kind
        question = prompts.one_line(reply.question or "") or "Which check is it?"
        stated = [offline.words, scene or ""]
        advantage, disadvantage = _quoted(reply.advantage, stated), _quoted(reply.disadvantage, stated)
        mode: Mode = "normal"
        if bool(advantage) != bool(disadvantage):
            mode = "advantage" if advantage else "disadvantage"
        skill = rules.skills.get(candidates[0])
        return Ruling(
            kind=kind,
            words=offline.words,
            candidates=candidates,
            dc=rules.ladder[reply.difficulty],
            dc_reason=f"{reply.difficulty.capitalize()}: {prompts.one_line(reply.dc_reason)}",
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


def _quoted(claims: list[str], stated: list[str]) -> list[str]:
    """The claims that someone at the table did make: a model may not invent a circumstance."""
    quotes = (prompts.one_line(claim).strip("\"'“”. ") for claim in claims)
    said = [f" {fold(text)} " for text in stated]
    return [f'"{it}"' for it in dict.fromkeys(quotes) if fold(it) and any(f" {fold(it)} " in t for t in said)]
