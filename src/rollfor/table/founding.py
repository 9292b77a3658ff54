"""Making things: a campaign folder, a new character, and characters brought in from other formats."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from msgspec import UNSET, Struct

from rollfor.campaign.document import Document
from rollfor.campaign.folder import CAMPAIGNS, CHARACTERS, NPCS, Folder, new_campaign
from rollfor.campaign.jsontext import new_text
from rollfor.errors import RollforError
from rollfor.names import fold, pick, squash, unknown
from rollfor.rules import Ruleset, load_ruleset, read_character
from rollfor.rules.holdings import title
from rollfor.rules.loading import built_in_named
from rollfor.rules.request import Names
from rollfor.rules.values import whole_number
from rollfor.table.editing import each
from rollfor.table.lines import Line, Shown
from rollfor.table.overview import SheetView, sheet_view

_SAMPLES = Path(__file__).with_name("samples.json")
_RESERVED_ON_WINDOWS = r"con|prn|aux|nul|com\d|lpt\d"


def samples() -> dict[str, dict[str, Any]]:
    """Each built-in sample's files, under the name of its rules."""
    found: dict[str, dict[str, Any]] = json.loads(_SAMPLES.read_bytes())
    return found


def sample_rules(who: str | None) -> str:
    """The rules of the sample that `who` plays in; of the first one, if none fits."""
    every = samples()
    for rules, files in every.items():
        if who and any(
            squash(sheet["name"]).startswith(squash(who))
            for file, sheet in files.items()
            if CHARACTERS in file
        ):
            return rules
    return next(iter(every))


def _sample_for(rules: Ruleset) -> dict[str, Any]:
    for files in samples().values():
        with suppress(RollforError):
            read_character(next(iter(files.values())), rules)
            return files
    raise RollforError(
        f"No sample party fits the {rules.name} rules. Leave out --sample, and use `rollfor new`."
    )


def found_campaign(root: Path, rules: str, sample: bool) -> None:
    """Write a new campaign's files. Nothing that is there is overwritten."""
    if existing := Folder(root).files(CAMPAIGNS):
        raise RollforError(
            f"{root} already has a campaign, {existing[0]}. Edit that, or name another folder."
        )
    ruleset, named = load_ruleset(rules), built_in_named(rules)
    files: dict[str, bytes] = {}
    if named is None:
        source = Path(rules).resolve()
        if source.is_relative_to(root):
            named = source.relative_to(root).as_posix()
        else:
            named, files[source.name] = source.name, source.read_bytes()
    start = new_campaign(root.name, named) | {"time": {"day": 1, "hour": 8, "minute": 0, "second": 0}}
    for file, content in (_sample_for(ruleset) if sample else {f"{CAMPAIGNS}/campaign.json": {}}).items():
        files[file] = new_text(start | content if file.startswith(CAMPAIGNS) else content).encode()
    if taken := [file for file in files if (root / file).exists()]:
        raise RollforError(f"{root / taken[0]} is in the way. Move it, or name another folder.")
    (root / CHARACTERS).mkdir(parents=True, exist_ok=True)
    for file, raw in files.items():
        (root / file).parent.mkdir(exist_ok=True)
        (root / file).write_bytes(raw)


class NewCharacter(TypedDict, total=False):
    """Keywords of `Table.new`. `scores` are in the ruleset's order, or by name; the rest are average."""

    scores: Sequence[int | str] | Mapping[str, int | str]
    level: int | None
    race: str | None
    hp: int | None
    skills: Names
    expertise: Names
    saves: Names
    tools: Names
    features: Names
    backgrounds: Names
    proficiency_bonus: int | None
    adventure_points: int | None


def blank_sheet(name: str, rules: Ruleset, given: NewCharacter) -> dict[str, Any]:
    for key in given:
        if key not in NewCharacter.__annotations__:
            raise unknown("option", key, NewCharacter.__annotations__)
    scores = given.get("scores") or {}
    if not isinstance(scores, Mapping):
        if len(scores) != len(rules.abilities):
            raise RollforError(
                f"Give {len(rules.abilities)} scores, in this order: {', '.join(rules.abilities)}."
            )
        scores = dict(zip(rules.abilities, scores, strict=True))
    named = {rules.ability_named(ability): whole_number(score, ability) for ability, score in scores.items()}
    average = 10 if rules.modifier == "halved" else 0
    keys = {ability: it.short or title(ability) for ability, it in rules.abilities.items()}
    ranks = dict.fromkeys(each(given.get("skills")), "proficient") | dict.fromkeys(
        each(given.get("expertise")), "expertise"
    )
    hp, bonus = given.get("hp"), given.get("proficiency_bonus")
    sheet = {
        "name": name.strip(),
        "race": given.get("race"),
        "level": given.get("level") or (1 if rules.proficiency_by_level else None),
        "xp": 0 if rules.xp.success else None,
        "hp": None if hp is None else {"current": hp, "max": hp},
        "attributes": {key: named.get(ability, average) for ability, key in keys.items()},
        "proficiency_bonus": bonus,
        "skills": {title(pick("skill", skill, rules.skills)): rank for skill, rank in ranks.items()} or None,
        "saving_throws": [keys[rules.ability_named(it)] for it in each(given.get("saves"))] or None,
        "tools": dict.fromkeys(each(given.get("tools")), "proficient") or None,
        "features": list(each(given.get("features"))) or None,
        "backgrounds": list(each(given.get("backgrounds"))) or None,
        "adventure_points": given.get("adventure_points"),
        "conditions": [],
    }
    return {key: value for key, value in sheet.items() if value is not None}


