import itertools
import re
from collections import defaultdict

import pytest
from msgspec.structs import replace

from rollfor.referee.narration import guidance, narrate_check, narrate_contest, narrate_group
from rollfor.referee.narration_house import POOLS, check_tellings
from rollfor.referee.narration_pools import ROTATION, built_in, built_in_topics
from rollfor.referee.story import Attempt
from rollfor.rules import load_ruleset, read_character

D20, WHIRLWIND = load_ruleset("5e"), load_ruleset("whirlwind")
PASSES, FAILS = ["masterful", "exceptional", "success"], ["partial", "failure", "dramatic"]
TOPICS = [*D20.skills, *D20.abilities, *WHIRLWIND.abilities, "thieves' tools", "smith's tools", "piloting"]
SENTENCE_END = re.compile(r"(?<=[.?!]) ")


def rotation():
    counters = defaultdict(itertools.count)
    return lambda pool: next(counters[pool])


def attempt(topic="stealth", tone="success", name="Kael", **changes):
    plain = Attempt(name, topic, "dexterity", "check", tone, tone in PASSES, None, None, True)
    return replace(plain, **changes)


def ten(one, rules=D20):
    turn = rotation()
    return [narrate_check(rules, one, turn) for _ in range(10)]


def first(one, rules=D20):
    return narrate_check(rules, one, rotation())


def assert_fresh_and_whole(stories):
    told = [SENTENCE_END.split(story.narration) for story in stories]
    assert all(len(sentences) in (2, 3) for sentences in told)
    sentences = [sentence for story in told for sentence in story]
    assert len(set(sentences)) == len(sentences)
    assert all(sentence[0].isupper() and "{" not in sentence for sentence in sentences)


def every_pool():
    """(topic, pool, lines) for all built-in text, that of actions included."""
    for topic in built_in_topics():
        tables = [built_in(topic), *built_in(topic).get("actions", {}).values()]
        for pool, lines in itertools.chain.from_iterable(table.items() for table in tables):
            if pool not in ("like", "quality", "cues", "actions", "told_as", "tools"):
                yield topic, pool, [lines] if isinstance(lines, str) else lines


def test_built_in_text_would_pass_as_house_rules():
    for topic, pool, lines in every_pool():
        check_tellings({topic: {pool: lines}}, D20)
    assert {pool for _, pool, _ in every_pool()} == set(POOLS)


def test_built_in_lines_are_distinct_single_sentences_with_no_gender():
    texts = [line if isinstance(line, str) else line["text"] for *_, lines in every_pool() for line in lines]
    assert [
        text for text in texts if re.search(r"\b(he|she|him|his|hers?|himself|herself)\b", text, re.I)
    ] == []
    assert [text for text in texts if SENTENCE_END.search(text) or text[-1] not in ".?"] == []
    assert sorted(text for text in set(texts) if texts.count(text) > 1) == []


def test_general_pools_can_always_fill_a_rotation():
    for pool in POOLS:
        lines = (built_in("general") | built_in("general sides"))[pool]
        assert isinstance(lines, str) or len(lines) >= ROTATION
        assert not any(isinstance(line, dict) and {"damage", "condition"} & set(line) for line in lines)


def test_every_skill_and_ability_and_every_link_has_a_file():
    linked = {built_in(topic).get("like") or "general" for topic in built_in_topics()}
    linked |= {other for topic in built_in_topics() for other in built_in(topic).get("told_as", {})}
    assert {*D20.skills, *D20.abilities, *WHIRLWIND.abilities, *linked} <= set(built_in_topics())


@pytest.mark.parametrize("topic", TOPICS)
def test_ten_like_results_repeat_nothing_however_many_came_before(topic):
    for tone, natural, words in itertools.product(
        PASSES + FAILS, [None, "high", "low"], [None, "I climb up"]
    ):
        turn = rotation()
        one = attempt(topic, tone, natural=natural, words=words)
        stories = [narrate_check(D20, one, turn) for _ in range(17)]
        for run in (stories[:10], stories[7:]):
            assert_fresh_and_whole(run)
            if tone in FAILS:
                assert len({story.consequence.text for story in run}) == 10


def test_different_actions_of_one_skill_share_no_line():
    turn = rotation()
    actions = ["I climb up", "I swim over", None] * 9
    stories = [narrate_check(D20, attempt("athletics", words=words), turn) for words in actions]
    for start in range(len(stories) - 9):
        assert_fresh_and_whole(stories[start : start + 10])


@pytest.mark.parametrize("tone", ["success", "failure"])
@pytest.mark.parametrize(
    ("topic", "kind"),
    [(name, "save") for name in [*D20.abilities, "death save", "concentration", "sanity"]]
    + [(name, "passive") for name in ["perception", "insight", "investigation", "stealth"]]
    + [("initiative", "check")],
)
def test_saves_and_passives_are_told(topic, kind, tone):
    stories = ten(attempt(topic, tone, kind=kind))
    assert_fresh_and_whole(stories)
    proposals = {story.consequence and story.consequence.text for story in stories}
    assert len(proposals) == 1
    assert (proposals == {None}) == (tone == "success")


