"""The folder's files as people really keep them."""

import json

import pytest

from rollfor import RollforError, Table

KAEL, CAMPAIGN = "characters/kael.json", "campaigns/sunken-keep.json"
ZOE = {
    "name": "Zoë",
    "level": 5,
    "xp": 100,
    "attributes": {"STR": 8, "DEX": 16, "CON": 12, "INT": 13, "WIS": 12, "CHA": 14},
    "skills": {"Sleight of Hand": "expertise"},
    "conditions": ["Poisoned"],
}
TEXT = json.dumps(ZOE, indent=2, ensure_ascii=False)

SAVED_AS = {
    "clean": TEXT.encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "CRLF and tabs": TEXT.replace("\n", "\r\n").replace("  ", "\t").encode(),
    "one line, escaped": json.dumps(ZOE, separators=(",", ":")).encode(),
    "upper case": TEXT.upper().encode(),
    "lower case": TEXT.lower().encode(),
    "decomposed accent": TEXT.replace("ë", "e\u0308").encode(),
    "numbers in quotes": TEXT.replace("16", '"16"').replace("5", '" 5"').replace("100", '"100"').encode(),
    "whole floats": TEXT.replace("16", "16.0").encode(),
    "other spellings": TEXT.replace("DEX", "Dexterity")
    .replace("Sleight of Hand", "sleight_of_hand")
    .encode(),
}


