"""Words to merchants, by a name or by any of its spellings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from beanchain.books import Merchant
from beanchain.books.words import Words, fold, is_unspaced, stem, stems, within
from beanchain.ledger.catalog import Catalog
from beanchain.planners.builtin.linking.link import Fit, Link
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.query.tree import Mentions, OneOf

_MOST_NAMED = 3
_MOST_LISTED = 12  # more merchants than these are named by the text that they share


def _key(name: str) -> Words:
    words = tuple(word for word in stems(name) if word != "and")
    return words[1:] if words[:1] == ("the",) and len(words) > 1 else words


class _Lines:
    """One text with a line a name: searching it is faster than indexing ten thousand names."""

    def __init__(self, names: Sequence[str]) -> None:
        self.text = fold("\n".join(name.replace("\n", " ") for name in names))

    def having(self, words: Words) -> Iterator[int]:
        """The lines that may have the words: a cheap first cut, by the letters that stay put."""
        letters = "".join(words).removesuffix("y")
        pattern = r"[ es]{0,3}?(?:and )?".join(map(re.escape, letters)).replace("y", "[yi]")
        if not is_unspaced(letters):  # from a word's start; the look back keeps the search quick
            pattern = pattern.replace(letters[0], rf"{letters[0]}(?<!\w.)", 1)
        line, position, last = 0, 0, -1
        for match in re.finditer(pattern, self.text):
            line += self.text.count("\n", position, match.start())
            position = match.start()
            if line != last:
                yield (last := line)


class MerchantIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._merchants = catalog.books.merchants
        self._spellings = [payee for payee in catalog.payees if payee.name != payee.merchant]
        self._names = _Lines([merchant.name for merchant in self._merchants])
        self._spelt = _Lines([payee.name for payee in self._spellings])
        self._from_notes = not catalog.payees

    @cached_property
    def words(self) -> set[str]:
        return set(self._names.text.split())

    @cached_property
    def _by_name(self) -> dict[str, Merchant]:
        return {merchant.name: merchant for merchant in self._merchants}

    def find(self, words: Words) -> Iterator[Link]:
        if "and" in (words[0], words[-1]):
            return
        words = tuple(word for word in words if word != "and")
        if len("".join(words)) < 2 or words[0] not in fold(words[0]):
            return
        fits = self._by_names(words)
        if max(fits.values(), default=Fit.MENTION) < Fit.WHOLE:
            fits = (
                self._by_spellings(words) | {m: f for m, f in fits.items() if f > Fit.MENTION}
                or fits
            )
        if self._from_notes and vocabulary().concepts(words):
            return  # "Coffee with Sam" names no shop
        whole = [merchant for merchant, fit in fits.items() if fit == Fit.WHOLE]
        starting = [merchant for merchant, fit in fits.items() if fit == Fit.PART]
        if len(whole) == 1 or (not whole and (whole := _bare(starting, words))):
            [one] = whole
            yield _among_namesakes(one, [m for m in starting if m != one], fits[one])
        elif not whole and _are_one(starting, words):
            yield _link(starting, Fit.PART)
        else:
            yield from (_link([merchant], fit) for merchant, fit in fits.items())

    def _by_names(self, words: Words) -> dict[Merchant, Fit]:
        found = (
            (m, _fit(words, m.name))
            for m in map(self._merchants.__getitem__, self._names.having(words))
        )
        return {merchant: fit for merchant, fit in found if fit}

    def _by_spellings(self, words: Words) -> dict[Merchant, Fit]:
        """Only the name in a spelling counts, and not the town or the card's processor."""
        if len(words) == 1 and vocabulary().entry(words):
            return {}
        fits: dict[Merchant, Fit] = {}
        for payee in map(self._spellings.__getitem__, self._spelt.having(words)):
            merchant = self._by_name[payee.merchant]
            if _fit(words, payee.name) == Fit.WHOLE:
                fits[merchant] = Fit.WHOLE
            elif merchant not in fits and _name_in(payee.name)[: len(words)] == words:
                fits[merchant] = Fit.PART
        return fits


def _name_in(text: str) -> Words:
    from beanchain.books.merchants import name_words

    return _key(" ".join(name_words(text)))


def _fit(words: Words, name: str) -> Fit | None:
    key, squashed = _key(name), "".join(words)
    if stem("".join(key)) == stem(squashed):
        return Fit.WHOLE
    if is_unspaced(squashed) and squashed in "".join(key):
        return Fit.PART if "".join(key).startswith(squashed) else Fit.MENTION
    return Fit.PART if key[: len(words)] == words else Fit.MENTION if within(words, key) else None


def _bare(merchants: list[Merchant], words: Words) -> list[Merchant]:
    """The one whose name is just the words, but for its legal form or domain."""
    bare = [m for m in merchants if len(merchants) > 1 and _name_in(m.name) == words]
    return bare if len(bare) == 1 else []


def _are_one(merchants: list[Merchant], words: Words) -> bool:
    """Whether bank lines that start alike are one party, though the books could not be sure."""
    alike = len(words) > 1 or len({merchant.account for merchant in merchants}) == 1
    return len(merchants) > 1 and alike and all(merchant.name.isupper() for merchant in merchants)


def _among_namesakes(one: Merchant, others: list[Merchant], fit: Fit) -> Link:
    """Other names that begin with this one's are said; a likely spelling of it is offered."""
    link = _link([one], fit)
    if likely := [m for m in others if m.name.isupper() and m.account == one.account]:
        return replace(link, rivals=(_link([one, *likely], fit),))
    if not others:
        return link
    remark = "; ".join(filter(None, (link.remark, f"not {_some(others)}")))
    return replace(link, exact=False, remark=remark)


def _link(merchants: list[Merchant], fit: Fit) -> Link:
    spellings = sum(merchant.spellings for merchant in merchants)
    return Link(
        "payee",
        OneOf("merchant", tuple(merchant.name for merchant in merchants)),
        fit,
        _some(merchants),
        exact=fit == Fit.WHOLE and spellings == 1,
        remark=f"{spellings:,} spellings" if spellings > 1 else "",
    )


def _some(merchants: list[Merchant]) -> str:
    names = [merchant.name for merchant in merchants]
    more = len(names) - _MOST_NAMED
    return " + ".join(names[:_MOST_NAMED]) + (f" + {more:,} more" if more > 0 else "")


def all_merchants(links: list[Link], text: str) -> Link:
    """The reading that takes every merchant that some words may mean."""
    names = tuple(n for link in links if isinstance(link.filter, OneOf) for n in link.filter.values)
    if len(names) > _MOST_LISTED:
        label = f'all payees with "{text}"'
        return Link("narration", Mentions(text.lower(), place="payee"), Fit.PART, label)
    return Link("payee", OneOf("merchant", names), Fit.PART, f"all {len(names)} together")
