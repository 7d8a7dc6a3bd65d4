"""Every run of tokens that could be a word of the grammar, a period, an amount or a name."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec.structs import replace

from beanchain.books.vocabulary import names
from beanchain.books.words import Words, stems
from beanchain.language import labels
from beanchain.language.amounts import MULTIPLES, read_number
from beanchain.language.chart import SPAN_COST, Item
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.en.periods import ARTICLE
from beanchain.language.en.spelling import PAST, PLURAL
from beanchain.language.lexicon import Entry, english
from beanchain.language.linking.link import Fit, Link
from beanchain.language.places import placed
from beanchain.language.senses import Cue, Hint, Mark, Noun, Sense, State, Verb
from beanchain.language.spelled_out import written_name
from beanchain.language.terms import Term
from beanchain.language.tokens import Token, tokens
from beanchain.periods import find_period
from beanchain.query.tree import Around

_GIVES_WAY = 4  # a soft word, beside a name or another meaning
_BEHIND_THE_GRAMMAR = 7  # a name that is spelled like a firm word of the grammar
_LOOSE_FIT = {Fit.PART: 1, Fit.FRAGMENT: 2, Fit.MENTION: 3}
_LOOSE_BESIDE_A_WORD = 8
_PART_OF_AN_EVENT = 3
_LONGEST_PHRASE = 8
_IDENTIFIER = re.compile(r"[^\W\d_]\w*(?:[-_/.]\w+)*")
_FLAGS = {"!": State.PENDING, "*": State.CLEARED}
_MARKS = {"?": Mark.QUESTION, "(": Mark.BRACKET}


class Spans:
    def __init__(self, text: str, context: Context) -> None:
        self.text, self.linker, self._calendar = text, context.linker, context.calendar
        found = tokens(text)
        self.tokens = [t for i, t in enumerate(found) if not self._only_adorns(t, found[:i])]
        self._entries: dict[tuple[int, int], list[Entry]] = {}

    def all(self) -> list[Item]:
        found: list[Item] = []
        index = 0
        while index < len(self.tokens):
            written = list(self._spelled_out(index))
            here = written or [
                *self._words_of_the_grammar(index),
                *self._period(index),
                *self._currency(index),
                *self._number(index),
                *self._names(index),
                *self._events(index),
            ]
            found += here
            index = max(span.end for span in written) if written else index + 1
        found = self._whole(found)
        found += labels.in_narrations(found, self)
        return placed([*found, *labels.beside_their_sort(found, self)], self)

    def span(self, category: str, first: int, last: int, *terms: Term, cost: int = 0) -> Item:
        return Item(category, first, last, terms, SPAN_COST + cost)

    def term(self, sense: Sense, first: int, last: int) -> Term:
        start, end = self.tokens[first].start, self.tokens[last - 1].end
        text = self.text[start:end]
        plural = re.fullmatch(PLURAL, text) is not None
        return Term(sense, text, start, self.words(first, last), plural=plural)

    def name(self, first: int, last: int, links: Iterable[Link], cost: int = 0) -> Item:
        term = replace(self.term(Cue.NAME, first, last), links=tuple(links))
        if self.has(first, last, "noun.payee") and term.text.islower():
            term = replace(term, hints=(Hint.ALSO_A_PAYEE,))
        return self.span("name", first, last, term, cost=cost)

    def words(self, first: int, last: int) -> Words:
        return tuple(word for token in self.tokens[first:last] for word in token.words)

    def ends(self, index: int) -> range:
        """Where the runs of plain words that start here end."""
        last, limit = index, min(len(self.tokens), index + _LONGEST_PHRASE)
        while last < limit and (
            self.tokens[last].kind in ("word", "number") or self._is_numero(last)
        ):
            last += 1
        return range(index + 1, last + 1)

    def entries(self, first: int, last: int) -> list[Entry]:
        if (first, last) not in self._entries:
            spelled = " ".join(token.text.lower() for token in self.tokens[first:last])
            self._entries[first, last] = english().entries(self.words(first, last), spelled)
        return self._entries[first, last]

    def has(self, first: int, last: int, category: str) -> bool:
        return any(category in entry.categories for entry in self.entries(first, last))

    def is_firm(self, first: int, last: int) -> bool:
        """Whether it is a word of the grammar that does not give way to a name."""
        firm = any(not entry.soft for entry in self.entries(first, last))
        return firm and not self._is_the_ledgers_word(first, last)

    def _only_adorns(self, token: Token, earlier: list[Token]) -> bool:
        """An emoji is a name after "on" or "at", or where the ledger has it too."""
        if token.kind != "picture":
            return False
        if earlier and english().listed("before_a_name", earlier[-1].text.lower()):
            return False
        return not self.linker.narration(token.text, "payee or narration")

    def _whole(self, found: list[Item]) -> list[Item]:
        """A period is never cut in two, nor is a kind of account: "council tax" is no other tax."""
        people = {s.start for s in found if s.category == "name" and self._is_paid_to(s)}
        found = [span for span in found if span.category != "period" or span.start not in people]
        whole = [(span.start, span.end) for span in found if span.category == "period"]
        whole = [(a, b) for a, b in whole if not any(s.start < a < s.end > b - 1 for s in found)]
        for first in range(len(self.tokens)):
            for last in self.ends(first)[1:]:
                words = self.words(first, last)
                if names().listed("heads", words[-1]) and names().concepts(words):
                    whole.append((first, last))
        inside = {index for first, last in whole for index in range(first + 1, last)}
        return [span for span in found if span.start not in inside and span.end not in inside]

    def _is_paid_to(self, name: Item) -> bool:
        """ "Paid to April" and "spent on June" are about no month, where someone is called so."""
        known = any(k.sort in ("payee", "meta") and k.fit >= Fit.PART for k in name.terms[0].links)
        at = name.start
        paid = at > 1 and any(self.has(at - 2, at - 1, c) for c in ("verb.paid", "row.payment"))
        if not known or not at or any(t.kind == "number" for t in self.tokens[name.end :][:1]):
            return False
        if paid and self.has(at - 1, at, "prep.to"):
            return True
        return self.has(at - 1, at, "prep.on") or self.words(at - 1, at) == (wordings.PAY,)

    def _is_numero(self, index: int) -> bool:
        """ "#12" is a number, or a part of a payee's name, unless there is such a tag."""
        name = self.tokens[index].text[1:]
        tag = self.tokens[index].kind == "tag"
        return tag and name.isdecimal() and name not in self.linker.catalog.tags

    def _token_at(self, offset: int) -> int:
        return sum(token.start < offset for token in self.tokens)

    def _spelled_out(self, index: int) -> Iterator[Item]:
        token, last = self.tokens[index], index + 1
        inner = token.text[1:-1] if token.kind == "quoted" else token.text
        if token.kind in ("stop", "pause"):
            mark = _MARKS.get(token.text[-1], Mark.STOP if token.kind == "stop" else Mark.PAUSE)
            term = self.term(mark, index, last)
            yield self.span("mark", index, last, term)
            if token.text == ",":
                yield self.span("comma", index, last, term)
            if token.kind == "pause":
                yield self.span("mark.pause", index, last, term)
        elif inner in _FLAGS:
            yield self.span("state", index, last, self.term(_FLAGS[inner], index, last))
        elif self._is_numero(index):
            term = replace(self.term(Cue.NUMBER, index, last), number=Decimal(inner[1:]))
            yield self.span("number", index, last, replace(term, text=inner[1:]))
        elif token.kind in ("account", "tag", "link", "quoted"):
            if links := written_name(token, self.linker):
                span = self.name(index, last, links)
                yield span._replace(terms=(replace(span.terms[0], text=inner, plural=False),))
        elif (name := _IDENTIFIER.match(self.text, token.start)) and re.search(r"[\d-]", name[0]):
            if link := self.linker.link_named(name[0]):
                yield self.name(index, self._token_at(name.end()), [link])

    def _period(self, index: int) -> Iterator[Item]:
        token = self.tokens[index]
        if token.kind not in ("word", "number") or self._is_plain_number(index):
            return
        if re.search(r"\d[/.]$", self.text[: token.start]):  # inside a date
            return
        if (
            index
            and self.has(index - 1, index + 1, "ly")
            and self.words(index, index + 1) == (wordings.END,)
        ):
            return  # "month end last year" is not the end of last year
        if index and self.has(index - 1, index + 1, "stat.total"):
            return  # what "added up to this year" is not all that came before
        if index and self.has(index - 1, index, "extreme") and read_number(token.text):
            if self.has(index + 1, index + 2, "unit"):
                return  # "the top 3 months from May" are not May to July
        start = token.start - self.text[: token.start].endswith("'")
        if found := find_period(self.text.lower(), start, self._calendar):
            phrase, last = self.text[start : found[1]], self._token_at(found[1])
            accounts = set(re.findall(r"\b\d{4}\b", phrase)) & set(self.linker.accounts.numbers)
            if token.kind == "number" or all(self._is_near(int(digits)) for digits in accounts):
                term = replace(
                    self.term(Cue.PERIOD, index, last), value=re.sub(ARTICLE, "", phrase)
                )
                term = replace(term, definite=term.value != phrase)
                yield self.span("period", index, last, term)

    def _is_near(self, year: int) -> bool:
        first = self.linker.catalog.first_date or self._calendar.today
        return first.year - 2 <= year <= self._calendar.today.year + 2

    def _is_plain_number(self, index: int) -> bool:
        """Whether four digits are an amount or an account here, and no year."""
        token = self.tokens[index]
        if not re.match(r"\d{4}(?![-/.]\d\d?\b|\w)", self.text[token.start :]):
            return False
        before = self.tokens[index - 1] if index else token
        account = token.text in self.linker.accounts.numbers
        after_its_noun = index > 0 and self.has(index - 1, index, "noun.account")
        if before.kind == "sign" or (account and after_its_noun):
            return True
        dated = english().listed("before_a_year", before.text.lower())
        return not self._is_near(int(token.text[:4])) and (account or not dated)

    def _words_of_the_grammar(self, first: int) -> Iterator[Item]:
        for last in self.ends(first):
            for entry in self.entries(first, last):
                if not entry.terms and self._is_proper(first, last):
                    continue  # "the Select card"
                # Beside an account Bills, "vet bills" are still payments.
                if self._is_the_ledgers_word(first, last) and "row" not in entry.categories:
                    continue
                if entry.soft and "noun" in entry.categories and self._is_a_key(first, last):
                    continue
                said = self.term(Cue.NAME, first, last)
                opening = self.tokens[first].text.lower()
                verbal = opening.endswith(PAST) and not english().listed("adjectives", opening)
                verbal = verbal or english().listed("verbs", opening)
                terms = [
                    replace(t, text=said.text, start=said.start, words=said.words,
                            plural=said.plural, verbal=verbal)
                    for t in entry.terms
                ]  # fmt: skip
                categories = entry.categories
                if "verb" in categories and terms[0].is_a(Verb) and not verbal:
                    categories += ("measure",)
                soft = entry.soft or self._is_the_ledgers_word(first, last)
                # A soft phrase gives way to its own words too.
                cost = max(_GIVES_WAY, SPAN_COST * (last - first - 1) + 2) if soft else 0
                for category in categories:
                    yield self.span(category, first, last, *terms, cost=cost)

    def _is_the_ledgers_word(self, first: int, last: int) -> bool:
        """An account "Dues" is meant by "dues", though the grammar has "due"."""
        spelled, words = self.tokens[first].text.lower(), self.words(first, last)
        if self._stands_as_a_name(first, last):
            return True
        later = (self.entries(index, index + 1) for index in range(first + 1, last))
        if not all(any("prep" in entry.categories for entry in entries) for entries in later):
            return False
        if not (word := self.words(first, first + 1)) or english().has_spelling(words, spelled):
            return False
        a_subject = bool(names().concepts(word))  # then the end of a name will do
        named = (k for k in self.linker.find(word) if k.sort == "account" and ":" in k.label)
        return any((k.exact or a_subject) and k.label.lower().endswith(spelled) for k in named)

    def _stands_as_a_name(self, first: int, last: int) -> bool:
        """A very name after "on" or "at", or with a capital: "on stock", "at Max", "for Bill"."""
        if last == first + 2 and self.has(first, first + 1, "prep.on"):  # "on paper"
            first += 1
        if not first or last != first + 1 or not self.tokens[first - 1].text.islower():
            return False
        on, at = (self.has(first - 1, first, f"prep.{word}") for word in ("on", "at"))
        capital = self.tokens[first].text.istitle()
        links = self.linker.find(self.words(first, last)) if on or at or capital else ()
        accounts = (k for k in links if k.exact and k.kind == "expenses" and ":" in k.label)
        parties = (k for k in links if k.fit == Fit.WHOLE and k.sort in ("payee", "meta"))
        return ((on or capital) and any(accounts)) or ((at or capital) and any(parties))

    def _is_a_key(self, first: int, last: int) -> bool:
        """Where postings have a key "fund", a fund is one of its values and no holding."""
        words = self.words(first, last)
        return (
            len(words) == 1
            and words[0] in self.linker.catalog.meta
            and not self.has(first, last, "noun.trip")
        )

    def _is_proper(self, first: int, last: int) -> bool:
        """A capital inside a sentence that names something in this ledger."""
        word = self.tokens[first].text
        inside = first > 0 and self.tokens[first - 1].kind == "word"
        if not (inside and last == first + 1 and word.istitle() and len(word) > 3):
            return False
        return any(link.fit >= Fit.PART for link in self.linker.find(self.words(first, last)))

    def _currency(self, index: int) -> Iterator[Item]:
        for last in [index + 1] if self.tokens[index].kind == "sign" else self.ends(index)[:3]:
            if code := self.linker.currency(self.words(index, last)):
                term = self.term(Cue.CURRENCY, index, last)
                links = self.linker.find(stems(code))
                leads = self.tokens[index].kind == "sign" and self.text[term.end :][:1].isdigit()
                category = "sign_of_money" if leads else "currency"
                yield self.span(category, index, last, replace(term, value=code, links=links))

    def _number(self, index: int) -> Iterator[Item]:
        negative = self.tokens[index].kind == "minus"
        at = index + negative
        written, following = [*(t.text.lower() for t in self.tokens[at : at + 2]), "", ""][:2]
        if series := re.fullmatch(r"(\d+?)(?:x{2,}|0{2,}s)", written):
            digits = replace(self.term(Cue.NUMBER, at, at + 1), text=series[1])
            term = replace(self.term(Cue.NUMBERED, at, at + 1), inner=(digits,))
            yield self.span("numbered_series", at, at + 1, term)
        glued = re.fullmatch(r"([\d.,]+k?)([a-z]{3,})", written)  # "50eur"
        code = self.linker.currency(stems(glued[2])) if glued else None
        number = read_number(glued[1] if glued and code else written)
        if written == "a" and following in MULTIPLES and len(following) > 1:
            number = Decimal(1)
        if number is None:
            return
        last = at + 1 + (following in MULTIPLES)
        number *= MULTIPLES.get(following, 1) * (-1 if negative else 1)
        term = replace(self.term(Cue.NUMBER, index, last), number=number, currency=code)
        is_a_year = written.isdecimal() and len(written) == 4 and self._is_near(int(written))
        yield self.span("number", index, last, term, cost=_BEHIND_THE_GRAMMAR if is_a_year else 1)
        if written.isdecimal() and any(
            len(n) == len(written) for n in self.linker.accounts.numbers
        ):
            yield self.span("account_number", index, last, term)

    def _names(self, first: int) -> Iterator[Item]:
        for last in self.ends(first):
            words = self.words(first, last)
            if not words or (last > first + 1 and self._owns_each(first)):
                continue
            links = [link for link in self.linker.find(words) if self._stands(link, first, last)]
            if last == first + 1 and self.tokens[first].kind == "number":
                links = [link for link in links if link.sort == "account" and len(words[0]) > 2]
            firm, known = self.is_firm(first, last), bool(self.entries(first, last))
            firm = firm and (known or not names().concepts(words))  # "current account" is a name
            known = known and not self._is_the_ledgers_word(first, last)
            if key := self.linker.meta_key(words):
                term = replace(self.term(Noun.KEY, first, last), value=key)
                cost = _BEHIND_THE_GRAMMAR if firm and key != words[0] else 0
                if key == words[0] and self.has(first, last, "noun.payee"):
                    cost = -1  # the ledger's own "recipient" comes before a payee
                elif firm and self.has(first, last, "noun.category"):
                    cost = max(cost, _GIVES_WAY)  # a category is a level of the accounts
                on_postings = key in self.linker.catalog.meta
                yield self.span("key", first, last, term, cost=cost + 2 * (not on_postings))
            if not links:
                continue
            fit = max(link.fit for link in links)
            if firm and fit >= Fit.SYNONYM:
                yield self.name(first, last, links, _BEHIND_THE_GRAMMAR)
            elif known and not firm and fit < Fit.WHOLE:
                yield self.name(first, last, links, _LOOSE_BESIDE_A_WORD - (fit == Fit.SYNONYM))
            elif not firm:
                currency = self.linker.currency(words) is not None
                cost = _GIVES_WAY if currency else _LOOSE_FIT.get(fit, 0)
                yield self.name(first, last, links, cost + bool(key))
            if marks := [link for link in links if link.sort in ("tag", "meta")]:
                yield self.name(first, last, marks)._replace(category="label")

    def _events(self, first: int) -> Iterator[Item]:
        for last in self.ends(first) if self.linker.events else ():
            words, term = self.words(first, last), self.term(Cue.TOPIC, first, last)
            events, cost = self.linker.events.get(words, []), -1
            if not events and not self.entries(last - 1, last) and len(term.text) > 3:
                events, cost = self.linker.events_with(words), _PART_OF_AN_EVENT
            for event in events:
                found = replace(term, value="event", filter=Around("on", event))
                yield self.span("topic", first, last, found, cost=cost)
            if any(stems(name) == words for name, _ in self.linker.catalog.events):
                sort = replace(term, value="event_type")
                yield self.span("topic", first, last, sort, cost=_GIVES_WAY)

    def _owns_each(self, index: int) -> bool:
        """ "Each child's activities" is no account Children:Activities, but a key and a name."""
        token = self.tokens[index]
        if not index or "'" not in token.text:
            return False
        before = {c for entry in self.entries(index - 1, index) for c in entry.categories}
        is_a_key = self.linker.meta_key(token.words) in self.linker.catalog.meta
        return is_a_key and bool(before & {"each", "every", "ask.which"})

    def _stands(self, link: Link, first: int, last: int) -> bool:
        """Whether a name of several words takes in no word that has another job."""
        if last == first + 1:
            return True
        known = [bool(self.entries(index, index + 1)) for index in range(first, last)]
        firm = [self.is_firm(index, index + 1) for index in range(first, last)]
        is_a_concept = bool(names().concepts(self.words(first, last)))
        if link.fit >= Fit.SYNONYM:  # but "is a" is no account called ISA
            return link.exact or is_a_concept or link.sort != "account" or not all(firm)
        if link.sort in ("account", "tag"):
            return (is_a_concept and link.fit == Fit.PART) or not (firm[0] or firm[-1])
        return not known[0] and (not known[-1] or (link.fit == Fit.PART and len(known) > 2))
