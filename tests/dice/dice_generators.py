"""Seeded random expressions for the tests that compare with d20 and with brute force."""

from rollfor.dice import parse
from rollfor.errors import RollforError

ALL_OPERATORS = ("k", "k", "p", "rr", "ro", "ra", "e", "mi", "ma")
ARITHMETIC = ("+", "+", "-", "*", "/", "//", "%", ">", "<=", "==")


def operation(generator, names, count, sides):
    name = generator.choice(names)
    kind = "" if name in ("mi", "ma") else generator.choice(["", "", "<", ">", "h", "h", "l"])
    return f"{name}{kind}{generator.randint(0, count + 1 if kind in ('h', 'l') else sides + 1)}"


def pool(generator, names=ALL_OPERATORS, most_dice=3, most_sides=4, most_operations=3):
    while True:
        count, sides = generator.randint(1, most_dice), generator.randint(2, most_sides)
        operations = [
            operation(generator, names, count, sides) for _ in range(generator.randint(0, most_operations))
        ]
        text = f"{count}d{sides}{''.join(operations)}"
        try:
            parse(text)
        except RollforError:  # an endless reroll or explosion
            continue
        return text


def expression(generator, make_pool, depth=2, arithmetic=ARITHMETIC):
    def part():
        return expression(generator, make_pool, depth - 1, arithmetic)

    shape = generator.randrange(8 if depth else 3)
    if shape == 0:
        return generator.choice(["1", "2", "3", "7", "0.5", "2.25"])
    if shape <= 2:
        return make_pool(generator) + generator.choice(["", "", "", " [fire]"])
    if shape <= 4:
        return f"{part()} {generator.choice(arithmetic)} {part()}"
    if shape == 5:
        return f"{generator.choice(['', '-', '+'])}({part()})"
    members = [part() for _ in range(generator.randint(1, 3))]
    keeps = "".join(operation(generator, "kp", len(members), 4) for _ in range(generator.randint(0, 2)))
    return f"({', '.join(members)}){keeps}"
