"""From a file to its characters: recognise the format, find each character, read it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.names import fold, squash
from rollfor.rules import Ruleset, load_ruleset, read_character
from rollfor.rules.loading import BUILT_IN
from rollfor.sheets import dndbeyond, foundry, plain, spellings
from rollfor.sheets.documents import load_json, load_yaml
from rollfor.sheets.draft import EXPERTISE, Draft, NoScoresError, require_few_characters
from rollfor.sheets.native import native_sheet
from rollfor.sheets.reconciling import reconcile
from rollfor.sheets.scores import require_scores
from rollfor.sheets.values import Data, shown, text_of
from rollfor.sheets.vetting import vet
from rollfor.sheets.vocabulary import Vocabulary

LARGEST_FILE = 32_000_000
MOST_VALUES = 200_000
_DEEPEST_WRAPPER = 5
_GENERIC_NAME = re.compile(
    r"((player|my|the|pc|char|characters?|sheet|index|readme|stats|data|export|actor|mechanics|\d) ?)*"
)


class Imported(Struct, frozen=True):
    """One character of a file. `format` is "dndbeyond", "foundry", "json", "yaml", "markdown" or "pdf"."""

    sheet: dict[str, Any]
    format: str
    warnings: list[str]


def read_sheets(path: Path, rules: Ruleset) -> list[Imported]:
    """Every character in the file, as a native sheet. If one is refused, all are."""
    try:
        content = _content(path)
        words = Vocabulary(rules)
        try:
            drafts = _drafts(content, path.suffix.lower(), words)
        except NoScoresError:
            _refuse_other_game(content, path.suffix.lower(), rules)
            raise
        _name_all([draft for _, draft in drafts], path)
        among_totals = any(total > EXPERTISE for _, draft in drafts for total in draft.totals.values())
        imported = []
        for kind, draft in drafts:
            draft.among_totals = among_totals
            with _naming(draft.name, among=len(drafts)):
                imported.append(_finished(draft, kind, words))
        return imported
    except RollforError as error:
        raise RollforError(f"{text_of(path.name)} was not imported. {error}") from None


@contextmanager
def _naming(name: str, among: int) -> Iterator[None]:
    """Say which of several characters a refusal is about."""
    try:
        yield
    except RollforError as error:
        if among > 1 and name:
            raise type(error)(f"See {shown(name)}. {error}") from None
        raise


def _content(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise RollforError("It isn't a file. Name the sheet's own file.")
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise RollforError(f"It can't be opened ({error.strerror}). Check the path.") from None
    if len(content) > LARGEST_FILE:
        raise RollforError(f"It is larger than {LARGEST_FILE // 10**6} MB. Export one character at a time.")
    if not content.strip():
        raise RollforError("It is empty. Save or export the sheet again.")
    return content


def _drafts(content: bytes, suffix: str, words: Vocabulary) -> list[tuple[str, Draft]]:
    if b"%PDF-" in content[:1024]:
        from rollfor.sheets.pdf import read_pdf

        return [("pdf", read_pdf(content, words))]
    # Saved from a chat, a sheet may still be inside its code fence.
    fenced = content[:200].lstrip().startswith(b"```")
    if suffix in (".yml", ".yaml") and not fenced:
        kind, data = "yaml", load_yaml(content, words)
    elif not fenced and (suffix == ".json" or re.match(rb'\W*?\{\s*"', content[:200])):
        kind, data = "json", load_json(content, words)
    else:
        from rollfor.sheets.markdown import read_markdown

        return [("markdown", draft) for draft in read_markdown(content, words)]
    _require_small(data)
    characters = list(_characters(data, words))
    require_few_characters(len(characters))
    found = []
    for character in characters:
        with _naming(plain.name_of(character), among=len(characters)):
            if dndbeyond.is_export(character):
                found.append(("dndbeyond", dndbeyond.read_export(character, words)))
            elif foundry.is_actor(character):
                found.append(("foundry", foundry.read_actor(character, words)))
            else:
                found.append((kind, plain.read_character_data(character, words)))
    if not found:
        require_scores({}, words)
    return found


def _is_export(data: Data) -> bool:
    return dndbeyond.is_export(data) or foundry.is_actor(data)


def _require_small(data: Any) -> None:
    """An export is read by its known keys, but anything else is searched value by value."""
    pending, count = [data], 0
    while pending:
        value = pending.pop()
        if isinstance(value, list) or (isinstance(value, dict) and not _is_export(value)):
            count += len(value)
            if count > MOST_VALUES:
                raise RollforError(f"It has more than {MOST_VALUES:,} values. Import the sheet's part alone.")
            pending += value.values() if isinstance(value, dict) else value


def _characters(data: Any, words: Vocabulary, depth: int = 0) -> Iterator[Data]:
    """Each object that is a character, inside any wrappers, lists or maps of names."""
    if depth > _DEEPEST_WRAPPER:
        return
    if isinstance(data, list):
        for member in data:
            yield from _characters(member, words, depth + 1)
    elif isinstance(data, dict):
        if _is_export(data) or plain.is_character(data, words):
            yield data
            return
        found = [
            (key, character)
            for key, value in data.items()
            for character in _characters(value, words, depth + 1)
        ]
        holders = {key for key, _ in found}
        beside = {key: value for key, value in data.items() if key not in holders}
        nameless = sum(not plain.name_of(character) for _, character in found)
        for key, character in found:
            is_group = _GENERIC_NAME.fullmatch(fold(key[:100])) or squash(key[:100]) in spellings.GROUPS
            if _is_export(character):
                yield character
            elif name := plain.name_of(character):
                yield (
                    beside | character | {"character name": name}
                    if len(found) == 1 and is_group
                    else character
                )
            elif nameless == 1 and (is_group or plain.name_of(beside)):
                # Only the numbers were grouped under this key; the rest of the sheet stands beside it.
                yield beside | character
            else:
                yield character if is_group else character | {"name": key}


def _refuse_other_game(content: bytes, suffix: str, rules: Ruleset) -> None:
    tried = [rules.abilities.keys()]
    for other in map(load_ruleset, BUILT_IN):
        if other.abilities.keys() in tried:
            continue
        tried.append(other.abilities.keys())
        try:
            _drafts(content, suffix, Vocabulary(other))
        except RollforError:
            continue
        raise RollforError(
            f"It is a sheet for the {other.name} rules, and this campaign uses {rules.name}. "
            f"Import it into a campaign made with `rollfor init DIR --rules {other.name}`."
        )


def _name_all(drafts: list[Draft], path: Path) -> None:
    """A lone character without a name takes the file's or, for "feri/character.md", the folder's."""
    if len(drafts) == 1 and not drafts[0].name:
        generic = _GENERIC_NAME.fullmatch(fold(path.stem))
        name = text_of(re.sub("[_-]", " ", (generic and path.resolve().parent.name) or path.stem))
        drafts[0].name = name.title() if name.islower() else name
        drafts[0].warnings.append(f"It gives no name; {shown(drafts[0].name)} is taken from its path.")
    seen = set()
    for draft in drafts:
        if not draft.name or fold(draft.name) in seen:
            raise RollforError("It holds several characters without a name of their own. Name each one.")
        seen.add(fold(draft.name))


def _finished(draft: Draft, kind: str, words: Vocabulary) -> Imported:
    vet(draft, words)
    reconcile(draft, words)
    sheet = native_sheet(draft, words.rules)
    warnings = [*draft.warnings, *read_character(sheet, words.rules).warnings]
    return Imported(sheet, kind, list(dict.fromkeys(warnings)))
