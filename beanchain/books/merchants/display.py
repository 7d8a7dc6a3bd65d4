"""The name under which a merchant is shown."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from beanchain.books.merchants.names import Name
from beanchain.books.merchants.reading import Reading


def display_names(names: Iterable[Name], stated: Iterable[str]) -> dict[Name, str]:
    """A display name for each root. No two are alike, and none takes a name that a user stated."""
    roots: list[Name] = []
    forms: dict[Name, list[Name]] = {}
    for name in names:
        if name.parent is None:
            roots.append(name)
        else:
            forms.setdefault(name.root(), []).append(name)
    taken = {name.casefold() for name in stated}
    shown = {}
    for root in sorted(roots, key=attrgetter("key")):
        if root.stated is not None:
            shown[root] = root.stated
            continue
        if len(root.spellings) == 1 and root not in forms:
            ((text, reading),) = root.spellings.items()
        else:
            text, reading = _best_spelling([root, *forms.get(root, ())])
        best = reading.shown if reading.trimmed and reading.shown else text
        if best.casefold() in taken:
            best = next(each for each in _other_names(text) if each.casefold() not in taken)
        taken.add(best.casefold())
        shown[root] = best
    return shown


def _best_spelling(family: list[Name]) -> tuple[str, Reading]:
    _, text, reading = min(
        (_faults(name, text, reading), text, reading)
        for name in family
        for text, reading in name.spellings.items()
    )
    return text, reading


def _faults(name: Name, text: str, reading: Reading) -> tuple[int, ...]:
    """Worst first. How often a spelling is used plays no part, so new entries change little."""
    shown = reading.shown
    return (
        reading.from_bank,
        reading.trimmed or reading.before_star > 0,
        shown.islower(),
        name.parent is not None,
        "." in shown,
        shown.isupper() or shown.partition(" ")[0].isupper(),
        not reading.trimmed and shown != text,
        shown.isascii() and "'" not in shown,
        -len(reading.words),
        len(shown),
    )


def _other_names(text: str) -> Iterator[str]:
    yield text
    number = 2
    while True:
        yield f"{text} ({number})"
        number += 1
