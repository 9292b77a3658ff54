"""Keys: the same request with the same key is done once."""

import msgspec

from rollfor.campaign.folder import stem
from rollfor.campaign.ledger import digest
from rollfor.campaign.store import Session
from rollfor.errors import RollforError
from rollfor.rules.durations import HOUR
from rollfor.table.entry import Entry, decode

LONGEST_KEY = 200


class Key:
    """`request` is everything that makes two requests the same. A lasting key never expires."""

    def __init__(self, key: str | None, *request: object, lasting: bool = False) -> None:
        if key is not None and not 0 < len(str(key)) <= LONGEST_KEY:
            raise RollforError(f"A key has from 1 to {LONGEST_KEY} characters.")
        self._key = None if key is None else f"{'call' if lasting else 'key'}:{key}"
        self._request, self._lasting = request, lasting

    def __bool__(self) -> bool:
        return self._key is not None

    def _digest(self) -> str:
        return digest(msgspec.json.encode(self._request, order="sorted"))

    def earlier(self, session: Session) -> Entry | None:
        found = self._key and session.ledger.keyed(stem(session.folder.campaign_file), self._key)
        if not found:
            return None
        request, number = found
        if request != self._digest():
            raise RollforError(
                f"That key was used for another request, #{number}. Give this one a key of its own."
            )
        return decode(session.ledger.record(number) or "")

    def keep(self, session: Session, entry: Entry) -> None:
        if self._key:
            campaign = stem(session.folder.campaign_file)
            session.ledger.keep_key(
                campaign, self._key, self._digest(), entry.id, None if self._lasting else HOUR
            )
