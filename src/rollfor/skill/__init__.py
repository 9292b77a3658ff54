"""The agent skill: written from a ruleset, and put where agents look for it."""
