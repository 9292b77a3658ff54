"""The one error that rollfor raises on purpose."""


class RollforError(ValueError):
    """Input was refused, with nothing rolled or written. The message names the cause and the mend."""
