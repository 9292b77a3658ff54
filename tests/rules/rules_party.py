"""Sheets and campaigns for the tests of the rules."""

import rollfor

SCORES = {"STR": 16, "DEX": 14, "CON": 12, "INT": 10, "WIS": 14, "CHA": 18}
AVERAGE = dict.fromkeys(SCORES, 10)


def sheet(name="Mira", **fields):
    """Level 1, with +0 in everything unless `fields` say otherwise."""
    return {
        "name": name,
        "level": 1,
        "xp": 0,
        "hp": {"current": 20, "max": 20},
        "attributes": AVERAGE,
    } | fields


def sailor(name="Pip", **fields):
    attributes = {"Fitness": -1, "Dexterity": 2, "Charisma": 1, "Learning": 0, "Awareness": 0}
    plain = {"attributes": attributes, "backgrounds": ["Sailor", "Cook"], "proficiency_bonus": 3}
    return {"name": name, **plain, "adventure_points": 1} | fields


def hero(rules="5e", **fields):
    return rollfor.load_character(sheet(**fields), rules)


def seat(campaign, *sheets, rules="5e", house=None):
    """Lay out a campaign of these sheets, under `rules` or under the TOML text `house`."""
    if house is not None:
        (campaign.root / "house.toml").write_text(house, encoding="utf-8")
        rules = "house.toml"
    files = [f"{it['name'].lower()}.json" for it in sheets]
    for file, data in zip(files, sheets, strict=True):
        campaign.write(f"characters/{file}", data)
    campaign.write(
        "campaigns/game.json", {"name": "Game", "rules": rules, "party": files, "time": {"day": 1}}
    )
    return campaign.table


def saved(campaign, name="mira"):
    return campaign.read(f"characters/{name}.json")


def seconds_passed(campaign):
    time = campaign.read("campaigns/game.json")["time"]
    units = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
    return sum(time.get(unit, 0) * size for unit, size in units.items()) - 86400
