"""Every stated chance equals a count over all the faces that the dice could show."""

import random
from fractions import Fraction

import pytest
from rules_party import SCORES, sailor, seat, sheet

import rollfor
from rollfor import Table
from rollfor.rules.outcome import throw

# Small dice, so that every face of a whole contest or group can be listed.
TINY_DICE = 'extends = "5e-2024"\ndice = { count = 1, sides = 3 }\n'
BEFORE = [
    *("Guidance (Stealth)", "Bless", "Bane", "Poisoned", "Exhaustion 3", "Foresight", "Glibness", "Rage"),
    *("Pass without Trace", "Reliable Talent", "Jack of All Trades", "Indomitable Might", "Halfling Luck"),
    *("Cutting Words (d4)", "Stone of Good Luck", "Restrained", "Aura of Protection (+2)"),
]
AFTER = [
    *("Bardic Inspiration (d8)", "Stroke of Luck", "Indomitable", "Dark One's Own Luck", "Luck Blade"),
    *(
        "Peerless Skill",
        "Diamond Soul",
        "Heroic Inspiration",
        "Countercharm",
        "Tactical Mind",
        "Boon of Fate",
    ),
]
ROLLS = ["stealth", "athletics", "deception", "dex save", "str save", "death save"]


class OutOfFacesError(Exception):
    pass


def every_throw(play, faces=()):
    """Each result of `play`, with its exact chance. Independent of the code that states chances."""
    left = list(faces)

    def source(sides):
        if not left:
            raise OutOfFacesError(sides)
        return left.pop(0)

    try:
        yield play(source), Fraction(1)
    except OutOfFacesError as error:
        (sides,) = error.args
        for face in range(1, sides + 1):
            for result, share in every_throw(play, (*faces, face)):
                yield result, share / sides


def share_of(play):
    return sum((share for passed, share in every_throw(play) if passed), Fraction(0))


def mixed(pick, name="Mira", most=4, more=()):
    effects = [*pick.sample(BEFORE, pick.randint(0, most)), *more]
    return sheet(name, level=9, attributes=SCORES, skills=["Stealth"], effects=effects)


def modes(pick):
    return {"advantage": pick.random() < 0.4, "disadvantage": pick.random() < 0.3}


class Dealer:
    """A table whose dice come from whichever source is in hand, and whose every trial is taken back."""

    def __init__(self, campaign):
        self.source = None
        self.table = Table(campaign.root, source=lambda sides: self.source(sides))

    def share(self, operation):
        def play(source):
            self.source = source
            result = operation(self.table)
            self.table.undo()
            return result.success

        return share_of(play)


@pytest.fixture
def dealer(bare):
    made = Dealer(bare)
    with made.table:
        yield made


@pytest.mark.parametrize("seed", range(24))
def test_a_check_and_each_of_its_degrees(bare, seed):
    pick = random.Random(seed)
    rules, data, what = pick.choice(["5e", "5e-2024"]), mixed(pick), pick.choice(ROLLS)
    options = {
        "dc": pick.randint(8, 24),
        "bonus": pick.choice([(), "2", "1d4/2", ["1d3/2", "1d3/2"]]),
    } | modes(pick)
    character = rollfor.load_character(data, rules)
    odds = seat(bare, data, rules=rules).odds("Mira", what, **options)
    plan = rollfor.check(character, what, **options).plan
    degrees = dict.fromkeys(plan.bands, 0)
    for band, share in every_throw(lambda source: throw(plan, source).band):
        degrees[band] += share
    assert odds.fraction == sum(share for band, share in degrees.items() if band.success)
    assert odds.degrees == {band.name: float(share) for band, share in degrees.items() if band.name}
    assert rollfor.check(character, what, **options).chance == odds.chance


@pytest.mark.parametrize("mode", ["advantage", "disadvantage", "no_background"])
@pytest.mark.parametrize("dc", [4, 7, 9, 12, 14, 15])
def test_a_whirlwind_check(mode, dc):
    pip = rollfor.load_character(sailor(), "whirlwind")
    asked = {"dc": dc, mode: True}
    counted = share_of(lambda source: rollfor.check(pip, "dexterity", source=source, **asked).success)
    assert rollfor.check(pip, "dexterity", **asked).chance == float(counted)


def spend_share(dealer, faces, roll, resource):
    def spend(table):
        deal, dealer.source = dealer.source, lambda sides, left=list(faces): left.pop(0)
        roll(table)
        dealer.source = deal
        try:
            return table.spend("Mira", resource)
        except OutOfFacesError:
            table.undo()
            raise

    return dealer.share(spend)


@pytest.mark.parametrize("seed", range(len(AFTER)))
def test_a_spend(bare, dealer, seed):
    pick = random.Random(seed)
    resource = AFTER[seed % len(AFTER)]
    what = "str save" if resource in ("Indomitable", "Diamond Soul", "Countercharm") else "athletics"
    seat(
        bare,
        mixed(pick, most=3, more=[resource]),
        house=TINY_DICE + 'naturals = "automatic"\n' * (seed % 3 == 0),
    )
    asked = modes(pick)
    for dc in range(5, 40):
        dealer.source = lambda sides: pick.randint(1, sides)
        first = dealer.table.check("Mira", what, dc=dc, **asked)
        dealer.table.undo()
        if not first.success:
            break
    (offer,) = first.entry.throws[0].offers
    roll = lambda table: table.check("Mira", what, dc=dc, **asked)  # noqa: E731
    assert offer.chance == float(spend_share(dealer, first.entry.throws[0].faces, roll, offer.resource))


