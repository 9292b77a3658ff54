import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from sheet_examples import RANKS, SHORT, TOTALS, import_one, totals, warned

from rollfor.errors import RollforError


def form(fields, pages=1):
    """A PDF whose fields are reachable only through the page's widgets."""
    writer = PdfWriter()
    page, *_ = [writer.add_blank_page(100, 100) for _ in range(pages)]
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


def test_crowded_boxes(tmp_path):
    crowded = {"DEX": "14/16", "Stealth ": "+9adv", "Athletics": "-1D"}
    assert totals(import_one(tmp_path, form(boxes() | PRINTED | crowded), "ilse.pdf")) == TOTALS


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
        (form(boxes() | {"Stealth": "+3", "Stealth ": "+9"}), "more than one sheet"),
        (form(boxes(), pages=51), "more than 50 pages"),
    ],
    ids=["flattened", "unfinished", "words", "cut short", "two sheets", "a book"],
)
def test_unusable_pdfs_are_refused(tmp_path, content, cause):
    with pytest.raises(RollforError, match=cause):
        import_one(tmp_path, content, "sheet.pdf")
