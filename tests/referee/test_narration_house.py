import pytest

from rollfor.errors import RollforError
from rollfor.referee.narration import narrate_check
from rollfor.referee.narration_house import check_tellings
from rollfor.referee.story import Attempt, Consequence
from rollfor.rules import load_ruleset

HOUSE = """
extends = "5e"
skills.sailing = { ability = "wisdom" }

[narration.Sleight_of_Hand]
success = ["One.", "Two, says {name}."]

[narration.athletics]
disaster = [{ text = "{name} meets the mud.", damage = "2d4+1", condition = "Prone", takes = "1m" }]

[narration.dexterity]
success = ["Deft."]

[narration.save]
success = ["Spared."]

[narration.sailing]
failure = ["Becalmed."]
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE, encoding="utf-8")
    rules = load_ruleset(tmp_path / "house.toml")
    check_tellings(rules.narration, rules)
    return rules


def tell(rules, topic, tone, words=None, turn=0, has_hp=True):
    attempt = Attempt("Kael", topic, "wisdom", "check", tone, tone == "success", None, words, has_hp)
    return narrate_check(rules, attempt, lambda pool: turn)


def test_house_lines_replace_the_pool_and_rotate_alone(rules):
    told = [tell(rules, "sleight of hand", "success", turn=turn).narration for turn in range(4)]
    assert [story.partition(". ")[2] for story in told] == ["One.", "Two, says Kael."] * 2


def test_house_lines_outrank_those_of_an_action(rules):
    assert tell(rules, "dexterity", "success", "I sneak in").narration.endswith(" Deft.")
    proposal = tell(rules, "athletics", "dramatic", "I climb up").consequence
    assert proposal == Consequence("Kael meets the mud.", "2d4+1", "Prone", None, "1m")


def test_a_house_skill_has_its_own_lines_and_its_ability_for_the_rest(rules):
    assert tell(rules, "sailing", "failure").narration.endswith(" Becalmed.")
    assert tell(rules, "sailing", "success") == tell(rules, "wisdom", "success")


def test_lines_for_saves_cover_every_save(rules):
    save = Attempt("Kael", "dexterity", "dexterity", "save", "success", True, None, None, True)
    assert narrate_check(rules, save, lambda pool: 0).narration.endswith(" Spared.")


def test_house_damage_is_not_proposed_without_hit_points(rules):
    assert tell(rules, "athletics", "dramatic", has_hp=False).consequence.damage is None


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "narration must be a table"),
        ({"stelth": {}}, "narration.stelth: .*Did you mean stealth"),
        ({"juggling": {}}, "narration.juggling: .*Valid: "),
        ({"stealth": ["A."]}, "narration.stealth must be a table of pools. Valid: attempt"),
        ({"stealth": {"sucess": ["A."]}}, "narration.stealth.sucess: .*Did you mean success"),
        ({"stealth": {"success": "A."}}, "success must be a list"),
        ({"stealth": {"success": []}}, "success must be a list"),
        ({"stealth": {"success": [3]}}, "must be a sentence"),
        ({"stealth": {"success": [{"text": "A."}]}}, "must be a sentence"),
        ({"stealth": {"success": ["A" * 501]}}, "500 characters"),
        ({"stealth": {"success": ["{other} sees."]}}, "unknown placeholder {other}. Valid here: {name}"),
        ({"stealth": {"success": ["{name.__class__}"]}}, "stray brace"),
        ({"stealth": {"cost": [{"damage": "1d6"}]}}, "needs a text"),
        ({"stealth": {"cost": [{"text": "A.", "dmg": "1d6"}]}}, "Valid: text, damage"),
        ({"stealth": {"cost": [{"text": "A.", "damage": 3}]}}, "damage must be text"),
        ({"stealth": {"cost": [{"text": "A.", "damage": "lots"}]}}, 'damage must be like "1d6"'),
        ({"stealth": {"cost": [{"text": "A.", "takes": "ages"}]}}, "cost: takes: .*not a length of time"),
        ({"stealth": {"cost": [{"text": "A.", "condition": "Pron"}]}}, "Did you mean prone"),
    ],
)
def test_a_mistake_is_named(data, message):
    with pytest.raises(RollforError, match=message):
        check_tellings(data, load_ruleset("5e"))


def test_without_a_ruleset_only_a_near_miss_is_an_unknown_topic():
    check_tellings({"juggling": {"success": ["A."]}})
    with pytest.raises(RollforError, match="Did you mean stealth"):
        check_tellings({"stelth": {}})
