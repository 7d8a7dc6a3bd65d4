"""Words to merchants, by a name or by any of its spellings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from beanchain.books import Merchant
from beanchain.books.vocabulary import names as vocabulary
from beanchain.books.words import Words, fold, is_unspaced, stem, stems, within
from beanchain.language.lexicon import english
from beanchain.language.linking.link import Fit, Link
from beanchain.ledger.catalog import Catalog
from beanchain.query.tree import Mentions, OneOf

_MOST_NAMED = 3
_FEWEST_CONSONANTS = 4
_MOST_LISTED = 12  # more merchants than these are named by the text that they share


def _key(name: str) -> Words:
    words = tuple(word for word in stems(name) if word != "and")
    return words[1:] if words[:1] == ("the",) and len(words) > 1 else words


def _skeleton(text: str) -> str:
    """The letters that neither spacing nor a plural changes."""
    return text.replace(" ", "").replace("e", "").replace("s", "").replace("y", "i")


class _Lines:
    """One text with a line a name: searching it is faster than indexing ten thousand names."""

    def __init__(self, names: Sequence[str]) -> None:
        self.text = fold("\0".join(names).replace("\n", " ").replace("\0", "\n"))
        self._skeleton = _skeleton(self.text.replace(" and ", " "))

    def having(self, words: Words) -> Iterator[int]:
        """The lines that may have the words: a cheap first cut, by the letters that stay put."""
        letters = "".join(words).removesuffix("y")
        if _skeleton(letters) not in self._skeleton:  # most words are in no name
            return
        pattern = r"[ es]{0,3}?(?:and )?".join(map(re.escape, letters)).replace("y", "[yi]")
        if not is_unspaced(letters):  # from a word's start; the look back keeps the search quick
            pattern = pattern.replace(letters[0], rf"{letters[0]}(?<!\w.)", 1)
            pattern += r"\w{0,4}\b"  # to a word's end, but for what stemming took off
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
        if Fit.WHOLE not in fits.values():
            fits = {
                m: max(f, fits.get(m, f)) for m, f in (fits | self._by_spellings(words)).items()
            }
        if not fits or (self._from_notes and vocabulary().concepts(words)):
            return  # "Coffee with Sam" names no shop
        best = max(fits.values())
        meant = _meant([merchant for merchant, fit in fits.items() if fit == best], best, words)
        if meant is None:
            yield from (_link([merchant], fit) for merchant, fit in fits.items())
            return
        others = [merchant for merchant in fits if merchant not in meant]
        likely = [*self._without_vowels(words), *self._in_the_same_town(meant, others, words)]
        yield _among_namesakes(meant, others, likely, best, words)

    def _in_the_same_town(
        self, meant: list[Merchant], others: list[Merchant], words: Words
    ) -> list[Merchant]:
        """Longer names whose bank lines start and end as this one's do."""

        def endings(merchant: Merchant) -> set[Words]:
            lines = (stems(p.name) for p in self._spellings if p.merchant == merchant.name)
            return {tuple(filter(str.isalpha, line))[-2:] for line in lines}

        longer = [merchant for merchant in others if _key(merchant.name)[: len(words)] == words]
        own = {end for m in meant for end in endings(m) if not {*end} & {*words}} if longer else ()
        return [merchant for merchant in longer if own and endings(merchant) & {*own}]

    def _without_vowels(self, words: Words) -> list[Merchant]:
        """Bank lines that may be this name, though they have only its consonants."""
        short = words[0][0] + re.sub("[aeiou]", "", words[0][1:])
        if len(words) > 1 or len(short) < _FEWEST_CONSONANTS or short == words[0]:
            return []
        found = (self._merchants[line] for line in self._names.having((short,)))
        return [m for m in found if m.name.isupper() and _key(m.name)[:1] == (short,)]

    def _by_names(self, words: Words) -> dict[Merchant, Fit]:
        found = (
            (m, _fit(words, m.name))
            for m in map(self._merchants.__getitem__, self._names.having(words))
        )
        return {merchant: fit for merchant, fit in found if fit}

    def _by_spellings(self, words: Words) -> dict[Merchant, Fit]:
        """Only the name in a spelling counts, and not the town or the card's processor."""
        if len(words) == 1 and english().has(words):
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


def _meant(best: list[Merchant], fit: Fit, words: Words) -> list[Merchant] | None:
    """Of the merchants that fit equally well, the one party that they come to, if they do."""
    if len(best) == 1 or fit == Fit.WHOLE:  # names that are whole differ only by a plural
        return best
    if fit == Fit.PART:
        bare = [m for m in best if _name_in(m.name) == words]  # but for a legal form or a domain
        if len(bare) == 1:
            return bare
    return best if fit == Fit.PART and _are_bank_lines_of_one(best, words) else None


def _are_bank_lines_of_one(merchants: list[Merchant], words: Words) -> bool:
    """Bank lines that start alike are one party, even where the books could not be sure."""
    alike = len(words) > 1 or len({merchant.account for merchant in merchants}) == 1
    starts = all(m.name.isupper() and _key(m.name)[: len(words)] == words for m in merchants)
    return alike and starts


def _among_namesakes(
    meant: list[Merchant], others: list[Merchant], doubtful: list[Merchant], fit: Fit, words: Words
) -> Link:
    """Other names that hold this one are said. Those that may well be it are offered."""
    if others and len(words) > 1 and _are_bank_lines_of_one([*meant, *others], words):
        meant, others = [*meant, *others], []
    link, accounts = _link(meant, fit), {merchant.account for merchant in meant}
    # Without spaces, nothing shows where a name ends and a branch or a platform's word begins.
    near = [m for m in others if m.account in accounts or is_unspaced(m.name)]
    likely = [merchant for merchant in near if not _is_a_full_name(merchant.name, words)]
    if likely := list(dict.fromkeys([*likely, *doubtful])):
        return replace(link, rivals=(_link([*meant, *likely], fit),))
    if not others:
        return link
    remark = "; ".join(filter(None, (link.remark, f"not {_some(others)}")))
    return replace(link, exact=False, remark=remark)


def _is_a_full_name(name: str, words: Words) -> bool:
    """Whether a person wrote it, with other words that make it another's name."""
    written = not (name.isupper() or is_unspaced(name))
    return written and not any(_key(piece) == words for piece in re.split(r"[:(),/*|]| - ", name))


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
