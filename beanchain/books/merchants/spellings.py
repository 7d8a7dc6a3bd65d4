"""The text that names the party of each sighting: its payee, or a part of its narration."""

from collections.abc import Iterable, Mapping, Sequence

from beanchain.books.merchants.bank_words import WALLETS
from beanchain.books.merchants.boilerplate import reread_after_openings
from beanchain.books.merchants.common_words import OUTLETS
from beanchain.books.merchants.names import NOTHING, Sighting, telling
from beanchain.books.merchants.narrations import is_bank_text, is_name, possible_names
from beanchain.books.merchants.reading import Reading, read

# With fewer of its transactions having a payee, a ledger keeps its names in the narrations.
_LEAST_SHARE_WITH_PAYEE = 0.1


def only_carries(payee: Reading) -> bool:
    """Whether a payee is a wallet or a bank's boilerplate, so that the narration may say more."""
    return not payee.words or "".join(payee.words) in WALLETS


class Spellings:
    """Each text that names a party, with its reading and the accounts that it posts to."""

    def __init__(self, sightings: Sequence[Sighting], stated: Mapping[str, str]) -> None:
        self.accounts: dict[str, frozenset[str]] = {}
        self.from_narration: dict[tuple[str | None, str], str] = {}
        self._stated = stated
        with_payee = total = 0
        for payee, _, count, accounts, _ in sightings:
            total += count
            if payee:
                with_payee += count
                if self.accounts.get(payee) != accounts:
                    self._note(payee, accounts)
        self._narration_is_payee = with_payee < _LEAST_SHARE_WITH_PAYEE * total
        self._payees = frozenset(self.accounts)
        self.readings = {payee: read(payee) for payee in self.accounts}
        carriers = {
            payee
            for payee, reading in self.readings.items()
            if only_carries(reading) and payee not in stated
        }
        if unnamed := [each for each in sightings if not each.payee or each.payee in carriers]:
            self._read_narrations(unnamed, carriers)
        self.readings |= reread_after_openings(self.readings, self.accounts)

    def of(self, sighting: Sighting) -> str | None:
        return self.from_narration.get(sighting[:2]) or sighting.payee

    def _note(self, text: str, accounts: frozenset[str]) -> None:
        known = self.accounts.get(text)
        if known is None:
            self.accounts[text] = accounts
        elif not accounts <= known:
            self.accounts[text] = known | accounts

    def _read_narrations(self, sightings: Iterable[Sighting], carriers: set[str]) -> None:
        known = {"".join(read(name).words): NOTHING for name in self._stated.values()}
        for payee, reading in self.readings.items():
            if payee not in carriers:
                key = "".join(reading.words)
                known[key] = known.get(key, NOTHING) | telling(self.accounts[payee])
        known.pop("", None)
        for sighting in sightings:
            if found := self._find_party(sighting, known):
                text, reading = found
                self.readings[text] = reading
                self.from_narration[sighting[:2]] = text
                self._note(text, sighting.accounts)

    def _find_party(
        self, sighting: Sighting, known: Mapping[str, frozenset[str]]
    ) -> tuple[str, Reading] | None:
        narration = sighting.narration
        if not sighting.payee and narration in self._stated:
            return narration, read(narration)
        whole = read(narration)
        if "".join(whole.words) in known and not narration.islower():
            if is_name(whole) or narration in self._payees:
                return narration, whole
        candidates = [
            (text, whole if text == narration else read(text)) for text in possible_names(narration)
        ]
        if whole.by_card and whole.from_bank:
            candidates.insert(0, (narration, whole))
        accounts = telling(sighting.accounts)
        for position, (text, reading) in enumerate(candidates):
            key = "".join(reading.words)
            if key not in known and reading.words[1:] and reading.words[-1] in OUTLETS:
                key = "".join(reading.words[:-1])
            if key in known and is_name(reading) and not accounts.isdisjoint(known[key]):
                return text, reading
            if position == 0 and is_bank_text(reading, bool(sighting.accounts)):
                # Beside a payee, or in a note like "VAT return", capitals alone are no shop.
                is_bank_line = narration.isupper() and not sighting.payee
                if is_bank_line or reading.trimmed or reading.by_card or key in known:
                    return text, reading
            if self._narration_is_payee and not sighting.payee and is_name(reading):
                if position == 0 or not text.islower():
                    return text, reading
        return None
