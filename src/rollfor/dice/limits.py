"""How much a dice expression may ask for. docs/dice.md states each figure."""

MAX_LENGTH = 1_000
MAX_NESTING = 20
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_DIGITS = 12
MAX_PRODUCT = 10**15

# Dice thrown or looked at again by operators, on average; judged before the first die is thrown.
MAX_EXPECTED_THROWS = 50_000
# Far above any honest run of luck: this stops a source that is stuck on one face.
MAX_THROWS = 1_000_000

MAX_TOTALS = 100_000
# Python refuses to print an integer of more than 4,300 digits.
MAX_FRACTION_DIGITS = 4_000
MAX_TABLE_DIGITS = 30_000_000
# A step is about one simple Python operation.
MAX_STEPS = 100_000_000
# An explosion is followed until a die's chance of going further is at most one in this many.
EXPLOSION_RARITY = 10**9
