"""Rulesets, characters, plans, outcomes and their odds. The dice source is always passed in."""

from rollfor.rules.character import Character
from rollfor.rules.loading import load_ruleset
from rollfor.rules.outcome import Outcome
from rollfor.rules.plan import Plan
from rollfor.rules.planning import standing_total
from rollfor.rules.ruleset import Ruleset
from rollfor.rules.sheet import read_character

__all__ = ["Character", "Outcome", "Plan", "Ruleset", "load_ruleset", "read_character", "standing_total"]