@pytest.mark.parametrize("raw", SAVED_AS.values(), ids=SAVED_AS)
def test_any_ordinary_way_of_saving_gives_the_same_check_and_changes_only_xp(bare, raw):
    path = bare.root / "characters/Zoe.JSON"
    path.write_bytes(raw)
    result = bare.table.check("zoe", "sleight of hand", dice=[18, 9], significant=True)
    assert (result.total, result.mode, result.xp) == (18, "disadvantage", 25)
    encoding = json.detect_encoding(raw)
    expected = raw.decode(encoding).replace('"100"', "100").replace("100", "125")
    assert path.read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (TEXT.encode("cp1252"), "Save it as UTF-8"),
        (TEXT.replace('"Poisoned"', '"Poisoned",').encode(), "not valid JSON at line"),
        (b"", "not valid JSON"),
        (b"[]", "one JSON object"),
        (TEXT.replace('"level": 5', '"xp": 5').encode(), '"xp" twice'),
        (TEXT.replace('"level": 5', '"XP": 5, "level": 5').encode(), "XP"),
        (TEXT.replace("16", '"high"').encode(), "high"),
        (TEXT.replace("16", "16.5").encode(), "16.5"),
        (TEXT.replace('"expertise"', '"quite good"').encode(), "quite good"),
        (b'{"name": "Zoe", "a": ' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_fails_to_load_is_named_and_never_overwritten(bare, raw, cause):
    (bare.root / "characters/zoe.json").write_bytes(raw)
    for attempt in (lambda: bare.table.check("zoe", "stealth"), lambda: bare.table.set("zoe", xp=5)):
        with pytest.raises(RollforError, match=r"zoe\.json") as refusal:
            attempt()
        assert cause in str(refusal.value)
    assert bare.files() == {"zoe.json": raw}


def test_a_folder_with_only_characters_plays_without_init(bare):
    bare.write("characters/zoe.json", ZOE)
    bare.write(
        "characters/max.json", ZOE | {"name": "Max", "conditions": [], "inventory": ["Scale mail (AC 14)"]}
    )
    assert bare.table.check("Max", "stealth", dice=[20, 3]).mode == "disadvantage"
    assert bare.table.contest("Max", "athletics", "Zoë", "athletics", dice=[9, 8, 20]).winner == "Max"
    assert [it.character for it in bare.table.group("arcana").members] == ["Max", "Zoë"]
    assert bare.read("campaigns/campaign.json")["time"]["second"] == 18


def test_one_broken_sheet_does_not_stop_the_others(keep):
    (keep.root / "characters/ilsa.json").write_text("{")
    assert keep.table.check("Kael", "stealth", dice=[10]).total == 19
    assert "ilsa.json" in keep.table.party().warnings[0]
    with pytest.raises(RollforError, match=r"ilsa\.json"):
        keep.table.group("stealth")


def test_a_campaign_file_keeps_its_keys_order_and_spelling(keep):
    text = '{"World": {"moon": 1.50},\r\n "TIME": {"Day": "2", "hour": 23, "Minute": 59}, "Party": ["KAEL"]}'
    (keep.root / CAMPAIGN).write_bytes(text.encode("utf-8-sig"))
    keep.table.wait("2m")
    after = text.replace('"2"', "3").replace("23", "0").replace("59", '1, "second": 0')
    assert (keep.root / CAMPAIGN).read_bytes() == after.encode("utf-8-sig")
    assert [it.name for it in keep.table.party().characters] == ["Kael"]


def test_files_are_read_afresh_for_each_operation(keep):
    assert keep.table.check("Kael", "arcana", dice=[10]).total == 11
    keep.edit(KAEL, bonuses={"Arcana": 4})
    assert keep.table.check("Kael", "arcana", dice=[10]).total == 15


@pytest.mark.parametrize("name", ["../outside", "../../outside.json", "characters/../../outside.json"])
def test_a_name_cannot_reach_outside_the_folder(keep, name):
    outside = keep.root.parent / "outside.json"
    outside.write_text(json.dumps(ZOE))
    for who in (name, str(outside)):
        with pytest.raises(RollforError, match="Unknown character"):
            keep.table.set(who, xp=1)
    keep.edit(CAMPAIGN, party=[name])
    with pytest.raises(RollforError, match="not in characters/"):
        keep.table.group("stealth")
    assert (keep.root / keep.table.new(name).file).parent == keep.root / "characters"
    assert json.loads(outside.read_text()) == ZOE


def test_a_link_or_a_rules_path_cannot_lead_outside_the_folder(keep):
    (keep.root.parent / "zoe.json").write_text(json.dumps(ZOE))
    (keep.root.parent / "house.toml").write_text('extends = "5e"')
    (keep.root / "characters/zoe.json").symlink_to(keep.root.parent / "zoe.json")
    with pytest.raises(RollforError, match="outside"):
        keep.table.set("zoe", xp=1)
    keep.edit(CAMPAIGN, rules="../house.toml")
    with pytest.raises(RollforError, match="outside"):
        keep.table.check("Kael", "stealth")


def test_several_campaigns_keep_their_own_clock_and_log(keep):
    keep.write("campaigns/side-quest.json", {"name": "Side quest", "party": ["ilsa.json"]})
    with pytest.raises(RollforError, match="--campaign"):
        keep.table.check("Kael", "stealth")
    with Table(keep.root, "side") as side, Table(keep.root, "sunken-keep") as main:
        side.wait("1h")
        main.check("Kael", "stealth")
        assert [it.kind for it in side.log().entries] == ["wait"]
        with pytest.raises(RollforError, match="no entry 1"):
            main.undo(1)
    assert keep.read("campaigns/side-quest.json")["time"]["hour"] == 1
    assert keep.read(CAMPAIGN)["time"] == {"day": 1, "hour": 8, "minute": 0, "second": 6}


def test_reading_creates_nothing(keep):
    before = sorted(keep.root.rglob("*"))
    keep.table.sheet("Kael"), keep.table.log(), keep.table.odds("Kael", "stealth"), keep.table.verify()
    assert sorted(keep.root.rglob("*")) == before


def test_init_overwrites_nothing(keep):
    before = keep.files()
    with pytest.raises(RollforError, match="already has a campaign"):
        Table.init(keep.root, "whirlwind", sample=True)
    assert keep.files() == before


def test_a_mistake_in_house_narration_names_the_file_and_key(keep):
    (keep.root / "house.toml").write_text('extends = "5e"\n[narration.stealth]\nsucess = ["Unseen."]')
    keep.edit(CAMPAIGN, rules="house.toml")
    with pytest.raises(RollforError, match=r"house\.toml: narration\.stealth\.sucess.*Did you mean success"):
        keep.table.check("Kael", "stealth")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"name": "Keep",\n}', "comma before a closing bracket"),
        ('{"party": ["kael.json", ]}', "comma before a closing bracket"),
        ('{"name": "Keep" // ours\n}', "no comments"),
        ('```json\n{"name": "Keep"}\n```', "code fence"),
        ("{“name”: “Keep”}", "straight double quotes"),
    ],
)
def test_a_common_slip_in_json_is_named(keep, text, cause):
    (keep.root / "campaigns/sunken-keep.json").write_text(text, encoding="utf-8")
    with pytest.raises(RollforError, match=cause):
        keep.table.wait("1m")
