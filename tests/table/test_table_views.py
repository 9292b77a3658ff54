"""What a sheet and a roll block say."""


def test_a_sheet_names_its_race_and_each_bonus_and_follows_an_edit(keep):
    assert keep.table.sheet("Kael").skills["stealth"] == 9
    keep.edit("characters/kael.json", bonuses={"Stealth": {"Soft boots": 2}})
    sheet = keep.table.sheet("Kael")
    assert sheet.skills["stealth"] == 11
    assert "Lightfoot Halfling, level 5" in sheet.text
    assert "Bonuses: Stealth +2 (Soft boots)" in sheet.text


def test_a_group_block_names_who_earned_xp_when_not_all_did(keep):
    (keep.root / "house.toml").write_text('extends = "5e"\ngroup.pays = "each by their own roll"')
    keep.edit("campaigns/sunken-keep.json", rules="house.toml")
    result = keep.table.group("history", who=["Kael", "Ilsa"], significant=True, dice=[2, 19])
    assert "+25 XP for Ilsa\n" in result.text
    assert "XP each" not in result.text
