"""Words to a ruling, and an outcome to a story. Imports nothing, so that a named check loads no model."""
