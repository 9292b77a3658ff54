"""The one table of how authors spell a sheet's fields. Keys match in any case and with any punctuation."""

from collections.abc import Iterable
from typing import Any

from rollfor.names import squash
from rollfor.sheets.draft import EXPERTISE, HALF, PROFICIENT, UNTRAINED
from rollfor.sheets.values import Data


def _keys(spellings: str) -> tuple[str, ...]:
    return tuple(squash(spelling) for spelling in spellings.split(","))


# Within a field, an earlier spelling wins.
NAME = _keys("character name, char name, pc name, name, full name, character")
LEVEL = _keys("total level, character level, level, lvl, current level, char level, lv, levels")
CLASS = _keys(
    "classes, class levels, class level, class and level, classes and levels, classes levels, class, "
    "character class, class name, char class, class subclass, class and subclass, race class, "
    "race class level"
)
RACE = _keys("race, species, character race, ancestry, lineage, race species, species race, race name")
SUBRACE = _keys("subrace, subspecies")
BACKGROUNDS = _keys("backgrounds, background")
PROFICIENCY_BONUS = _keys(
    "proficiency bonus, prof bonus, proficiency modifier, prof mod, pb, proficiency, prof"
)
CHALLENGE = _keys("cr, challenge, challenge rating")
XP = _keys("xp, experience points, experience, exp, current xp")
XP_NEXT = _keys("xp next, next level xp, xp to next level, exp required for next level")
HP = _keys("hp, hit points, health, hit points hp")
HP_MAX = _keys(
    "max hp, hp max, max hit points, hit points max, hit point maximum, maximum hp, maximum hit points"
)
HP_CURRENT = _keys("current hp, hp current, current hit points, hit points current")
CURRENT = _keys("current, value, now")
MAXIMUM = _keys("max, maximum, total")
NEXT = _keys("next level, next, max")
CONDITIONS = _keys("conditions, condition affected, condition, active conditions, status effects")
EXHAUSTION = _keys("exhaustion, exhaustion level")
EFFECTS = _keys("effects, active effects, temporary effects")
INSPIRATION = _keys("inspiration, heroic inspiration")
ADVENTURE_POINTS = _keys("adventure points, adventure point, ap")
ARMOR = _keys("armor, armor worn, worn armor, equipped armor")
ARMOR_CLASS = _keys("ac, armor class")
FEATURES = _keys(
    "features, class features, racial traits, racial features, species traits, feats, features and traits, "
    "features traits, traits, special abilities, abilities, background feature, subclass features"
)
INVENTORY = _keys("inventory, equipment, items, gear, magic items, attuned items")
ITEM_NAME = _keys("name, item name, item, title, label")
DESCRIPTION = _keys("description, desc, text, effect, notes, skills, choices")

SCORES = _keys(
    "final ability scores, final scores, ability scores, attributes, abilities, stats, scores, "
    "ability score, ability, attribute scores, core stats, statistics, characteristics, base stats"
)
BASE_SCORES = _keys("base stats")
SCORE = _keys("total, final, total score, effective, current, score, value, base, base score")
SAVES = _keys(
    "saving throws, saves, saving throw proficiencies, save proficiencies, proficient saves, saving throw, "
    "proficient saving throws, saving throw modifiers, save profs, saving throws proficiencies, save"
)
TOOLS = _keys("tools, tool proficiencies, tool, tool profs")

# The parts of one skill's entry.
ENTRY_NAME = _keys("name, skill, skill name, ability, label, id")
ENTRY_TOTAL = _keys("total, total bonus, total modifier, total mod")
ENTRY_MODIFIER = _keys("modifier, mod")
ENTRY_VALUE = _keys("value, score, desc")
ENTRY_RANK = _keys(
    "proficiency level, rank, prof, proficiency, proficient, is proficient, has proficiency, trained, level, "
    "multiplier, proficiency multiplier"
)
ENTRY_EXPERTISE = _keys("expertise, expert, has expertise, is expert, double proficiency")
ENTRY_HALF = _keys("half proficiency, half proficient, half")
ENTRY_EXTRA = _keys(
    "additional bonuses, additional bonus, misc bonus, misc, extra, extra bonus, other bonus, item bonus, "
    "magic bonus, custom bonus, bonuses"
)
ENTRY_ABILITY = _keys("ability, stat, attribute")
ENTRY_REMARK = _keys("source, type, category, description, notes, passive, id")

# Objects that group a character's own fields. Others, such as a familiar, have names and levels too.
GROUPS = _keys(
    "info, basic info, basic information, basics, character info, character information, identity, details, "
    "character details, character, general, profile, bio, core, levels, progression, stats, core stats, "
    "combat, combat stats, main attributes, derived, derived stats, vitals, status, state, resources, "
    "mechanics, attributes, sheet"
)
# Objects in which a skill's name doesn't state the character's own rank or total.
FOREIGN = (
    *FEATURES,
    *INVENTORY,
    *EFFECTS,
    *_keys(
        "spells, spellcasting, spellbook, attacks, actions, weapons, senses, pets, mount, wild shapes, "
        "backstory, personality, relationships, tags, aliases, cvars"
    ),
)

RANK_WORDS = {
    **dict.fromkeys(
        _keys("none, no, n, false, f, untrained, not proficient, non proficient, unproficient"), UNTRAINED
    ),
    **dict.fromkeys(
        _keys("half, h, half proficient, half proficiency, half prof, joat, jack of all trades"), HALF
    ),
    **dict.fromkeys(_keys("proficient, proficiency, prof, p, yes, y, x, true, t, trained, full"), PROFICIENT),
    **dict.fromkeys(_keys("expertise, expert, exp, e, double, double proficiency, x2, 2x"), EXPERTISE),
}
ALIASES = {
    alias: name
    for name, aliases in {
        "strength": "strenght, stregth",
        "dexterity": "dexerity, dexteriy",
        "constitution": "cons, constituion, consitution",
        "intelligence": "intel, inteligence, intellegence, intelligance",
        "charisma": "chr, char, charima, charsima, carisma",
        "animal handling": "animal",
        "sleight of hand": "sleight, slight of hand, soh",
    }.items()
    for alias in _keys(aliases)
}
# Skills whose names are also ordinary fields of a sheet.
EVERYDAY = {"history", "nature", "religion"}
# Skills of Pathfinder and of earlier editions, whose sheets have the same six abilities.
OTHER_EDITIONS = _keys(
    "appraise, bluff, diplomacy, disable device, escape artist, sense motive, spellcraft, use magic device, "
    "move silently, streetwise, dungeoneering, occultism, society, thievery"
)


def keyed(data: Data) -> Data:
    """The same object under look-up keys."""
    return {squash(key[:100]): value for key, value in reversed(data.items())}


def spelt(fields: Data, spellings: Iterable[str]) -> list[Any]:
    """Every value that a `keyed` object has for a field, the preferred spelling first."""
    return [fields[key] for key in spellings if fields.get(key) not in (None, "")]


def first(fields: Data, spellings: Iterable[str]) -> Any:
    return next(iter(spelt(fields, spellings)), None)
