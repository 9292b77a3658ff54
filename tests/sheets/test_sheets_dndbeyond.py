import pytest
from sheet_examples import BARE, RANKS, SCORES, SHORT, TOTALS, import_one, total, totals, warned


def modifier(kind, subject, value=None, owner=1, **more):
    return {
        "type": kind,
        "subType": subject,
        "value": value,
        "componentId": owner,
        "isGranted": False,
        **more,
    }


def defined(number, name, **more):
    return {"definition": {"id": number, "name": name, **more}}


def beyond(*modifiers, items=(), item_modifiers=(), **more):
    features = [defined(1, "Training", requiredLevel=1), defined(2, "Reliable Talent", requiredLevel=11)]
    trained = [modifier("proficiency", skill) for skill in ("stealth", "perception", "sleight-of-hand")]
    return {
        "name": "Ilse",
        "username": "private-user",
        "baseHitPoints": 28,
        "removedHitPoints": 7,
        "stats": [{"id": n, "value": score} for n, score in enumerate(SCORES.values(), 1)],
        "classes": [defined(9, "Rogue") | {"level": 5, "isStartingClass": True, "classFeatures": features}],
        "inventory": list(items),
        "modifiers": {
            "class": [modifier("expertise", "stealth"), *trained, *modifiers],
            "item": list(item_modifiers),
        },
    } | more


@pytest.mark.parametrize("wrap", [lambda c: c, lambda c: {"data": c}, lambda c: {"ddb": {"character": c}}])
def test_beyond_export_in_any_wrapper(tmp_path, wrap):
    imported = import_one(tmp_path, wrap(beyond(conditions=[{"id": 4, "level": 2}, {"id": 11}])))
    assert (imported.format, imported.warnings) == ("dndbeyond", [])
    assert imported.sheet == {
        "name": "Ilse",
        "class": "Rogue",
        "classes": {"Rogue": 5},
        "level": 5,
        "hp": {"current": 31, "max": 38},
        "attributes": SHORT,
        "skills": RANKS,
        "conditions": ["Exhaustion 2", "Poisoned"],
    }


def test_a_ten_megabyte_export_is_read(tmp_path):
    spells = [defined(n, "Spell", description="word " * 200) for n in range(10_000)]
    assert totals(import_one(tmp_path, beyond(classSpells=spells))) == TOTALS


@pytest.mark.parametrize(
    ("export", "dexterity"),
    [
        (beyond(modifier("bonus", "dexterity-score", 6)), 20),
        (
            beyond(
                modifier("bonus", "dexterity-score", 6),
                modifier("bonus", "ability-score-maximum", 2, statId=2),
            ),
            22,
        ),
        (beyond(modifier("bonus", "dexterity-score", 8, restriction="Maximum of 23")), 23),
        (beyond(modifier("bonus", "dexterity-score", 6), bonusStats=[{"id": 2, "value": 1}]), 21),
        (beyond(modifier("set", "dexterity-score", 19, restriction="if not already higher")), 19),
        (beyond(modifier("set", "dexterity-score", 15)), 16),
        (beyond(modifier("set", "dexterity-score", 19), overrideStats=[{"id": 2, "value": 7}]), 7),
        (beyond(modifier("bonus", "dexterity-score", 2, owner=2)), 16),
    ],
)
def test_beyond_scores(tmp_path, export, dexterity):
    assert import_one(tmp_path, export).sheet["attributes"]["DEX"] == dexterity


def test_beyond_background_increases_replace_racial_ones(tmp_path):
    export = beyond(background=defined(3, "Sage", grantedFeats=[{"name": "Ability Scores", "featIds": [70]}]))
    export["modifiers"] |= {
        "race": [modifier("bonus", "strength-score", 2)],
        "feat": [modifier("bonus", "wisdom-score", 1, owner=70)],
    }
    assert import_one(tmp_path, export).sheet["attributes"] == SHORT | {"WIS": 14}


