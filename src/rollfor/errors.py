"""The errors that rollfor raises on purpose."""


class RollforError(ValueError):
    """Input was refused, with nothing rolled or written. The message names the cause and the mend."""


class FacesError(RollforError):
    """Faces entered by hand don't fit the roll. The message tells a player nothing secret."""
