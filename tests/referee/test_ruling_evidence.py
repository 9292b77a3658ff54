"""The DC, the circumstances and the time that the offline referee draws from words and scene."""

import pytest

from rollfor.referee.offline import make_ruling
from rollfor.referee.words import encode, split_words
from rollfor.rules import load_ruleset

D20, WHIRLWIND = load_ruleset("5e"), load_ruleset("whirlwind")


@pytest.mark.parametrize(
    ("words", "in_d20", "in_whirlwind", "quote"),
    [
        ("I climb the wall", 15, 11, "nothing said"),
        ("I sneak past the Dozing guard", 10, 8, '"Dozing"'),
        ("I climb the slippery wall", 20, 14, '"slippery"'),
        ("I climb the extremely slippery wall", 25, 17, '"extremely slippery"'),
        ("I climb the wall, which is not slippery", 15, 11, '"not slippery"'),
        ("I climb the wall. It doesn’t look at all steep or slippery", 15, 11, "doesn’t look at all steep"),
        ("I sneak by without waking the sleeping guard", 10, 8, '"sleeping"'),
    ],
)
def test_the_dc_moves_only_on_evidence_and_quotes_it(words, in_d20, in_whirlwind, quote):
    ruling = make_ruling(words, D20)
    assert (ruling.dc, make_ruling(words, WHIRLWIND).dc) == (in_d20, in_whirlwind)
    assert quote in ruling.dc_reason


def test_a_phrase_counts_according_to_the_action():
    assert make_ruling("I sneak across the yard in the dark", D20).dc < 15
    assert make_ruling("I look for the archer in the dark", D20).dc > 15


def test_piled_adjectives_stay_on_the_ladder():
    words = "I climb the impossible, sheer, icy, greased, crumbling, overhanging cliff in a hurricane"
    assert make_ruling(words, D20).dc == 30


@pytest.mark.parametrize(
    ("words", "scene", "dc"),
    [
        ("I climb the easy wall", "The wall is sheer.", 20),
        ("I climb the slippery wall", "The wall isn't slippery.", 15),
        ("I climb the slippery wall", "It is market day.", 20),
        ("I climb the wall", "The guards are asleep.", 15),
        ("I sneak past the dozing guard", "He is alert.", 20),
        ("I sneak past the dozing guard", "This one is DC 18.", 18),
        ("I sneak past the dozing guard", "The guard is awake.", 15),
        ("I climb the slippery wall", "It is windy.", 21),
        ("I climb the easy wall", "very hard", 25),
        ("I climb the slippery wall", "This is an easy climb.", 10),
        ("I climb the easy wall", "Medium difficulty", 15),
        ("I climb the wall", "Not DC 10: difficulty 12", 12),
    ],
)
def test_the_scene_outranks_the_words_where_it_bears_on_the_action(words, scene, dc):
    assert make_ruling(words, D20, scene=scene).dc == dc


@pytest.mark.parametrize(
    ("words", "scene", "reason"),
    [
        ("I sneak past the dozing guard", None, 'easy, because of "dozing"'),
        ("I climb the slippery ladder", None, 'medium, with "slippery" offset by "ladder"'),
        ("I climb the wall", "It is sheer.", 'hard, because of "sheer" in the scene'),
    ],
)
def test_the_reason_reads_as_a_sentence(words, scene, reason):
    assert make_ruling(words, D20, scene=scene).dc_reason == reason


@pytest.mark.parametrize(
    "words",
    [
        "I skillfully climb the wall",
        "I expertly sneak past the guard",
        "I climb the wall, DC 5",
        "I sneak past the guard who is pretending to be asleep",
    ],
)
def test_boasts_and_a_players_own_dc_move_nothing(words):
    assert make_ruling(words, D20).dc == 15


def test_a_hard_scene_puts_a_routine_action_in_doubt():
    assert make_ruling("I walk down the street", D20).kind == "no-check"
    assert make_ruling("I walk down the street", D20, scene="A hurricane is blowing.").kind == "question"
    assert make_ruling("I open the door", D20, scene="It is locked.").kind == "question"


@pytest.mark.parametrize("scene", ["He has no crowbar.", "The crowbar is useless here."])
def test_the_scene_can_take_an_advantage_away(scene):
    assert make_ruling("I force the door with a crowbar", D20, scene=scene).mode == "normal"


def test_help_in_the_words_counts_only_where_any_helper_would():
    words = "I lift the gate with Mira's help"
    assert make_ruling(words, D20).advantage == ['"with Mira\'s help"']
    assert make_ruling("I pick the lock with Mira's help", D20).mode == "normal"
    needs_a_qualified_helper = make_ruling(words, WHIRLWIND)
    assert needs_a_qualified_helper.mode == "normal"
    assert "--help-from" in needs_a_qualified_helper.notes[0]


@pytest.mark.parametrize(
    ("words", "mode", "advantage", "disadvantage"),
    [
        ("I force the door with a crowbar", "advantage", ['"crowbar"'], []),
        ("I force the door without a crowbar", "normal", [], []),
        ("I climb the wall while drunk", "disadvantage", [], ['"while drunk"']),
        ("I force the door with a crowbar while drunk", "normal", ['"crowbar"'], ['"while drunk"']),
        ("I pickpocket the drunk sailor", "normal", [], []),
    ],
)
def test_circumstances_are_quoted_and_cancel(words, mode, advantage, disadvantage):
    ruling = make_ruling(words, D20)
    assert (ruling.mode, ruling.advantage, ruling.disadvantage) == (mode, advantage, disadvantage)


@pytest.mark.parametrize(
    ("words", "helpable"),
    [("I pick the lock", False), ("I get out of the way of the trap", False), ("I lift the gate", True)],
)
def test_some_actions_cannot_be_helped(words, helpable):
    assert make_ruling(words, WHIRLWIND).helpable is helpable


def test_stakes_make_a_check_significant():
    assert make_ruling("I swim out to save the drowning child", D20).significant
    assert not make_ruling("I vault the fence", D20).significant


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("I track the orcs", 3600),
        ("I spend two hours researching the cult", 7200),
        ("I search the desk for half an hour", 1800),
        ("I take a second to look around", None),
        ("I jump the gap", None),
        ("I keep watch for 1.5 hours", 5400),
        ("I search the library all night", 28800),
        ("I interrogate him for an hour", 3600),
        ("I persuade him to wait for three days", None),
        ("I tell if he has been here for two hours", None),
        ("I quickly search the desk", None),
    ],
)
def test_time_comes_from_the_words_or_the_activity(words, seconds):
    assert make_ruling(words, D20).seconds == seconds


def test_the_scene_outranks_the_players_time():
    assert make_ruling("I search for an hour", D20, scene="It takes ten minutes.").seconds == 600


def test_word_pieces_follow_bert_and_a_long_text_keeps_its_end():
    pieces = ["[UNK]", "[CLS]", "[SEP]", "can", "'", "t", "cafe", "##s", "rig", "##g", "##ging", "!"]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    words = split_words("Can’t Cafés zzz rigging!")
    ids, owners = encode(words, vocabulary, 20)
    assert " ".join(pieces[index] for index in ids) == "[CLS] can ' t cafe ##s [UNK] rig ##ging ! [SEP]"
    assert owners == [-1, 0, 0, 0, 1, 1, 2, 3, 3, 4, -1]
    assert encode(words, vocabulary, 5)[0] == [1, 8, 10, 11, 2]