@pytest.mark.parametrize("tones", [PASSES, FAILS])
@pytest.mark.parametrize("natural", [None, "high", "low"])
def test_a_run_of_neutral_tellings_is_the_same_whatever_the_degrees(tones, natural):
    def told(run):
        turn = rotation()
        attempts = [attempt("athletics", tone, natural=natural, words="I climb up") for tone in run * 4]
        return tuple(narrate_check(D20, one, turn).neutral for one in attempts)

    assert len({told(run) for run in itertools.product(tones, repeat=3)}) == 1


def test_each_degree_and_natural_reads_differently():
    assert len({first(attempt(tone=tone)).narration for tone in PASSES + FAILS}) == 6
    cases = itertools.product(["success", "failure"], [None, "high", "low"])
    assert len({first(attempt(tone=tone, natural=natural)).neutral for tone, natural in cases}) == 6


def test_a_natural_one_that_passes_gets_no_flourish():
    story = first(attempt(tone="masterful", natural="low"))
    assert story.narration == story.neutral


def test_a_partial_that_a_house_rule_passes_is_told_as_a_pass_with_a_cost():
    story = first(attempt(tone="partial", success=True))
    assert story.neutral == first(attempt()).neutral
    assert story.narration.startswith(story.neutral)
    assert story.consequence.text.startswith("Kael stays unseen, but")


@pytest.mark.parametrize("topic", ["sleight of hand", "strength", "thieves' tools", "initiative"])
def test_momentum_is_for_that_check_only(topic):
    effect = first(attempt(topic, "masterful")).consequence.effect
    sheet = {"name": "Kael", "attributes": dict.fromkeys(D20.abilities, 10), "effects": [effect]}
    held = read_character(sheet, D20).held if effect else []
    expected = [("momentum", topic)] if topic == "sleight of hand" else []
    assert [(it.name, it.choice) for it in held] == expected


def test_proposals_use_only_what_the_ruleset_and_sheet_have():
    proposals = [
        story.consequence
        for topic, tone in itertools.product(TOPICS, ["masterful", *FAILS])
        for story in ten(attempt(topic, tone, has_hp=False), WHIRLWIND)
    ]
    assert all(proposal.text for proposal in proposals)
    assert {(it.damage, it.condition, it.effect) for it in proposals} == {(None, None, None)}


def test_a_fall_suits_climbing_only():
    def falls(words):
        stories = ten(attempt("athletics", "dramatic", words=words))
        return [story.consequence for story in stories if "falls" in story.consequence.text]

    assert (falls("Climbing the cliff")[0].damage, falls("I scale the wall")[0].condition) == ("1d6", "Prone")
    assert falls("I swim the moat") == falls(None) == falls("I jump in and swim") == []


@pytest.mark.parametrize(
    ("topic", "words", "told_as", "action"),
    [
        ("fitness", "I throw the grappling hook", "throwing", None),
        ("fitness", "I swing my sword", "weapon", None),
        ("fitness", "I hold the door while the others climb", "athletics", None),
        ("fitness", "I hold on to the climbing rope", "athletics", None),
        ("dexterity", "I hide behind the crates", "stealth", "hide"),
        ("dexterity", "I hide my dagger", "sleight of hand", None),
        ("dexterity", "I work at the rusty lock", "thieves tools", None),
        ("charisma", "I calm the horses", "animal handling", None),
        ("learning", "I resist the spell", "save", None),
        ("learning", "I name the spell", "arcana", None),
        ("awareness", "I search the desk", "investigation", "search"),
    ],
)
def test_the_words_pick_the_kind_of_deed(topic, words, told_as, action):
    pools = built_in(told_as)["actions"][action] if action else built_in(told_as)
    assert first(attempt(topic, words=words), WHIRLWIND).narration.endswith(pools["success"][0])


def test_a_broad_attribute_borrows_the_lines_of_the_action():
    sneaking = {"tone": "failure", "words": "I sneak past the guard", "has_hp": False}
    assert first(attempt("dexterity", **sneaking), WHIRLWIND) == first(attempt(**sneaking), WHIRLWIND)


@pytest.mark.parametrize(
    ("topic", "ability", "told_as"),
    [("sailing", "wisdom", "wisdom"), ("hex", "luck", "general"), ("lute", "charisma", "performance")],
)
def test_a_topic_with_no_file_falls_back(topic, ability, told_as):
    story = first(attempt(topic, ability=ability))
    assert story.narration.endswith(built_in(told_as)["success"][0])


@pytest.mark.parametrize("topic", ["perception", "insight", "investigation", "awareness"])
def test_a_failed_search_does_not_say_that_something_was_missed(topic):
    told = " ".join(story.narration for tone in FAILS for story in ten(attempt(topic, tone)))
    assert not re.search(r"\b(miss(es|ed)?|overlook\w*|hidden|unnoticed|lying|ambush|trap)\b", told)


