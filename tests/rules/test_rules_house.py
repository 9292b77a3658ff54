"""House rules: each setting, each kind of mistake, and a game of one's own."""

import re
from pathlib import Path

import pytest
from rules_party import SCORES, sailor, saved, seat, seconds_passed, sheet

from rollfor import RollforError, load_ruleset
from rollfor.rules import effects, ruleset

PAGE = (Path(__file__).parents[2] / "docs/house-rules.md").read_text("utf-8")


def house(bare, text, *sheets, base="5e"):
    return seat(bare, *(sheets or [sheet()]), house=f'extends = "{base}"\n{text}')


def test_a_new_skill_with_its_own_time(bare):
    table = house(
        bare,
        'skills.sailing = { ability = "wisdom", takes = "2h" }',
        sheet(attributes=SCORES, skills=["Sailing"]),
    )
    assert table.check("Mira", "sail", dice="5").total == 9
    assert seconds_passed(bare) == 7200


def test_a_new_ability_tool_and_named_roll(bare):
    text = """abilities.sanity = { short = "SAN", takes = "1m" }
        tools.astrolabe = "intelligence"
        rolls.horror = { kind = "save", ability = "sanity", dc = 13 }"""
    table = house(bare, text, sheet(attributes=SCORES | {"SAN": 6}, tools=["Astrolabe"]))
    horror = table.check("Mira", "horror", dice="15")
    assert (horror.total, horror.dc, table.check("Mira", "astrolabe", dice="5").total) == (13, 13, 7)
    table.check("Mira", "san")
    assert seconds_passed(bare) == 72


def test_the_ladder_the_default_and_the_time(bare):
    table = house(
        bare, 'default_difficulty = "tricky"\ntakes = "1m"\nladder = { tricky = 12, very-hard = 23 }'
    )
    assert [table.check("Mira", "nature", dc=dc).dc for dc in (None, "very hard", "easy")] == [12, 23, 10]
    assert seconds_passed(bare) == 180


def test_a_partial_can_succeed_and_degrees_can_move_or_go(bare):
    table = house(bare, 'drop = ["degrees.masterful"]\ndegrees.partial = { margin = -2, success = true }')
    results = [table.check("Mira", "nature", dc=10, significant=True, dice=[face]) for face in (7, 8, 20)]
    assert [(it.degree, it.success, it.xp) for it in results] == [
        ("failure", False, 0),
        ("partial", True, 10),
        ("exceptional", True, 10),
    ]


def test_xp_on_failure_for_every_check_and_between_rungs(bare):
    text = "xp = { significant_only = false, failure = { medium = 5 }, success = { 18 = 40 } }"
    table = house(bare, text, sheet(effects=["Bardic Inspiration (d6)"]))
    assert table.check("Mira", "nature", dc=18, dice="17").xp == saved(bare)["xp"] == 5
    assert table.spend("Mira", dice="1").xp == saved(bare)["xp"] == 40


def test_naturals_as_automatic_results(bare):
    table = house(bare, 'naturals = "automatic"')
    high, low = table.check("Mira", "nature", dc=30, dice="20"), table.check("Mira", "nature", dc=1, dice="1")
    assert [(it.success, it.degree, it.chance) for it in (high, low)] == [
        (True, "success", 0.05),
        (False, "failure", 0.95),
    ]


@pytest.mark.parametrize(("ties", "winner"), [("opponent", "Bo"), ("actor", "Mira"), ("nobody", None)])
def test_ties(bare, ties, winner):
    table = house(bare, f'contest.ties = "{ties}"', sheet(), sheet("Bo"))
    assert table.contest("Mira", "stealth", "Bo", "insight", dice="9,9").winner == winner


@pytest.mark.parametrize(
    ("threshold", "needed"), [('"one"', 1), ('"majority"', 3), ('"all"', 4), ("0.75", 3), ("0.3", 2)]
)
def test_the_group_threshold(bare, threshold, needed):
    table = house(bare, f"group.threshold = {threshold}", *(sheet(name) for name in ("Al", "Bo", "Cy", "Di")))
    verdicts = [table.group("nature", dice=[20] * n + [1] * (4 - n)).success for n in (needed - 1, needed)]
    assert verdicts == [False, True]


def test_a_group_can_pay_each_by_their_own_roll(bare):
    table = house(bare, 'group.pays = "each by their own roll"', sheet(), sheet("Bo"))
    table.group("nature", significant=True, dice="2,15")
    assert (saved(bare)["xp"], saved(bare, "bo")["xp"], table.verify().ok) == (0, 25, True)


