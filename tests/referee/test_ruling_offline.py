"""The offline referee's choice of check, through the shipped model."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollfor.errors import RollforError
from rollfor.referee.offline import MOST_CHARACTERS, make_ruling
from rollfor.rules import load_ruleset, read_character

D20, WHIRLWIND = load_ruleset("5e"), load_ruleset("whirlwind")


def house_rules(tmp_path, text):
    path = tmp_path / "house.toml"
    path.write_text(text, encoding="utf-8")
    return load_ruleset(path)


def wren(*backgrounds):
    sheet = {"name": "Wren", "attributes": dict.fromkeys(WHIRLWIND.abilities, 1), "proficiency_bonus": 2}
    return read_character(sheet | {"backgrounds": list(backgrounds)}, WHIRLWIND)


@pytest.mark.parametrize(
    ("words", "in_d20", "in_whirlwind"),
    [
        ("I sneak past the dozing guard", "stealth", "dexterity"),
        ("I climb the rigging", "athletics", "fitness"),
        ("I climb the slick wall", "athletics", "fitness"),
        ("I steal a loaf of bread", "sleight of hand", "dexterity"),
        ("I don't threaten him, I try to persuade him", "persuasion", "charisma"),
        ("I pick the lock", "sleight of hand", "dexterity"),
        ("I shoulder the door open", "athletics", "fitness"),
        ("I persuade the merchant to cut me a deal", "persuasion", "charisma"),
        ("I LISTEN AT THE DOOR!!", "perception", "awareness"),
        ("I recall who founded this city", "history", "learning"),
        ("I’m going to tell if he’s lying", "insight", "awareness"),
    ],
)
def test_everyday_actions_roll_without_asking(words, in_d20, in_whirlwind):
    for rules, expected in ((D20, in_d20), (WHIRLWIND, in_whirlwind)):
        ruling = make_ruling(words, rules)
        assert (ruling.kind, ruling.candidates[0], ruling.words) == ("ruling", expected, words)


def test_a_raw_ability_serves_when_no_skill_fits():
    assert make_ruling("I hold my breath as long as I can", D20).candidates[0] == "constitution"


@pytest.mark.parametrize("rules", [D20, WHIRLWIND])
def test_trivial_actions_need_no_check_and_vague_ones_get_a_question(rules):
    assert make_ruling("I order an ale", rules).kind == "no-check"
    vague = make_ruling("I deal with the guard", rules)
    assert (vague.kind, len(vague.candidates), vague.dc) == ("question", 3, rules.default_dc)
    assert "achieve" in vague.question


@pytest.mark.parametrize("words", ["wkjeh qpzm vvv", "je grimpe au mur du château", "城壁を登る", "7"])
def test_what_it_cannot_read_is_asked_about(words):
    assert make_ruling(words, D20).kind == "question"


def test_an_attack_is_named_in_d20_and_is_a_check_in_whirlwind():
    d20 = make_ruling("I strike the orc with my sword", D20)
    assert d20.kind == "no-check"
    assert "attack roll" in d20.reason
    whirlwind = make_ruling("I strike the orc with my sword", WHIRLWIND)
    assert (whirlwind.kind, whirlwind.candidates[0]) == ("ruling", "fitness")
    assert make_ruling("I shoot the orc with my bow", WHIRLWIND).candidates[0] == "dexterity"


def test_resisting_is_a_save_in_d20_and_a_question_in_whirlwind():
    words = "I fight against the mind-controlling spell"
    assert "saving throw" in make_ruling(words, D20).reason
    assert make_ruling(words, WHIRLWIND).kind == "question"


@pytest.mark.parametrize(
    ("words", "rules", "fitting", "named"),
    [
        ("I use Stealth to convince him", D20, "persuasion", "stealth"),
        ("Can I roll Arcana to climb the wall?", D20, "athletics", "arcana"),
        ("I make a Medicine check to pick the lock", D20, "sleight of hand", "medicine"),
        ("I climb the cliff using Learning", WHIRLWIND, "fitness", "learning"),
        ("I convince him (Stealth)", D20, "persuasion", "stealth"),
        ("I rely on my insight to lift the gate", D20, "athletics", "insight"),
        ("With my Medicine proficiency I lie to the king", D20, "deception", "medicine"),
        ("I use Stealth to convince him", WHIRLWIND, "charisma", "dexterity"),
    ],
)
def test_a_named_skill_that_does_not_fit_is_questioned(words, rules, fitting, named):
    ruling = make_ruling(words, rules)
    assert (ruling.kind, ruling.candidates[:2]) == ("question", [fitting, named])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I use Stealth to slip past the guard", "stealth"),
        ("Can I make a Perception check?", "perception"),
        ("Insight check on him", "insight"),
        ("I use my charisma to talk her into helping", "persuasion"),
        ("I use Intimidation to convince him", "intimidation"),
        ("I don't use Stealth, I just persuade him", "persuasion"),
    ],
)
def test_a_named_skill_that_fits_stands(words, expected):
    ruling = make_ruling(words, D20)
    assert (ruling.kind, ruling.candidates[0]) == ("ruling", expected)


def test_the_gms_choice_settles_the_skill_and_the_rest_is_still_ruled():
    ruling = make_ruling("I deal with the hostile guard", D20, chosen="intimidation")
    assert (ruling.kind, ruling.candidates[0], ruling.dc) == ("ruling", "intimidation", 20)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I climb the rigging", "Sailor"),
        ("I lift the key from the jailer's belt", "Grew up picking pockets"),
        ("I stitch up her wounded leg", "Retired battlefield surgeon"),
        ("I sing a love song to the queen", None),
    ],
)
def test_the_relevant_background_is_proposed(words, expected):
    character = wren("Sailor", "Grew up picking pockets", "Retired battlefield surgeon")
    assert make_ruling(words, WHIRLWIND, character).background == expected


def test_a_custom_skill_is_found_through_its_examples(tmp_path):
    rules = house_rules(
        tmp_path,
        'extends = "5e"\n[skills.sailing]\nability = "wisdom"\ntakes = "10m"\n'
        'examples = ["I steer the ship in a storm", "I trim the sails", "I bring the boat into harbour"]',
    )
    ruling = make_ruling("I steer our boat between the reefs", rules)
    assert (ruling.kind, ruling.candidates[0], ruling.seconds) == ("ruling", "sailing", 600)
    assert make_ruling("I sneak past the guard", rules).candidates[0] == "stealth"


@pytest.mark.parametrize("words", ["I steal a loaf of bread", "I eat the stew", "I sneak past the cook"])
def test_a_custom_skill_is_not_rolled_for_its_subject_matter_alone(tmp_path, words):
    rules = house_rules(
        tmp_path,
        'extends = "5e"\n[skills.cooking]\nability = "wisdom"\nexamples = ["I cook a stew", "I bake bread"]',
    )
    ruling = make_ruling(words, rules)
    assert (ruling.kind, ruling.candidates[0]) != ("ruling", "cooking")


def test_two_checks_in_one_breath_are_asked_about():
    ruling = make_ruling("I climb the wall and then bluff the guard", D20)
    assert (ruling.kind, set(ruling.candidates[:2])) == ("question", {"athletics", "deception"})


def test_a_long_passage_is_ruled_on_its_point():
    words = (
        "It has been a long night. I finish my ale, nod to the barkeep and step out into the cold. "
        "I climb the manor wall. All the while I think of my sister, and of her wedding in this very street, "
        "when the music went on until dawn."
    )
    ruling = make_ruling(words, D20)
    assert (ruling.candidates[0], ruling.words) == ("athletics", words)
    assert ruling.notes == ['The ruling is on "I climb the manor wall."']


def test_another_games_abilities_are_found_through_their_examples(tmp_path):
    rules = house_rules(
        tmp_path,
        """
        name = "three"
        dice = { count = 3, sides = 6 }
        ladder = { easy = 8, medium = 11, hard = 14 }
        degrees = { success = { margin = 0 }, failure = {} }
        abilities.brawn.examples = ["lift a boulder", "break down a door"]
        abilities.wits.examples = ["recall a legend", "spot an ambush"]
        abilities.heart.examples = ["persuade a guard", "sing for a crowd"]
        """,
    )
    actions = {
        "I swim the river": "brawn",
        "I listen for footsteps": "wits",
        "I haggle for the horse": "heart",
    }
    assert {words: make_ruling(words, rules).candidates[0] for words in actions} == actions


@pytest.mark.parametrize("words", ["", " \n", "?!", "🎲"])
def test_no_words_are_refused(words):
    with pytest.raises(RollforError, match="no words"):
        make_ruling(words, D20)


def test_text_up_to_the_limit_is_read_and_more_is_refused():
    longest = ("I sneak past the guard. " * 100)[:MOST_CHARACTERS]
    assert make_ruling(longest, D20, scene=longest).candidates[0] == "stealth"
    with pytest.raises(RollforError, match="2,000"):
        make_ruling("I hide", D20, scene=longest + "!")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=60), st.text(max_size=60), st.sampled_from([D20, WHIRLWIND]))
def test_any_text_gives_a_whole_ruling(words, scene, rules):
    ruling = make_ruling(f"I {words}", rules, scene=scene)
    assert len(set(ruling.candidates)) == 3
    assert set(ruling.candidates) <= {*rules.skills, *rules.abilities}
    assert (ruling.question is not None) == (ruling.kind == "question")
    assert 0 <= ruling.confidence <= 1


def test_the_ruling_type_loads_no_model():
    script = "import sys, rollfor.referee.ruling; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
