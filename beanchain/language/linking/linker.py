"""Everything in one ledger that some words may mean."""

import re
from collections.abc import Iterator
from functools import cached_property

from beanchain.books.vocabulary import names as vocabulary
from beanchain.books.words import Words, is_unspaced, name_stems, stems, within
from beanchain.language.linking.accounts import AccountIndex
from beanchain.language.linking.link import Fit, Link, meta_link, tag_link
from beanchain.language.linking.merchants import MerchantIndex
from beanchain.query.tree import Accounts, Event, Mentions, OneOf, Place
from beanchain.store import literal
from beanchain.store.patterns import escaped
from beanchain.workspace import Workspace

_SHORT_WORD = 4  # a word this short is inside too many others: "tea" in "steam"
_SIGNS = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee"}

_NOT_A_CLASS = ("name", "price", "precision", "export", "quote")  # keys that tools read


class Linker:
    def __init__(self, workspace: Workspace) -> None:
        catalog, aliases = workspace.catalog, workspace.settings.aliases
        self.catalog, self.calendar, self.database = catalog, workspace.calendar, workspace.database
        self.accounts = AccountIndex(catalog, aliases)
        self.merchants = MerchantIndex(catalog)
        self._aliases = {stems(alias): target for alias, target in aliases.items()}
        self._tags = {tag: name_stems(tag) for tag in catalog.tags}
        self._values = [(k, v, name_stems(v)) for k, values in catalog.meta.items() for v in values]
        self._found: dict[Words, tuple[Link, ...]] = {}

    def find(self, words: Words) -> tuple[Link, ...]:
        """Every link but to narrations, which are the last resort."""
        if not words:
            return ()
        if words not in self._found:
            self._found[words] = (
                *self.accounts.find(words),
                *self._meta_values(words),
                *self._tags_named(words),
                *self._commodities(words),
                *self._classes(words),
                *self.merchants.find(words),
                *self._aliased(words),
            )
        return self._found[words]

    @cached_property
    def words(self) -> set[str]:
        """The words of the ledger's names, for mending typos."""
        labels = (*self._tags.values(), *(words for *_, words in self._values))
        keys = map(name_stems, self.catalog.meta)
        return self.accounts.words.union(self.merchants.words, *labels, *keys)

    def _aliased(self, words: Words) -> Iterator[Link]:
        target = self._aliases.get(words, "")
        if target.startswith("#") and target[1:] in self._tags:
            yield tag_link(target[1:], Fit.SPELLED_OUT)
        elif target and target not in self.accounts.kinds:
            for link in self.merchants.find(stems(target)):
                if link.fit == Fit.WHOLE:
                    yield Link("payee", link.filter, Fit.SPELLED_OUT, link.label)

    def _tags_named(self, words: Words) -> Iterator[Link]:
        known = vocabulary()
        concepts = known.concepts(words)
        for tag, parts in self._tags.items():
            if "".join(parts) == "".join(words):
                yield tag_link(tag, Fit.WHOLE)
            elif concepts and any(concepts & known.concepts((p,)) for p in parts):
                if not known.listed("trip_words", *words):
                    yield tag_link(tag, Fit.PART)
            elif len(words) == 1 and len(words[0]) > 1 and words[0] == _initials(parts):
                yield tag_link(tag, Fit.MENTION)
            elif set(words) <= {*parts, *(part.rstrip("0123456789") for part in parts)}:
                if any(w.isalpha() and not vocabulary().listed("trip_words", w) for w in words):
                    yield tag_link(tag, Fit.PART)

    def _meta_values(self, words: Words) -> Iterator[Link]:
        for key, value, parts in self._values:
            if "".join(parts).isdecimal() or not parts or vocabulary().listed("yes", *parts):
                continue  # a number or a yes means nothing without its key
            if "".join(parts) == "".join(words):
                yield meta_link(key, value, Fit.WHOLE)
            elif len(parts) <= 4 and within(words, parts) and not "".join(words).isdecimal():
                yield meta_link(key, value, Fit.PART)

    def _commodities(self, words: Words) -> Iterator[Link]:
        for code in self.catalog.currencies:
            if self.is_money(code):
                continue
            named = name_stems(self.catalog.commodity_names.get(code, ""))
            known = code in vocabulary().currencies(words)
            if known or stems(code) == words or named == words:
                yield Link(
                    "commodity", OneOf("currency", (code,)), Fit.WHOLE, code, exact=not known
                )
            elif named and set(words) <= set(named):
                yield Link("commodity", OneOf("currency", (code,)), Fit.PART, code)

    def _classes(self, words: Words) -> Iterator[Link]:
        """ "Bonds" are the holdings whose commodity has that as a value of its metadata."""
        known = vocabulary()
        for (key, value), codes in self._holdings_by_class.items():
            parts = name_stems(value)
            if parts == words or all(known.listed("equities", *each) for each in (parts, words)):
                yield Link("meta", OneOf("holding", tuple(codes)), Fit.WHOLE, f"{key}: {value}")

    @cached_property
    def _holdings_by_class(self) -> dict[tuple[str, str], list[str]]:
        found: dict[tuple[str, str], list[str]] = {}
        for key in (key for key in self.catalog.commodity_keys if key not in _NOT_A_CLASS):
            sql = f"SELECT currency, meta[{literal(key)}] FROM commodities ORDER BY 1"
            for code, value in self.database.query(sql):
                if value and code in self.catalog.holdings:
                    found.setdefault((key, value), []).append(code)
        return found

    def is_money(self, code: str) -> bool:
        return code not in self.catalog.holdings and (
            code in self.catalog.operating_currencies
            or code == self.catalog.home_currency
            or code in vocabulary().money
        )

    def currency(self, words: Words) -> str | None:
        """The money that a code, a sign or a name such as "dollars" means in this ledger."""
        words = tuple(_SIGNS.get(word, word) for word in words)
        home, known = self.catalog.home_currency, self.catalog.currencies
        named = vocabulary().currencies(words)
        codes = [code for code in (*known, home) if code and stems(code) == words]
        fitting = codes or [code for code in named if code == home or code in known]
        chosen = home if home in fitting else next(iter(fitting), None)
        return chosen if chosen and self.is_money(chosen) else None

    def meta_key(self, words: Words) -> str | None:
        """The metadata key of that name, or of a synonym."""
        known = vocabulary()
        of_holdings = (key for key in self.catalog.commodity_keys if key not in _NOT_A_CLASS)
        declared = (*self.catalog.meta, *self.account_keys, *of_holdings)
        keys = {key: name_stems(key) for key in declared}
        concepts = known.concepts(words)
        named = {k: parts for k, parts in keys.items() if not known.listed("due_keys", *parts)}
        alike = (k for k, parts in named.items() if concepts & known.concepts(parts))
        kinds = ("people", "vehicles", "receipt_keys")
        sorts = [s for s in kinds if known.listed(s, *words) and words != ("who",)]
        people = (k for k, parts in keys.items() for sort in sorts if known.listed(sort, *parts))
        same = (key for key, parts in keys.items() if parts == words)
        if own := next(same, None):
            return own
        key = next(alike, None) or next(people, None)
        # An account that has the very word comes before a key that has a synonym of it.
        taken = key in keys and any(link.exact and link.kind for link in self.find(words))
        return None if taken and not sorts else key

    @cached_property
    def events(self) -> dict[Words, list[Event]]:
        """By the words of their descriptions."""
        found: dict[Words, list[Event]] = {}
        for name, description in self.catalog.events:
            found.setdefault(stems(description), []).append(Event(name, description))
        return found

    def events_with(self, words: Words) -> list[Event]:
        """Those whose description has these words among others."""
        return [e for said, events in self.events.items() for e in events if within(words, said)]

    @cached_property
    def account_keys(self) -> set[str]:
        return {key for account in self.catalog.accounts for key in account.meta}

    def marked(self, key: str, value: str | None) -> Link | None:
        """Where a key has this value; with none, where it says yes or is there at all."""

        def fitting(values: list[str]) -> list[str]:
            if value is not None:
                return [v for v in values if v == value or stems(v) == stems(value) != ()]
            yes = [v for v in values if vocabulary().listed("yes", *stems(v))]
            return yes or values

        if key in self.catalog.meta:
            values = list(self.catalog.meta[key]) or self._looked_up(key, value)
            if found := fitting(values):
                shown = tuple(found) if value is not None or len(found) < len(values) else ()
                label = f"{key}: {found[0]}" if shown else f"any {key}"
                return Link("meta", OneOf("meta", shown, key), Fit.SPELLED_OUT, label, exact=True)
        having = {a.name: a.meta[key] for a in self.catalog.accounts if key in a.meta}
        wanted = fitting(list(having.values()))
        if names := tuple(name for name, its in having.items() if its in wanted):
            kind = self.accounts.kinds[names[0]]
            return Link("account", Accounts(names), Fit.SPELLED_OUT, ", ".join(names), kind)
        return None

    def _looked_up(self, key: str, value: str | None) -> list[str]:
        item = f"meta[{literal(key)}]"
        test = f"{item} NOTNULL" if value is None else f"lower({item}) = {literal(value.lower())}"
        rows = self.database.query(f"SELECT {item} FROM postings WHERE {test} LIMIT 1")
        return [found for (found,) in rows]

    def link_named(self, text: str, loosely: bool = False) -> Link | None:
        """The ^link of that name; loosely, the only one that ends in that number."""
        if not self.catalog.links:
            return None
        test = f"lower(link) = {literal(text.lower())}"
        if loosely and text.isdecimal():
            test = f"regexp_matches(link, '(^|\\D)0*{int(text)}$')"
        found = self.database.query(
            "SELECT DISTINCT link FROM (SELECT unnest(links) AS link FROM transactions)"
            f" WHERE {test}"
        )
        if len(found) != 1:
            return None
        [(name,)] = found
        return Link("link", OneOf("links", (name,)), Fit.SPELLED_OUT, f"^{name}", exact=not loosely)

    def narration(self, text: str, place: Place = "narration") -> Link | None:
        """Narrations, or payees, that have the words or their singular at the start of a word."""
        text = text.lower()
        forms = [re.sub(r"(?<=\w{2})'s$|(?<=\w{3})(?<!s)(?<!ie)s$", "", text), text]
        forms += [re.sub(r"ies$", "y", text), re.sub(r"(?<=\w{3})es$", "", text)]
        forms += [text.replace("-", " "), text.replace(" ", "-")]
        searched, spaced = _text_in(place), not is_unspaced(text)
        for form in dict.fromkeys(forms):
            test = f"contains({searched}, {literal(form)})"
            if spaced:
                pattern = literal(rf"(^|\PL){escaped(form)}(s|es|'s)?($|\PL)")
                test += f" AND regexp_matches({searched}, {pattern})"
            if self.database.query(f"SELECT 1 FROM transactions WHERE {test} LIMIT 1"):
                found = Mentions(form, spaced and len(form) <= _SHORT_WORD, place)
                return Link("narration", found, Fit.MENTION, f'"{form}" in the {place}')
        return None

    def containing(self, text: str, place: Place) -> Link | None:
        """The very text that was asked for: as a word if it is one, else inside any."""
        found = self.narration(text, place)
        as_word = found is not None and len(text) <= _SHORT_WORD and not is_unspaced(text)
        inside = f"SELECT 1 FROM transactions WHERE contains({_text_in(place)}, {literal(text)})"
        if not self.database.query(f"{inside} LIMIT 1"):
            return found
        return Link("narration", Mentions(text, as_word, place), Fit.MENTION, f'"{text}"')

    def trips(self) -> tuple[str, ...]:
        """The tags that are trips: by their name, else by being brief and holding travel."""
        named = [
            tag
            for tag, parts in self._tags.items()
            if any(vocabulary().listed("trip_words", part) for part in parts)
        ]
        travel = [
            name
            for concept in ("travel", "flights", "lodging")
            for name in self.accounts.of_concept(concept, "expenses")
        ]
        if travel and not named:
            under = " OR ".join(f"account_under(account, {literal(name)})" for name in travel)
            rows = self.database.query(
                "SELECT tag FROM (SELECT unnest(tags) AS tag, date, account FROM postings)"
                f" GROUP BY tag HAVING bool_or({under}) AND max(date) - min(date) < 270 ORDER BY 1"
            )
            named = [tag for (tag,) in rows]
        return tuple(sorted(named))


def _text_in(place: Place) -> str:
    return f"lower(concat_ws(chr(10), {place.replace(' or', ',')}))"


def _initials(parts: Words) -> str:
    return "".join(p[0] for p in parts if p.isalpha() and not vocabulary().listed("trip_words", p))