def test_contest_xp_passive_scores_help_tools_proficiency_and_rests(bare):
    text = """contest.xp_base = 15
        passive = { base = 8, advantage = 4 }
        help.needs = "proficiency"
        tool_with_skill = "advantage"
        proficiency_by_level = { 0 = 3 }
        rests.short = "10m" """
    table = house(bare, text, sheet(skills=["Insight"], tools=["Lute"]), sheet("Bo"))
    table.rest("short")
    assert seconds_passed(bare) == 600
    assert table.contest("Mira", "stealth", "Bo", "insight", significant=True, dice="9,2").xp == 25
    assert table.check("Mira", "passive insight", advantage=True).total == 15
    assert table.check("Mira", "insight", help_from="Bo").mode == "normal"
    assert table.check("Mira", "insight", tool="lute").mode == "advantage"


def test_consequences_can_be_applied_at_once_unless_a_player_has_a_choice(bare):
    text = """consequences = "applied"
        narration.athletics.disaster = [{ text = "{name} falls.", damage = "3" }]"""
    table = house(bare, text, sheet(), sheet("Bo", effects=["Bardic Inspiration (d12)"]))
    assert not table.check("Mira", "athletics", dice="14").entry.applied
    assert not table.check("Mira", "athletics", secret=True, dice="2").entry.applied
    assert not table.check("Bo", "athletics", dc=14, dice="2").entry.applied
    table.spend("Bo", dice="1")
    table.check("Mira", "athletics", dice="2")
    assert (saved(bare)["hp"]["current"], saved(bare, "bo")["hp"]["current"]) == (17, 17)
    table.undo()
    assert saved(bare)["hp"]["current"] == 20


def test_whirlwind_can_gain_contests_groups_xp_and_naturals(bare):
    text = 'naturals = "automatic"\ncontest = {}\ngroup = {}\nxp.success.medium = 2'
    table = house(bare, text, sailor(), sailor("Una"), base="whirlwind")
    assert table.contest("Pip", "dexterity", "Una", "awareness", dice="3,3,4,3").winner == "Pip"
    assert table.group("fitness", dc=20, significant=True, dice="6,6,5,5").xp == 2


def test_a_built_in_effect_can_be_changed_or_dropped_under_any_spelling(bare):
    text = """drop = ["effects.Poisoned", "effects.hunter's mark.situation"]
        effects.Frightened.situation = "if its source is in sight"
        effects.hunters-mark.bonus = 2
        effects.bardic_inspiration.after = false"""
    mira = sheet(conditions=["Poisoned", "Frightened"], effects=["Hunter's Mark", "Bardic Inspiration (d8)"])
    result = house(bare, text, mira).check("Mira", "survival", dice="3,9,8")
    assert (result.total, len(result.reminders), len(result.warnings)) == (19, 1, 1)


def test_a_house_resource_with_a_pool_or_a_field(bare):
    text = """[effects."Second Chance"]
        after = true
        reroll = "any"
        uses = "Proficiency"
        pool = "Luck Points"
        [effects.grit]
        field = "grit"
        after = true
        bonus = 3"""
    table = house(bare, text, sheet(features=["Second Chance"], grit=2))
    table.check("Mira", "nature", dice="2")
    table.spend("Mira", "second-chance", dice="12")
    assert table.spend("Mira", "grit").success
    assert table.sheet("Mira").resources == {"Grit": 1, "Second Chance": 1}


def test_a_file_as_people_type_it_means_the_same(bare):
    lines = ['Extends = "5E"', '[Effects."Sea Legs"]', 'Skills = ["Sleight of Hand"]', 'Bonus = "+2"']
    (bare.root / "typed.toml").write_bytes("\r\n".join([*lines, 'Used-Up = "true"']).encode("utf-8-sig"))
    effect = load_ruleset(bare.root / "typed.toml").effects["sea legs"]
    assert (effect.skills, effect.bonus, effect.used_up) == (("sleight of hand",), 2, True)


