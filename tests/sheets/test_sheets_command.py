"""`rollfor import`, as a user runs it."""

import json

from sheet_examples import ILSE, PRINTED, SCORES, SHORT, TOTALS

FOREIGN = {"name": "Ilse", "level": 5, "stats": SHORT, "skills": PRINTED}


def saved(folder, content, name="source.json"):
    path = folder / name
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return str(path)


def test_the_sheet_is_printed_with_its_warnings_and_the_source_is_untouched(bare, tmp_path):
    source = saved(tmp_path, FOREIGN | {"skills": PRINTED | {"arcana": 6}})
    before = (tmp_path / "source.json").read_bytes()
    printed = " ".join(bare.run("import", source).stdout.split())
    assert "Stealth +9 expertise" in printed
    assert "Arcana +6 (not +7)" in printed
    assert "Saved as characters/ilse.json" in printed
    assert bare.json("sheet", "Ilse")["skills"] == TOTALS | {"arcana": 6}
    assert (tmp_path / "source.json").read_bytes() == before


def test_a_level_up_shows_the_difference_keeps_play_and_can_be_undone(bare, tmp_path):
    bare.json("import", saved(tmp_path, FOREIGN | {"hp": 33, "xp": 6500}))
    bare.json("set", "Ilse", "--hp", "9", "--xp", "7000", "--add-condition", "poisoned")
    played = bare.files()
    later = FOREIGN | {"level": 9, "hp": 60, "xp": 0, "skills": {"stealth": 11}}
    result = bare.json("import", saved(tmp_path, later))
    assert "characters/ilse.json: level 5 → 9" in result["differences"]
    sheet = bare.read("characters/ilse.json")
    assert (sheet["xp"], sheet["conditions"]) == (7000, ["poisoned"])
    assert (sheet["hp"], sheet["skills"]) == ({"current": 9, "max": 60}, {"Stealth": "expertise"})
    bare.json("undo")
    assert {name: json.loads(raw) for name, raw in bare.files().items()} == {
        name: json.loads(raw) for name, raw in played.items()
    }


def test_importing_the_same_file_again_changes_nothing(bare, tmp_path):
    source = saved(tmp_path, FOREIGN | {"skills": {"stealth": 10}, "items": ["Luckstone (attuned)"]})
    first, files = bare.json("import", source), bare.files()
    second = bare.json("import", source)
    assert (second["skills"], second["differences"], bare.files()) == (first["skills"], [], files)


def test_a_party_is_imported_and_undone_as_one(keep, tmp_path):
    files = keep.files()
    result = keep.json("import", saved(tmp_path, {"party": [FOREIGN, FOREIGN | {"name": "Odo"}]}))
    assert [sheet["name"] for sheet in result["characters"]] == ["Ilse", "Odo"]
    assert {"Ilse", "Odo"} < {member["character"] for member in keep.json("group", "stealth")["members"]}
    keep.json("undo")
    keep.json("undo")
    assert keep.files().keys() == files.keys()


def test_if_one_file_is_refused_none_is_imported(bare, tmp_path):
    done = bare.run("import", saved(tmp_path, FOREIGN), saved(tmp_path, "# Minutes", "notes.md"))
    assert (done.returncode, bare.files()) == (2, {})
    assert "notes.md was not imported" in done.stderr


def test_an_opponent_goes_to_npcs(bare, tmp_path):
    bare.json("import", "--npc", saved(tmp_path, FOREIGN))
    assert bare.read("npcs/ilse.json")["attributes"] == SHORT
    assert not list((bare.root / "characters").iterdir())


def test_no_user_name_or_id_reaches_the_folder_or_the_output(bare, tmp_path):
    export = {
        "name": "Ilse",
        "id": 87654321,
        "userId": 87654321,
        "username": "private-user",
        "campaign": {"dmUsername": "private-user", "characters": [{"userId": 87654321}]},
        "stats": [{"id": n, "value": score} for n, score in enumerate(SCORES.values(), 1)],
        "classes": [{"level": 5, "definition": {"name": "Rogue"}}],
        "modifiers": {},
    }
    result = bare.json("import", saved(tmp_path, {"data": export}, "87654321.json"))
    assert result["name"] == "Ilse"
    written = b"".join(path.read_bytes() for path in bare.root.rglob("*") if path.is_file())
    for private in ("private-user", "87654321"):
        assert private not in json.dumps(result)
        assert private.encode() not in written


def test_a_foreign_sheet_in_characters_points_to_import_and_then_gives_way(bare):
    bare.write("characters/ilse.json", FOREIGN)
    source = bare.files()["ilse.json"]
    refused = bare.run("check", "Ilse", "stealth")
    assert (refused.returncode, "rollfor import" in refused.stderr) == (2, True)
    bare.json("import", "characters/ilse.json")
    assert bare.json("check", "Ilse", "stealth", "--dice", "10")["total"] == 19
    assert len(bare.json("group", "stealth")["members"]) == 1
    assert bare.files()["ilse.json"] == source


def test_the_native_sheet_takes_its_sources_place_in_the_party(bare):
    bare.write("characters/old.json", FOREIGN)
    bare.write("campaigns/keep.json", {"name": "Keep", "party": ["old.json"]})
    bare.json("import", "characters/old.json")
    assert bare.read("campaigns/keep.json")["party"] == ["ilse.json"]


def test_a_native_sheet_of_the_campaign_is_never_imported_over_itself(bare):
    bare.write("characters/ilse.json", ILSE)
    assert "already a native sheet" in bare.run("import", "characters/ilse.json").stderr