@pytest.mark.parametrize(
    ("faces", "mode"), [([2, 3], {}), ([1, 2, 5], {"advantage": True}), ([6, 1, 4], {"disadvantage": True})]
)
def test_an_adventure_point(bare, dealer, faces, mode):
    table = seat(bare, sailor("Mira"), rules="whirlwind")
    (offer,) = table.check("Mira", "learning", dc=9, dice=faces, **mode).offers
    roll = lambda table: table.check("Mira", "learning", dc=9, **mode)  # noqa: E731
    assert offer.chance == float(spend_share(dealer, faces, roll, None))


def test_a_spend_in_a_contest(bare, dealer):
    table = seat(bare, sheet(effects=["Bardic Inspiration (d8)"]))
    roll = lambda table, **more: table.contest("Mira", "stealth", "Guard", "perception", count=2, **more)  # noqa: E731
    (offer,) = roll(table, dice=[8, 9, 11]).actor.offers
    assert offer.chance == float(spend_share(dealer, [8, 9, 11], roll, None)) == 3 / 8


def totals_of(plan):
    found = {}
    for outcome, share in every_throw(lambda source: throw(plan, source)):
        key = outcome.total, outcome.band.success
        found[key] = found.get(key, 0) + share
    return found


@pytest.mark.parametrize("seed", range(24))
def test_a_contest_against_one_or_many(bare, seed):
    pick = random.Random(seed)
    ties, names = (
        ("opponent", "actor", "nobody")[seed % 3],
        ["Bo", "Cy", "Di"][: 1 + seed % 2 * pick.randint(1, 2)],
    )
    house = f'extends = "{pick.choice(["5e", "5e-2024"])}"\ncontest.ties = "{ties}"'
    table = seat(bare, mixed(pick), *(mixed(pick, name, 2) for name in names), house=house)
    asked = {"also": names[1:], "their_adv": pick.random() < 0.3, "their_passive": seed % 5 == 0} | modes(
        pick
    )
    what = pick.choice(ROLLS[:3])
    stated = table.odds("Mira", what, "Bo", "stealth", **asked).fraction
    contest = table.contest("Mira", what, "Bo", "stealth", **asked)
    best = {-1000: Fraction(1)}
    for opponent in contest.opponents:
        grown = {}
        for (total, _), share in totals_of(opponent.plan).items():
            for so_far, earlier in best.items():
                grown[max(total, so_far)] = grown.get(max(total, so_far), 0) + share * earlier
        best = grown
    assert stated == sum(
        share * theirs
        for (total, _), share in totals_of(contest.actor.plan).items()
        for other, theirs in best.items()
        if total > other or (total == other and ties == "actor")
    )
    assert contest.chance == float(stated)


@pytest.mark.parametrize("ties", ["opponent", "actor", "nobody"])
def test_a_whole_contest_played_with_every_face(bare, dealer, ties):
    table = seat(bare, sheet(race="Halfling"), sheet("Bo"), house=f'{TINY_DICE}contest.ties = "{ties}"')
    played = dealer.share(lambda table: table.contest("Mira", "stealth", "Bo", "insight"))
    assert table.odds("Mira", "stealth", "Bo", "insight").fraction == played


@pytest.mark.parametrize("threshold", ['"one"', '"half"', '"majority"', '"all"', "0.6"])
def test_a_whole_group_played_with_every_face(bare, dealer, threshold):
    party = sheet(), sheet("Bo", skills=["Stealth"]), sheet("Cy", effects=["Stone of Good Luck"])
    table = seat(bare, *party, house=f"{TINY_DICE}group.threshold = {threshold}")
    assert table.odds([], "stealth", dc=4).fraction == dealer.share(
        lambda table: table.group("stealth", dc=4)
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_group(bare, seed):
    pick = random.Random(seed)
    party = [mixed(pick, f"P{number}", 3) for number in range(pick.randint(2, 6))]
    group = seat(bare, *party).group(pick.choice(ROLLS), dc=pick.randint(10, 20), **modes(pick))
    own = [sum(share for (_, passed), share in totals_of(it.plan).items() if passed) for it in group.members]
    counted = 0
    for who_passes in range(2 ** len(own)):
        share = Fraction(2 * who_passes.bit_count() >= len(own))
        for index, chance in enumerate(own):
            share *= chance if who_passes >> index & 1 else 1 - chance
        counted += share
    assert group.chance == float(counted)
    assert [member.chance for member in group.members] == [float(chance) for chance in own]


@pytest.mark.parametrize("resource", ["Heroic Inspiration", "Bardic Inspiration (d2)", "Stroke of Luck"])
def test_the_chance_of_passing_for_one_who_will_spend(bare, dealer, resource):
    table = seat(bare, sheet(race="Halfling", effects=[resource]), house=TINY_DICE)

    def with_spend(table):
        result = table.check("Mira", "arcana", dc=3, disadvantage=True)
        try:
            return result if result.success else table.spend("Mira")
        except OutOfFacesError:
            table.undo()
            raise

    stated = table.odds("Mira", "arcana", dc=3, disadvantage=True).sections["what_if"].rows[-1]
    assert stated.label.startswith("spending")
    assert stated.chance == dealer.share(with_spend)


def test_bonus_dice_past_the_limit_are_refused_before_the_roll(bare):
    table = seat(bare, sheet())
    with pytest.raises(rollfor.RollforError, match="too many totals"):
        table.check("Mira", "arcana", bonus=["20d100"] * 50)
    assert table.log().entries == []