@pytest.mark.parametrize(
    ("text", "key", "valid"),
    [
        ('natural = "told"', "natural", "naturals"),
        ('naturals = "crit"', "naturals", '"automatic", "ignored", "told"'),
        ('contest.ties = "defender"', "contest.ties", '"opponent"'),
        ("group.threshold = 50", "group.threshold", "up to 1"),
        ('skills.sailing = "wisdom"', "skills.sailing", "a table"),
        ("skills.sailing = {}", "skills.sailing.ability", "missing"),
        ('skills.sailing.ability = "wits"', "skills.sailing.ability", "wisdom"),
        ('skills.dex.ability = "wisdom"', "abilities.dexterity.short", "skills.dex"),
        ('ladder.hard = "high"', "ladder.hard", "a whole number"),
        ('default_difficulty = "normal"', "default_difficulty", "medium"),
        ("usual_dc = [5]", "usual_dc", "two numbers"),
        ("xp.success.epic = 5", "xp.success.epic", "nearly impossible"),
        ("xp.failure.easy = -5", "xp.failure.easy", "from 0"),
        ("degrees.great = { margin = 5 }", "degrees", "a margin of its own"),
        ("degrees.failure.success = true", "degrees", "worst"),
        ('takes = "a while"', "takes", "30s"),
        ("dice = { count = 9, sides = 20 }", "dice", "50,000"),
        ('modifier = "score"', "monsters", "halved"),
        ('drop = ["effects.poisond"]', "drop", "poisoned"),
        ('effects.x.mode = "adv"', "effects.x.mode", '"advantage"'),
        ('effects.x.skills = ["stelth"]', "effects.x.skills", "stealth"),
        ('effects.x.skills = "stealth"', "effects.x.skills", "a list"),
        ('effects.x.bonus = "1d4"', "effects.x.bonus", "bonus_dice"),
        ("effects.x.bonus = 99999", "effects.x.bonus", "up to 1000"),
        ('effects.x.bonus_dice = "1d6e6"', "effects.x.bonus_dice", "plain dice"),
        ('effects.x.also = [{ unless = ["rag"] }]', "effects.x.also.unless", "rage"),
        ('effects.x = { after = true, mode = "advantage" }', "effects.x.mode", "reroll"),
        ('effects.x.reroll = "any"', "effects.x.reroll", "after = true"),
        ('effects.x.long_rest_grants = "luck"', "effects.x.long_rest_grants", "inspiration"),
        ('effects.x.field = "name"', "effects.x.field", "luck_points"),
        ("effects.x.lent = true", "effects.x.lent", "bonus_dice"),
        ("effects.x.opposing = true", "effects.x.opposing", "disadvantage"),
        ("effects.x = {}\neffects.X = {}", "effects.x", "twice"),
        ("ladder = [", "is not valid TOML", ""),
    ],
)
def test_a_mistake_is_reported_with_the_file_the_key_and_what_is_valid(bare, text, key, valid):
    table = house(bare, text)
    with pytest.raises(RollforError) as refusal:
        table.check("Mira", "nature")
    assert re.match(rf"house\.toml:? {re.escape(key)}:", str(refusal.value))
    assert valid in str(refusal.value)


def test_a_file_can_extend_another_and_the_mistaken_one_is_named(bare):
    (bare.root / "base.toml").write_text('extends = "5e-2024"\nladder.hard = 18')
    table = house(bare, "ladder.easy = 9", base="base.toml")
    assert [table.check("Mira", "nature", dc=dc).dc for dc in ("easy", "hard")] == [9, 18]
    for text, message in [
        ('extends = "5e"\nnaturals = 20', r"^base\.toml: naturals"),
        ('extends = "house.toml"', "circle"),
        ('extends = "../other.toml"', "outside"),
        ('extends = "6e"', "5e-2024"),
        ("#" * 2_000_001, "2 MB"),
    ]:
        (bare.root / "base.toml").write_text(text)
        with pytest.raises(RollforError, match=message):
            table.check("Mira", "nature")


def test_an_entry_reads_and_verifies_the_same_after_the_rules_change(bare):
    table = seat(bare, sheet())
    before = table.check("Mira", "nature", dc=25, dice="20").text
    house(bare, 'naturals = "automatic"\nladder.hard = 25')
    assert (table.entry(1).text, table.verify().ok) == (before, True)
    assert "decide the verdict" in bare.run("rules").stdout


def test_the_manuals_third_game_needs_no_code(bare):
    text = re.search(r'title="embers.toml"\n(.*?)```', PAGE, re.DOTALL)[1]
    rook = {"name": "Rook", "attributes": {"Nerve": 1, "Wits": 0, "Heart": -1}, "luck": 1}
    table = seat(bare, rook, house=text)
    results = [table.check("Rook", "nerve", dice=faces) for faces in ("4,5", "4,4", "3,3", "1,4")]
    assert [(it.degree, it.success, it.xp) for it in results] == [
        ("strong hit", True, 0),
        ("weak hit", True, 0),
        ("weak hit", True, 0),
        ("miss", False, 1),
    ]
    assert table.spend("Rook", dice="2").degree == "weak hit"
    assert table.odds("Rook", "wits").degrees == {"strong hit": 6 / 36, "weak hit": 15 / 36, "miss": 15 / 36}


def test_the_manual_names_every_key():
    forms = [it for it in vars(ruleset).values() if isinstance(it, type) and issubclass(it, ruleset.Section)]
    keys = {key for form in (*forms, ruleset.Ruleset, effects.Effect) for key in form.__struct_fields__}
    assert {key for key in keys if not re.search(rf"[`.]{key}[`.]", PAGE)} == set()
