import io
import json

import pytest
import yaml
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from sheet_examples import BARE, RANKS, SCORES, SHORT, TOTALS, import_one, total, totals, warned

from rollfor.errors import RollforError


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


def test_beyond_second_class_gives_no_saves(tmp_path):
    export = beyond(
        modifier("proficiency", "dexterity-saving-throws", availableToMulticlass=False),
        modifier("proficiency", "strength-saving-throws", owner=30, availableToMulticlass=False),
    )
    second = {"level": 4, "isStartingClass": False, "classFeatures": [defined(30, "Proficiencies")]}
    export["classes"].append(defined(8, "Fighter") | second)
    imported = import_one(tmp_path, export)
    assert (imported.sheet["saving_throws"], total(imported, "stealth")) == (["DEX"], 11)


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


@pytest.mark.parametrize(
    ("export", "dexterity"),
    [
        (actor(gear(PLUS_TWO)), 18),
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


def form(fields):
    """A PDF whose fields are reachable only through the page's widgets."""
    writer = PdfWriter()
    page = writer.add_blank_page(100, 100)
    page[NameObject("/Annots")] = ArrayObject(
        DictionaryObject(
            {
                NameObject("/Subtype"): NameObject("/Widget"),
                NameObject("/T"): TextStringObject(name),
                NameObject("/V"): NameObject(value) if value.startswith("/") else TextStringObject(value),
            }
        )
        for name, value in fields.items()
    )
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def boxes(score="{key}", modifier="{key}mod ", sign="+"):
    filled = {score.format(key=key): str(value) for key, value in SHORT.items()}
    return filled | {modifier.format(key=key): f"{(value - 10) // 2:{sign}}" for key, value in SHORT.items()}


PRINTED = {"Stealth ": "+9", "Perception ": "4", "SleightofHand": "+ 6", "Animal": "+1", "Athletics": "−1"}
DOTS = {"Check Box 34": "/Yes", "Check Box 38": "/Yes", "Check Box 39": "/Yes", "Check Box 23": "/Off"}


@pytest.mark.parametrize("scores", [boxes(), boxes("{key}mod", "{key}"), boxes("{key}mod", "{key}", sign="")])
@pytest.mark.parametrize(
    "level", ["Rogue 5", "Level 5 Rogue", "Rogue Level 5", "Rogue 3/Bard 2", "Rogue, 5th", "rogue lvl5"]
)
def test_official_form(tmp_path, scores, level):
    fields = {"CharacterName": "Ilse", "ClassLevel": level, "PlayerName": "private"} | scores | PRINTED | DOTS
    imported = import_one(tmp_path, form(fields), "sheet.pdf")
    assert (imported.format, imported.warnings, totals(imported)) == ("pdf", [], TOTALS)
    assert (imported.sheet["level"], imported.sheet["attributes"], imported.sheet["skills"]) == (
        5,
        SHORT,
        RANKS,
    )


def test_beyonds_form(tmp_path):
    fields = {"CharacterName": "Ilse", "CLASS  LEVEL": "Rogue 5", "StealthProf": "E", "PerceptionProf": "P"}
    fields |= {
        "DexProf": "•",
        "ST Dexterity": "+6",
        "MaxHP": "38",
        "Eq Name0": "Scale Mail",
        "StealthMod": "DEX",
    }
    sheet = import_one(tmp_path, form(fields | boxes() | PRINTED), "sheet.pdf").sheet
    assert (sheet["skills"], sheet["saving_throws"], sheet["inventory"]) == (RANKS, ["DEX"], ["Scale Mail"])
    assert sheet["hp"] == {"current": 38, "max": 38}


def test_form_with_dots_alone_and_an_absurd_total(tmp_path):
    imported = import_one(
        tmp_path, form({"ClassLevel": "Rogue 5", "Arcana": "+99"} | boxes() | DOTS), "ilse.pdf"
    )
    assert totals(imported) == TOTALS | {"stealth": 6, "arcana": 99}
    assert warned(imported, "Arcana +99")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (form({}), "no filled-in form fields"),
        (form({"CharacterName": "Ilse", "STR": "8"}), "no score for Dexterity"),
        (form(boxes() | {"Stealth": "lots"}), "isn't a total"),
        (form(boxes())[:200], "can't be opened"),
    ],
    ids=["flattened", "unfinished", "words", "cut short"],
)
def test_unusable_pdfs_are_refused(tmp_path, content, cause):
    with pytest.raises(RollforError, match=cause):
        import_one(tmp_path, content, "sheet.pdf")
