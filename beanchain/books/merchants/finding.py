"""From a ledger's sightings to its merchants."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from beanchain.books.merchants.bank_words import WALLETS
from beanchain.books.merchants.display import display_names
from beanchain.books.merchants.joining import join_names
from beanchain.books.merchants.names import NOTHING, Name, Sighting, find_places, gather
from beanchain.books.merchants.reading import read
from beanchain.books.merchants.spellings import Spellings


def are_one_party(one: str, other: str) -> bool:
    readings = {one: read(one), other: read(other)}
    if not (one.strip() and other.strip()):
        return False
    names = gather(readings, dict.fromkeys(readings, frozenset({"one account"})), set())
    if len(names) > 1:
        join_names(names, set())
    return len({name.root() for name in names.values()}) == 1


def merchants_of(
    sightings: Sequence[Sighting], stated: Mapping[str, str]
) -> dict[tuple[str | None, str], str]:
    stated = _in_one_case(stated)
    spellings = Spellings(sightings, stated)
    readings = {text: each for text, each in spellings.readings.items() if text not in stated}
    accounts = dict(spellings.accounts)
    for text, given in stated.items():
        accounts[given] = accounts.get(given, NOTHING) | spellings.accounts.get(text, NOTHING)
        readings[given] = read(given)
    places = find_places(readings.values())
    names = gather(readings, accounts, places)
    name_of = {text: name for name in names.values() for text in name.spellings}
    _set_apart(names, name_of, stated)
    _mark_stated(names, name_of, stated)
    linked = [
        (name_of[stated.get(spelling, spelling)], sighting)
        for sighting in sightings
        if sighting.links and (spelling := spellings.of(sighting))
    ]
    join_names(names, places, linked)

    shown = display_names(names.values(), stated.values())
    merchant_of = {text: shown[name.root()] for text, name in name_of.items()}
    merchant_of.update({given: given for given in stated.values()} | stated)
    merchants: dict[tuple[str | None, str], str] = {
        (payee, narration): merchant_of[payee] for payee, narration, _, _, _ in sightings if payee
    }
    merchants.update({key: merchant_of[text] for key, text in spellings.from_narration.items()})
    return merchants


def _in_one_case(stated: Mapping[str, str]) -> dict[str, str]:
    """Stated names that differ only in letter case are one name."""
    usual = {name.casefold(): name for name in sorted(stated.values())}
    return {text: usual[name.casefold()] for text, name in stated.items() if name.strip()}


def _set_apart(names: dict[str, Name], name_of: dict[str, Name], stated: Mapping[str, str]) -> None:
    """Stating "Acme Inc" as its own name can only be meant to part it from "Acme Ltd"."""
    for given in sorted(text for text in stated if stated[text] == text):
        name = name_of[given]
        rest = [text for text in name.spellings if _letters(text) != _letters(given)]
        if any(not name.spellings[text].from_bank for text in rest):
            own = names[f"{name.key} {given}"] = Name(f"{name.key} {given}", ())
            for text in name.spellings.keys() - rest:
                own.spellings[text] = name.spellings.pop(text)
                name_of[text] = own


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _mark_stated(
    names: Mapping[str, Name], name_of: Mapping[str, Name], stated: Mapping[str, str]
) -> None:
    """Let a stated name take in the spellings that are like it, or like those it was given to."""
    claims: dict[Name, set[str]] = defaultdict(set)
    for given in set(stated.values()):
        claims[name_of[given]].add(given)
    named = set(claims)
    for text, given in stated.items():
        name = names.get("".join(read(text).words))
        if name and name not in named and name.from_bank and name.key not in WALLETS:
            # "Acme North" for "ACME #12" sets one branch apart, and says nothing of the others.
            if not name_of[given].key.startswith(name.key):
                claims[name].add(given)
    for name, givens in claims.items():
        if len(givens) == 1:
            name.stated = min(givens)
