import json

import pytest
import yaml
from sheet_examples import BARE, SHORT, TOTALS, import_one, total, totals, warned

from rollfor.errors import RollforError

FOUNDRY_SKILLS = "acr ani arc ath dec his ins itm inv med nat prc prf per rel slt ste sur"


def effect(*changes, name="Magic", **more):
    listed = [{"key": key, "mode": mode, "value": value} for key, mode, value in changes]
    return {"name": name, "changes": listed, "transfer": True, "disabled": False} | more


def gear(*effects, name="Charm", **system):
    return {
        "_id": "i1",
        "name": name,
        "type": "equipment",
        "system": {"equipped": True} | system,
        "effects": effects,
    }


def actor(*items, **more):
    ranks = {"ste": 2, "prc": 1, "slt": 1}
    system = {
        "abilities": {
            key.lower(): {"value": score, "proficient": key == "DEX"} for key, score in SHORT.items()
        },
        "skills": {key: {"value": ranks.get(key, 0), "total": 99} for key in FOUNDRY_SKILLS.split()},
        "details": {"level": 1},
        "attributes": {"hp": {"value": 20, "max": None}},
        "tools": {"thief": {"value": 2}},
    }
    gains = {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": "avg", "4": 3, "5": 7}}
    rogue = {
        "name": "Rogue",
        "type": "class",
        "system": {"levels": 5, "hitDice": "d8", "advancement": [gains]},
    }
    return {"name": "Ilse", "type": "character", "system": system, "items": [rogue, *items]} | more


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (actor(), "new.json"),
        ({"actor": actor()}, "wrapped.json"),
        (json.dumps(actor()).replace('"system"', '"data"'), "old.json"),
        (yaml.safe_dump(actor()), "pack.yml"),
    ],
)
def test_foundry_layouts(tmp_path, content, name):
    imported = import_one(tmp_path, content, name)
    assert (imported.format, imported.warnings, totals(imported)) == ("foundry", [], TOTALS)
    assert imported.sheet["hp"] == {"current": 20, "max": 38}
    assert (imported.sheet["tools"], imported.sheet["saving_throws"]) == (
        {"Thieves' Tools": "expertise"},
        ["DEX"],
    )


PLUS_TWO = effect(("system.abilities.dex.value", 2, "2"))
DRUNK = PLUS_TWO | {"transfer": False, "origin": "Actor.a1.Item.i1"}
CAPPED = effect(("system.abilities.dex.value", 5, "min(@abilities.dex.max, @abilities.dex.value + 3)"))


@pytest.mark.parametrize(
    ("export", "dexterity"),
    [
        (actor(gear(PLUS_TWO)), 18),
        (actor(gear(CAPPED)), 19),
        (actor(gear(CAPPED, CAPPED | {"name": "Again"})), 20),
        (actor(gear(CAPPED, CAPPED, effect(("system.abilities.dex.max", 2, "1")))), 21),
        (actor(gear(PLUS_TWO | {"transfer": False}, equipped=False) | {"type": "consumable"}), 16),
        (actor(gear(equipped=False) | {"type": "consumable"}, effects=[DRUNK]), 18),
        (actor(gear(PLUS_TWO, equipped=False, type={"value": "wand"}) | {"type": "consumable"}), 16),
        (actor(effects=[PLUS_TWO | {"transfer": False}]), 18),
        (actor(gear(PLUS_TWO, equipped=False)), 16),
        (actor(gear(PLUS_TWO, attunement="required", attuned=False)), 16),
        (actor(gear(PLUS_TWO, attunement=1)), 16),
        (actor(gear(PLUS_TWO, attunement=2)), 18),
        (actor(gear(PLUS_TWO | {"transfer": False})), 16),
        (actor(gear(PLUS_TWO | {"disabled": True})), 16),
        (actor(gear(PLUS_TWO), effects=[PLUS_TWO]), 18),
        (actor(gear(PLUS_TWO), effects=[PLUS_TWO | {"name": "Renamed", "origin": "Actor.a.Item.i1"}]), 18),
        (actor(gear(PLUS_TWO), effects=[PLUS_TWO | {"disabled": True}]), 16),
        (actor(gear(PLUS_TWO, equipped=False), effects=[PLUS_TWO]), 16),
        (actor(gear(effect(("system.abilities.dex.value", 3, "17")), PLUS_TWO)), 17),
        (actor(gear(effect(("data.abilities.dex.value", 4, 19)))), 19),
        (actor(gear(effect(("system.abilities.dex.value", 5, "@abilities.str.value + 1")))), 9),
    ],
)
def test_foundry_effects_in_force(tmp_path, export, dexterity):
    assert import_one(tmp_path, export).sheet["attributes"]["DEX"] == dexterity