def create_sheet(folder: Folder, sheet: dict[str, Any], npc: bool) -> str:
    """Write a sheet under a free name that is safe on every system, and add it to a party that is listed."""
    name = read_character(sheet, folder.rules).name
    directory = NPCS if npc else CHARACTERS
    slug = "-".join(re.findall(r"\w+", fold(name)))[:50] or "character"
    slug += "-sheet" if re.fullmatch(_RESERVED_ON_WINDOWS, slug) else ""
    taken = {file.lower() for file in (*folder.listing(directory), *(it.file for it in folder.changes))}
    options = (
        f"{directory}/{slug}{f'-{number}' if number > 1 else ''}.json" for number in range(1, len(taken) + 2)
    )
    file = next(option for option in options if option not in taken)
    folder.change(file, (), "value", sheet)
    if not npc and (party := folder.campaign.items("party")):
        folder.change(folder.campaign_file, ("party",), "items", [*party, file.partition("/")[2]])
    return file


def refuse_namesake(folder: Folder, name: str) -> None:
    if file := folder.named(name, (CHARACTERS, NPCS), exactly=True):
        raise RollforError(
            f"{folder.name_in(file)} is already in {file}. Choose another name, or edit that file."
        )


class Imported(Struct, Shown):
    """The sheets as understood. For one character, its attributes are in the JSON's top level too."""

    id: int
    characters: list[SheetView]
    differences: list[str]
    notices: list[str]

    def to_json(self) -> dict[str, Any]:
        sheets = [sheet.to_json() for sheet in self.characters]
        own = {"kind": "import", "id": self.id, "differences": self.differences, "notices": self.notices}
        return {**sheets[0], **own, "characters": sheets, "text": self.text}

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for sheet in self.characters:
            lines += [*sheet.lines(), ("good", f"Saved as {sheet.file}"), ("plain", "")]
        lines += [("plain", difference) for difference in self.differences]
        return [
            *lines,
            ("quiet", f"`rollfor undo {self.id}` takes it back."),
            *(("warning", f"! {it}") for it in self.notices),
        ]


def bring_in(
    folder: Folder, source: Path, sheet: dict[str, Any], warnings: list[str], npc: bool
) -> SheetView:
    """Write an imported sheet, or update the native one of the same name. The source is never touched."""
    from rollfor.sheets import update_sheet

    directory = NPCS if npc else CHARACTERS
    name = squash(sheet["name"])
    if any(not it.path and squash(it.after["name"]) == name for it in folder.changes):
        raise RollforError(f"{sheet['name']} is given twice. Import one of the two.")
    same = [
        file
        for file in folder.files(directory)
        if squash(folder.name_in(file)) == name and _is_native(folder, file)
    ]
    if any(folder.path(file) == source.resolve() for file in same):
        raise RollforError(
            f"{source} is already a native sheet of this campaign, so there is nothing to import."
        )
    if len(same) > 1:
        raise RollforError(f"{' and '.join(same)} both hold {sheet['name']}. Remove one, then import again.")
    lies_beside = source.resolve().parent == (folder.root / directory).resolve()
    beside = {"imported_from": source.name} if lies_beside else {}
    if same:
        file = same[0]
        document = folder.document(file)
        _update(folder, document, update_sheet(document.data or {}, sheet, folder.rules) | beside)
    else:
        file = create_sheet(folder, sheet | beside, npc)
    if lies_beside and not npc:
        _replace_in_party(folder, source.name, file.partition("/")[2])
    view = sheet_view(file, folder.document(file).data or {}, folder.sheet(file).character)
    view.warnings = list(dict.fromkeys([*warnings, *view.warnings]))
    return view


def _replace_in_party(folder: Folder, source: str, native: str) -> None:
    party = folder.campaign.items("party")
    others = [member for member in party if Path(str(member)).name.lower() != source.lower()]
    if others != party:
        folder.change(
            folder.campaign_file, ("party",), "items", others if native in others else [*others, native]
        )


def _is_native(folder: Folder, file: str) -> bool:
    try:
        return bool(folder.sheet(file))
    except RollforError:
        return False


def _update(folder: Folder, document: Document, new: dict[str, Any], path: tuple[str, ...] = ()) -> None:
    old = document.get(path)
    for key in dict.fromkeys([*old, *new]):
        value = new.get(key, UNSET)
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(folder, document, value, (*path, key))
        elif value != old.get(key, UNSET):
            both_lists = not path and isinstance(value, list) and isinstance(old.get(key), list)
            folder.change(document.name, (*path, key), "items" if both_lists else "value", value)