def test_names_stay_text():
    story = first(attempt(name=r"{action} \1 %s", words="I hide"))
    assert story.narration.startswith(r"{action} \1 %s sets out to hide.")


@pytest.mark.parametrize(("success", "tie"), list(itertools.product([True, False], repeat=2)))
def test_a_contest_tells_both_sides(success, tie):
    turn, warden = rotation(), attempt("perception", name="Warden", success=not success)
    stories = [narrate_contest(D20, attempt(), [warden], success, tie, turn) for _ in range(10)]
    assert_fresh_and_whole(stories)
    for story in stories:
        assert "Kael" in story.narration and "Warden" in story.narration and "watchfulness" in story.narration
        assert (story.consequence is None) == success
    assert (
        stories[0].neutral == narrate_contest(D20, attempt(), [warden], success, False, rotation()).narration
    )


def test_a_lost_contest_names_those_who_won():
    others = [attempt("perception", "failure", "Cook"), attempt("perception", "success", "Warden")]
    story = narrate_contest(D20, attempt(tone="failure"), others, False, False, rotation())
    assert story.narration.endswith("of Cook and Warden. Kael does not escape the notice of Warden.")


@pytest.mark.parametrize("words", [None, "I sneak past the goblins"])
@pytest.mark.parametrize("natural", [None, "high"])
@pytest.mark.parametrize("winners", [[0], [1], [0, 0, 0], [0, 1, 0], [1, 0, 1], [1, 1, 1]])
def test_no_contest_says_a_name_three_times(words, natural, winners):
    names = [f"Goblin {n}" for n in (1, 2, 3)] if len(winners) > 1 else ["Goblin"]
    goblins = [
        attempt("perception", name=name, success=bool(won), has_sheet=False)
        for name, won in zip(names, winners, strict=True)
    ]
    actor, turn = attempt(words=words, natural=natural), rotation()
    for _ in range(10):
        story = narrate_contest(D20, actor, goblins, not any(winners), False, turn)
        for told in (story.narration.lower(), story.neutral.lower()):
            assert 0 < told.count("goblin") < 3 and told.count("kael") < 3


def test_only_a_stock_monster_takes_an_article():
    def told(name, has_sheet):
        other = attempt("perception", "failure", name, has_sheet=has_sheet)
        return narrate_contest(D20, attempt(), [other], True, False, rotation()).narration

    assert told("Raven", False).endswith("notice of the raven.")
    assert told("Raven", True).endswith("notice of Raven.")
    assert told("Old Tom", False).endswith("notice of Old Tom.")


@pytest.mark.parametrize("kind", ["save", "passive"])
@pytest.mark.parametrize("passing", range(4))
def test_a_group_that_chose_nothing_is_not_told_as_trying(kind, passing):
    names, turn = ["Ada", "Bram", "Cleo"], rotation()
    members = [attempt("wisdom", name=names[n], kind=kind, success=n < passing) for n in range(3)]
    stories = [narrate_group(D20, members, passing >= 2, turn) for _ in range(10)]
    assert_fresh_and_whole(stories)
    assert not re.search(r"\b(task|plan|attempt|good work)\b", " ".join(story.narration for story in stories))
    assert passing >= 2 or all(name in stories[0].consequence.text for name in names[passing:])


def test_a_tie_that_goes_to_nobody_names_no_winner():
    rules = replace(D20, contest=replace(D20.contest, ties="nobody"))
    story = narrate_contest(rules, attempt(), [attempt(name="Warden")], False, True, rotation())
    assert story.narration.endswith("and nobody wins.")


@pytest.mark.parametrize("passing", range(5))
def test_a_group_tells_who_carried_and_who_stumbled(passing):
    names, turn = ["Ada", "Bram", "Cleo", "Dov"], rotation()
    members = [attempt("athletics", "success" if n < passing else "dramatic", names[n]) for n in range(4)]
    stories = [narrate_group(D20, members, passing >= 2, turn) for _ in range(10)]
    assert_fresh_and_whole(stories)
    for story in stories:
        assert all(name in story.narration for name in names)
        assert (story.consequence is None) == (passing >= 2)
        assert passing >= 2 or (story.consequence.damage, story.consequence.condition) == (None, None)
    if passing == 1:
        assert "It comes readily to Ada, and not at all to Bram, Cleo and Dov." in stories[0].narration


def test_a_crowd_is_not_listed_in_full():
    story = narrate_group(D20, [attempt(name=f"Guard {n}") for n in range(40)], True, rotation())
    assert "Guard 4 and 35 others" in story.narration


def test_guidance_differs_for_each_degree():
    lines = {guidance(tone, tone in PASSES) for tone in PASSES + FAILS} | {guidance("partial", True)}
    assert len(lines) == 7