def test_foundry_bonus_formulas_ranks_and_flags(tmp_path):
    export = actor(
        gear(
            effect(
                ("system.skills.arc.bonuses.check", 2, "+max(1, @abilities.dex.mod)"),
                ("system.skills.itm.ability", 5, "dex"),
                ("system.skills.med.value", 4, "1"),
                ("system.bonuses.abilities.check", 2, "1d4"),
                ("flags.dnd5e.jackOfAllTrades", 5, "true"),
            )
        )
    )
    export["system"]["bonuses"] = {"abilities": {"skill": "1"}}
    export["system"]["skills"]["cooking"] = {"value": 1}
    imported = import_one(tmp_path, export)
    raised = {skill: value + 1 + (value == BARE[skill]) for skill, value in TOTALS.items()}
    assert totals(imported) == raised | {"arcana": 6, "intimidation": 5, "medicine": 5}
    assert imported.sheet["features"] == ["Jack of All Trades"]
    assert warned(imported, "Charm", "1d4")
    assert warned(imported, "cooking")


@pytest.mark.parametrize(("edition", "athletics"), [("2014", 1), ("2024", -1)])
@pytest.mark.parametrize("rules", ["5e", "5e-2024"])
def test_foundry_remarkable_athlete_follows_the_class(tmp_path, rules, edition, athletics):
    export = actor(flags={"dnd5e": {"remarkableAthlete": True}})
    export["items"][0]["system"]["source"] = {"rules": edition}
    assert total(import_one(tmp_path, export, rules=rules), "athletics", rules) == athletics


def test_foundry_running_spell_becomes_an_effect_not_a_bonus(tmp_path):
    spell = effect(("system.skills.ste.bonuses.check", 2, "10"), name="Pass without Trace")
    sheet = import_one(tmp_path, actor(effects=[spell, effect(name="Poisoned", statuses=["poisoned"])])).sheet
    assert (sheet["effects"], sheet["conditions"], "bonuses" in sheet) == (
        ["Pass without Trace"],
        ["Poisoned"],
        False,
    )


@pytest.mark.parametrize("code", ["@abilities.dex.value < 19 ? 19 : 0", "__import__('os').getpid()"])
def test_foundry_code_in_a_score_is_refused_not_run(tmp_path, code):
    with pytest.raises(RollforError, match=r"Charm's change to abilities\.dex\.value"):
        import_one(tmp_path, actor(gear(effect(("system.abilities.dex.value", 5, code)))))


def test_foundry_actor_of_another_game_is_refused(tmp_path):
    with pytest.raises(RollforError, match="isn't a dnd5e"):
        import_one(tmp_path, actor(_stats={"systemId": "pf2e"}))


@pytest.mark.parametrize(("mode", "is_special"), [(0, False), ("0", False), (1, True)])
def test_a_roll_mode_is_named_and_never_added(tmp_path, mode, is_special):
    export = actor()
    export["system"]["skills"]["ste"]["roll"] = {"mode": mode}
    imported = import_one(tmp_path, export)
    assert (totals(imported), warned(imported, "Stealth", "special way")) == (TOTALS, is_special)


@pytest.mark.parametrize(
    ("mode", "value", "stealth"), [(4, "3", 12), (4, "1", 11), (3, "1", 10), (5, "0", 9)]
)
def test_effects_raise_lower_and_replace_a_bonus(tmp_path, mode, value, stealth):
    export = actor(gear(effect(("system.skills.ste.bonuses.check", mode, value))))
    export["system"]["skills"]["ste"]["bonuses"] = {"check": "2"}
    assert total(import_one(tmp_path, export), "stealth") == stealth


def test_skills_left_at_their_defaults_still_get_half_proficiency(tmp_path):
    export = actor(gear(effect(("system.rolls.ability.skill.proficiency", 4, "0.5"))))
    export["system"]["skills"] = {"ste": {"value": 2}}
    assert totals(import_one(tmp_path, export)) == {s: n + 1 for s, n in BARE.items()} | {"stealth": 9}


def test_custom_skills_from_other_editions_are_only_named(tmp_path):
    export = actor()
    export["system"]["skills"] |= {name: {"value": 1} for name in ("appraise", "streetwise", "society")}
    imported = import_one(tmp_path, export)
    assert totals(imported) == TOTALS
    assert warned(imported, "streetwise")


def test_prc_is_perception_and_per_is_persuasion(tmp_path):
    export = actor()
    export["system"]["skills"] |= {"per": {"value": 2}, "prc": {"value": 0.5}}
    assert totals(import_one(tmp_path, export)) == TOTALS | {"persuasion": 6, "perception": 2}
