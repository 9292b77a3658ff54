"""A campaign folder as it is at one moment: its campaign file, rules and sheets, each read once."""

import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from rollfor.campaign.changes import Change, Kind, current, make
from rollfor.campaign.document import Document, KeyPath
from rollfor.errors import RollforError
from rollfor.names import matches, pick, squash, unknown
from rollfor.rules import Character, Ruleset, load_ruleset, read_character

CHARACTERS, NPCS, CAMPAIGNS, OWN = "characters", "npcs", "campaigns", ".rollfor"
DEFAULT_CAMPAIGN = "campaign"
_IMPORTABLE = (".md", ".markdown", ".yml", ".yaml", ".pdf")

RulesLoader = Callable[[str, Path], Ruleset]


class Sheet(Struct, frozen=True):
    """A character, with the file that holds it."""

    file: str
    character: Character


def find_root(start: Path) -> Path | None:
    """The nearest campaign folder upward."""
    for folder in (start, *start.parents):
        if any((folder / name).is_dir() for name in (OWN, CHARACTERS, CAMPAIGNS)):
            return folder
    return None


class Folder:
    def __init__(
        self, root: Path, campaign: str | None = None, load_rules: RulesLoader = load_ruleset
    ) -> None:
        self.root = root
        self._load_rules = load_rules
        self.changes: list[Change] = []
        self.documents: dict[str, Document] = {}
        self._wanted_campaign = campaign
        self._listings: dict[str, list[str]] = {}

    def path(self, file: str) -> Path:
        """Where a file really is. Neither a name nor a link may lead out of the folder."""
        path = self.root / file
        if path.is_symlink() or path.parent.is_symlink() or ".." in path.parts or Path(file).is_absolute():
            path = path.resolve()
            if not path.is_relative_to(self.root):
                raise RollforError(f"{file} leads outside the campaign folder. Put the file itself there.")
        return path

    def document(self, file: str) -> Document:
        if file not in self.documents:
            self.documents[file] = Document.read(self.path(file), file)
        return self.documents[file]

    def listing(self, directory: str) -> list[str]:
        if directory not in self._listings:
            try:
                names = sorted(os.listdir(self.root / directory))  # noqa: PTH208
            except FileNotFoundError:
                names = []
            except OSError as error:
                raise RollforError(f"{directory}/ can't be read: {error.strerror}.") from None
            self._listings[directory] = [f"{directory}/{name}" for name in names if name[0] not in ".~"]
        return self._listings[directory]

    def files(self, directory: str) -> list[str]:
        return [file for file in self.listing(directory) if file.lower().endswith(".json")]

    def sheets(self, directory: str) -> list[str]:
        """Its JSON files, but for those that a native sheet beside them was imported from."""
        sources = self._sources(directory)
        return [file for file in self.files(directory) if file not in sources]

    def _sources(self, directory: str) -> set[str]:
        named = (
            (file, f"{directory}/{self._text_in(file, 'imported_from')}") for file in self.files(directory)
        )
        return {source for file, source in named if source != file}

    def change(self, file: str, path: KeyPath, kind: Kind, after: Any) -> None:
        """Edit a field in memory, and note it for the ledger."""
        if kind == "line":
            self.record(Change(file, path, kind, after=after))
        elif (before := current(self.document(file), path, kind)) != after:
            self.record(Change(file, path, kind, before, after))

    def record(self, change: Change) -> None:
        make(self.document(change.file), change)
        self.changes.append(change)

    @cached_property
    def campaign_file(self) -> str:
        files = {stem(file): file for file in self.files(CAMPAIGNS)}
        wanted = self._wanted_campaign
        if wanted is not None:
            return files[
                pick("campaign", stem(wanted) if wanted.lower().endswith(".json") else wanted, files)
            ]
        if len(files) > 1:
            raise RollforError(f"There are several campaigns: {', '.join(files)}. Pick one with --campaign.")
        return next(iter(files.values()), f"{CAMPAIGNS}/{DEFAULT_CAMPAIGN}.json")

    @property
    def campaign(self) -> Document:
        return self.document(self.campaign_file)

    @property
    def campaign_filter(self) -> str | None:
        """The campaign whose entries count. With only one, all do, so its file can be renamed."""
        return stem(self.campaign_file) if len(self.files(CAMPAIGNS)) > 1 else None

    def ensure_campaign(self) -> None:
        if self.campaign.data is None:
            self.change(self.campaign_file, (), "value", new_campaign(self.root.name, "5e"))

    @cached_property
    def rules(self) -> Ruleset:
        named = self.campaign.get(("rules",)) or "5e"
        with self.campaign.blamed():
            if not isinstance(named, str):
                raise RollforError('"rules" should be 5e, 5e-2024, whirlwind or the path of a .toml file.')
        beside = f"{CAMPAIGNS}/{named}"
        return self._load_rules(beside if beside in self.listing(CAMPAIGNS) else named, self.root)

    def sheet(self, file: str) -> Sheet:
        document = self.document(file)
        if document.data is None:
            raise RollforError(f"{file} is missing. Restore it, or take it out of the campaign's party.")
        if document.edited or document.raw is None:
            with document.blamed():
                return Sheet(file, read_character(document.data, self.rules))
        return Sheet(file, _character(file, document.raw, self.rules))

    def name_in(self, file: str) -> str:
        """The character's name; the file's, if it can't be read."""
        return self._text_in(file, "name") or stem(file)

    def _text_in(self, file: str, key: str) -> str:
        try:
            text = self.document(file).get((key,))
        except RollforError:
            return ""
        return text if isinstance(text, str) and text.strip() else ""

    def named(self, who: str, directories: tuple[str, ...], exactly: bool = False) -> str | None:
        """The file of the character that `who` means."""
        names = {file: self.name_in(file) for directory in directories for file in self.sheets(directory)}
        key = squash(who)
        found = [file for file in names if who.lower() in (file.lower(), file.partition("/")[2].lower())]
        found = found or [file for file, name in names.items() if name.casefold() == who.casefold()]
        found = found or [file for file, name in names.items() if key and squash(name) == key]
        found = found or [file for file in names if key and squash(stem(file)) == key]
        if not found and not exactly:
            begun = matches(who, list(names.values()))
            found = [file for file, name in names.items() if name in begun]
        if len(found) > 1:
            options = " or ".join(f"{names[file]} ({file})" for file in found)
            raise RollforError(f'"{who}" could be {options}. Type more of the name, or the file\'s name.')
        return found[0] if found else None

    def moved(self, file: str, name: str | None) -> str | None:
        """Where a file that the ledger names is now. A renamed sheet is known by its character's name."""
        directory = file.partition("/")[0]
        if self.document(file).data is not None:
            return file
        if directory == CAMPAIGNS:
            return self.campaign_file if self.campaign.data is not None else None
        return self.named(name, (directory,), exactly=True) if name else None

    def find(self, who: str, directories: tuple[str, ...] = (CHARACTERS,)) -> str:
        if file := self.named(who, directories):
            return file
        sources = self._sources(CHARACTERS)
        foreign = [
            it for it in self.listing(CHARACTERS) if it.lower().endswith(_IMPORTABLE) and it not in sources
        ]
        for file in foreign:
            if squash(who) and squash(who) in squash(stem(file)):
                raise RollforError(_not_native(file))
        if NPCS not in directories and (npc := self.named(who, (NPCS,))):
            raise RollforError(f"{self.name_in(npc)} is in npcs/, and can only be the opponent in a contest.")
        files = [file for directory in directories for file in self.sheets(directory)]
        if not files and not foreign:
            raise RollforError(
                f"There are no characters in {self.root / CHARACTERS}. Add one with `rollfor new` or "
                "`rollfor import`."
            )
        refusal = unknown("character", who, [self.name_in(file) for file in files])
        raise RollforError(f"{refusal} {_not_native(foreign[0])}") if foreign else refusal

    def party(self) -> list[str]:
        """The party's files: those that the campaign names or, if it names none, everyone."""
        everyone = self.sheets(CHARACTERS)
        by_name = {file.lower(): file for file in everyone}
        party = []
        for member in self.campaign.items("party"):
            name = str(member).replace("\\", "/").removeprefix(f"{CHARACTERS}/")
            file = by_name.get(f"{CHARACTERS}/{name.lower()}")
            if not file and "/" not in name:
                file = self.named(stem(name) if name.lower().endswith(".json") else name, (CHARACTERS,), True)
            if not file:
                raise RollforError(
                    f'{self.campaign_file}: "party" names {str(member)[:80]}, which is not in characters/. '
                    "Correct the name or take it out."
                )
            party.append(file)
        return list(dict.fromkeys(party)) or everyone


def _not_native(file: str) -> str:
    return f'{file} is not a native sheet. Bring it in with `rollfor import "{file}"`.'


def stem(file: str) -> str:
    return file.rpartition("/")[2].rpartition(".")[0]


def new_campaign(name: str, rules: str) -> dict[str, Any]:
    return {"name": name, "rules": rules, "session_log": [], "time": {}}


@lru_cache(maxsize=1024)
def _character(file: str, raw: bytes, rules: Ruleset) -> Character:
    document = Document(file, raw)
    with document.blamed():
        return read_character(document.data or {}, rules)
