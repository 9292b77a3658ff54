"""What every operation of a `Table` shares: the store, the dice, and doing a keyed request once."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from rollfor.campaign.folder import find_root
from rollfor.campaign.store import Session, Store
from rollfor.dice import Source, secure_face
from rollfor.errors import RollforError
from rollfor.referee import llm
from rollfor.table import books, verdicts
from rollfor.table.entry import Entry
from rollfor.table.keys import Key
from rollfor.table.results import Result, result_of
from rollfor.table.rulebook import load_ruleset


class NoCampaignError(RollforError):
    """No folder was named, and none was found."""


class TableBase:
    def __init__(
        self, folder: str | Path | None = None, campaign: str | None = None, *, source: Source = secure_face
    ) -> None:
        """Without `folder`, the nearest campaign folder upward. `source` throws the dice."""
        root = find_root(Path.cwd()) if folder is None else Path(folder).expanduser()
        if root is None:
            raise NoCampaignError(
                "This is not a campaign folder. Start one with `rollfor init`, name one with -C DIR, or try "
                "the built-in party with --sample."
            )
        if not root.is_dir():
            raise RollforError(f"There is no folder {root}. Start one with `rollfor init {root}`.")
        self.root = root.resolve()
        self._source = source
        self._store = Store(self.root, campaign, load_ruleset)
        self._on_close = ExitStack()

    def close(self) -> None:
        self._store.close()
        self._on_close.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _once(self, key: Key, operation: Callable[[Session], Entry]) -> Result:
        """Run an operation in one transaction, unless its key has been used."""
        with self._store.writing() as session:
            entry = earlier = key.earlier(session)
            if entry is None:
                entry = operation(session)
                key.keep(session, entry)
        result = result_of(entry)
        result.replayed, result.notices = earlier is not None, session.notices
        return result

    def _rolled_once(self, key: Key, operation: Callable[[Session], Entry]) -> Result:
        """As `_once`; then a language model, if there is one, retells the result outside the lock."""
        model = llm.configured()
        result = self._once(key, operation)
        entry = result.entry
        if model is None or result.replayed or entry.story is None:
            return result
        try:
            told = model.narrate(verdicts.attempts(entry), entry.success, entry.story)
            with self._store.writing() as session:
                now = books.entry_numbered(session, entry.id)
                if now.story == entry.story:  # else a spend has changed the result meanwhile
                    now.model_narration = told
                    books.store(session, now, "narrate")
            entry.model_narration = told
        except (llm.ModelFailed, RollforError) as error:
            result.notices = [*result.notices, str(error)]
        return result
