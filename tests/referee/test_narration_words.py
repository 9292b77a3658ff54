import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollfor.referee.narration_words import action_phrase
from rollfor.referee.story import Attempt


def phrase(words):
    return action_phrase(Attempt("Kael", "stealth", "dexterity", "check", "success", True, None, words, True))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I sneak past the dozing guard", "sneak past the dozing guard"),
        ("Okay, I’m going to try to hide my dagger.", "hide their dagger"),
        ("Can I climb it?", "climb it"),
        ("I would like to quietly open the door", "quietly open the door"),
        ("I pretend I am the duke", "pretend they are the duke"),
        ("Do I know anything about trolls?", "recall what they know about trolls"),
        ("What do we remember about the siege", "recall what they know about the siege"),
        ("Do I recognise the crest?", "recognise the crest"),
        ("We all try to lift the gate", "lift the gate"),
        ("I successfully climb the wall", "climb the wall"),
        ("quietly open the door", "quietly open the door"),
        ("We creep in, keeping low", "creep in, keeping low"),
        ("I keep us on the road", "keep the party on the road"),
        ("I use Stealth to slip away", "slip away"),
        ("Kael pries the lid off", "pry the lid off"),
        ("Swimming across the moat", "swim across the moat"),
        ("hiding\nbehind  Zoë", "hide behind Zoë"),
        ("Follow Mira", "follow Mira"),
        ("I rally the troops", "rally the troops"),
    ],
)
def test_plain_statements_are_worked_in(words, expected):
    assert phrase(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        "Is anyone there?",
        "Would climbing the wall work?",
        "Do the tracks lead north",
        "Are tracks visible",
        "I think he's lying",
        "I tell the guard I am the duke",
        "I spot the assassin",
        "I threaten to tell",
        "Emily climbs the wall",
        "emily climbs the wall",
        "Thessaly put a boot through it",
        "Hand it over and nobody gets hurt",
        "I pull the lever and the door opens",
        "I climb up and Mira keeps watch",
        "I hid behind the barrels",
        "I don't open the door",
        "I try not to wake her",
        "I tell them I'm a noble",
        "I climb the wall and he follows",
        "Kael sneaks in and steals the key",
        "I spin around. Who threw that?",
        'I shout "run"',
        "I search the room is there a door",
        "I make a stealth check",
        "Drinking contest",
        "I SNEAK PAST",
        "I hide \x1b[2J",
        "I hide <b>here</b>",
        "I sneak " + "very " * 40 + "slowly",
        "I quietly",
        "I",
    ],
)
def test_anything_else_is_left_out(words):
    assert phrase(words) is None


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(st.sampled_from(["I", "my", "me", "hide", "and", ",", "to", "ing", "slowly", "am", "?", "é"]))
)
def test_no_first_person_survives(words):
    assert not {"I", "my", "me"} & set((phrase(" ".join(words)) or "").split())