@pytest.mark.parametrize(
    ("equipped", "attuned", "added"), [(True, True, 1), (True, False, 0), (False, True, 0)]
)
@pytest.mark.parametrize("name", ["Stone of Good Luck (Luckstone)", "Home-made Charm"])
def test_beyond_items_count_once_and_only_in_use(tmp_path, name, equipped, attuned, added):
    item = defined(50, name, canAttune=True, canEquip=True) | {"equipped": equipped, "isAttuned": attuned}
    export = beyond(items=[item], item_modifiers=[modifier("bonus", "ability-checks", 1, owner=50)] * 2)
    imported = import_one(tmp_path, export)
    assert totals(imported) == {skill: value + added for skill, value in TOTALS.items()}
    assert (total(imported, "strength"), imported.warnings) == (-1 + added, [])


def test_beyond_item_that_raises_the_proficiency_bonus_counts_once(tmp_path):
    item = defined(50, "Ioun Stone of Mastery", canAttune=True) | {"equipped": True, "isAttuned": True}
    imported = import_one(
        tmp_path, beyond(items=[item], item_modifiers=[modifier("bonus", "proficiency-bonus", 1, 50)])
    )
    assert total(imported, "stealth") == 11
    assert "bonuses" not in imported.sheet


def test_beyond_half_proficiency_and_ability_bonuses(tmp_path):
    export = beyond(
        modifier("half-proficiency", "ability-checks"),
        modifier("half-proficiency-round-up", "strength-ability-checks"),
        modifier("bonus", "arcana", statId=2),
        modifier("bonus", "history", 5, restriction="about dragons"),
    )
    imported = import_one(tmp_path, export)
    half = {skill: value + (value == BARE[skill]) for skill, value in TOTALS.items()}
    assert totals(imported) == half | {"athletics": 1, "arcana": 5}
    assert warned(imported, "Training", "about dragons")


def test_beyond_manual_edits(tmp_path):
    edits = [
        (26, "5", 1),
        (26, "6", 4),
        (24, "7", 2),
        (25, "7", 1),
        (27, "17", 2),
        (23, "9", 12),
        (41, "5", 3),
    ]
    export = beyond(characterValues=[{"typeId": t, "valueId": i, "value": v} for t, i, v in edits])
    imported = import_one(tmp_path, export)
    assert totals(imported) == TOTALS | {
        "stealth": 3,
        "arcana": 7,
        "history": 4,
        "intimidation": 3,
        "nature": 12,
    }
    assert imported.sheet["saving_throws"] == ["WIS"]


@pytest.mark.parametrize(
    ("edit", "skill", "expected"),
    [((26, "2", 3), "athletics", 2), ((27, "17", 1), "intimidation", 1), ((27, "2", 6), "athletics", 0)],
)
def test_beyond_half_proficiency_follows_manual_edits_and_counts_once(tmp_path, edit, skill, expected):
    half = modifier("half-proficiency-round-up", "strength-ability-checks")
    export = beyond(
        half, half, characterValues=[dict(zip(("typeId", "valueId", "value"), edit, strict=True))]
    )
    assert total(import_one(tmp_path, export), skill) == expected


def test_beyond_second_class_gives_no_saves(tmp_path):
    export = beyond(
        modifier("proficiency", "dexterity-saving-throws", availableToMulticlass=False),
        modifier("proficiency", "strength-saving-throws", owner=30, availableToMulticlass=False),
    )
    second = {"level": 4, "isStartingClass": False, "classFeatures": [defined(30, "Proficiencies")]}
    export["classes"].append(defined(8, "Fighter") | second)
    imported = import_one(tmp_path, export)
    assert (imported.sheet["saving_throws"], total(imported, "stealth")) == (["DEX"], 11)


def test_an_invocation_that_shares_its_id_with_a_later_feature_counts(tmp_path):
    option = modifier("bonus", "deception", 2, owner=2, componentTypeId=258900837)
    export = beyond(option, options={"class": [defined(2, "Honeyed Words")]})
    assert import_one(tmp_path, export).sheet["bonuses"] == {"Deception": {"Honeyed Words": 2}}


def test_a_potions_modifiers_never_count(tmp_path):
    potion = defined(50, "Potion of Might", filterType="Potion") | {"equipped": True}
    export = beyond(items=[potion], item_modifiers=[modifier("set", "strength-score", 25, owner=50)])
    assert import_one(tmp_path, export).sheet["attributes"] == SHORT


def test_a_skill_that_was_never_chosen_is_named(tmp_path):
    imported = import_one(tmp_path, beyond(modifier("proficiency", "choose-a-rogue-skill")))
    assert totals(imported) == TOTALS
    assert warned(imported, "Training", "never chosen")
