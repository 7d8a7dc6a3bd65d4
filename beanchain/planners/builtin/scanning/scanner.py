"""Tokens to terms. At each place the longest reading wins."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from beanchain.errors import Declined, nearest
from beanchain.periods import Calendar, find_period
from beanchain.planners.builtin.linking.link import Fit, Link
from beanchain.planners.builtin.linking.linker import Linker, tag_link
from beanchain.planners.builtin.scanning.amounts import MULTIPLES, read_number
from beanchain.planners.builtin.scanning.tokens import Token, tokens
from beanchain.planners.builtin.terms import Term
from beanchain.planners.builtin.vocabulary import Entry, vocabulary
from beanchain.planners.builtin.words import Words, stems

_LONGEST_PHRASE = 8
_IDENTIFIER = re.compile(r"[^\W\d_][\w]*(?:[-_/.]\w+)*")
_BEFORE_A_YEAR = ("in", "for", "during", "since", "of", "year", "before", "after", "until")
Reading = tuple[int, list[Term]]  # the index of the next token, and the terms up to it


class Scanner:
    def __init__(self, text: str, linker: Linker, calendar: Calendar) -> None:
        self.text, self.linker, self.calendar = text, linker, calendar
        self.tokens = tokens(text)

    def terms(self) -> list[Term]:
        found: list[Term] = []
        index = 0
        while index < len(self.tokens):
            index, terms = self._best(index)
            found += terms
        return self._with_narrations(found)

    def _best(self, index: int) -> Reading:
        """Of equally long readings, the first: so the order below is one of precedence."""
        readings = [
            *self._spelled_out(index),
            *self._period(index),
            *self._grammar(index, soft=False),
            *self._currency(index),
            *self._name(index, Fit.SYNONYM),
            *self._grammar(index, soft=True),
            *self._number(index),
            *self._name(index, Fit.MENTION),
        ]
        unknown = (index + 1, [self._term("unknown", index, index + 1)])
        return max(readings, key=lambda reading: reading[0], default=unknown)

    def _term(self, kind: str, first: int, last: int) -> Term:
        start, end = self.tokens[first].start, self.tokens[last - 1].end
        return Term(kind, self.text[start:end], start, end, self._words(first, last))

    def _words(self, first: int, last: int) -> Words:
        return tuple(word for token in self.tokens[first:last] for word in token.words)

    def _runs(self, index: int) -> Iterator[tuple[int, Words]]:
        """The runs of plain words that start here, longest first."""
        last = index
        while last < min(len(self.tokens), index + _LONGEST_PHRASE):
            if self.tokens[last].kind not in ("word", "number") and not self._inside_name(last):
                break
            last += 1
        return ((end, self._words(index, end)) for end in range(last, index, -1))

    def _inside_name(self, index: int) -> bool:
        token = self.tokens[index]
        return token.kind == "tag" and token.text[1:].isdecimal()  # a store's number

    def _ending_at(self, offset: int, index: int) -> int:
        return next((i for i in range(index, len(self.tokens)) if self.tokens[i].start >= offset), len(self.tokens))

    def _spelled_out(self, index: int) -> Iterator[Reading]:
        token = self.tokens[index]
        term = self._term("name", index, index + 1)
        if token.kind in ("stop", "pause"):
            yield index + 1, [replace(term, kind=f"break.{token.kind}", words=())]
        elif token.text in ("!", "*"):
            yield index + 1, [replace(term, kind="flag." + ("pending", "cleared")[token.text == "*"])]
        elif token.kind == "quoted":
            yield index + 1, [self._quoted(term)]
        elif token.kind == "tag" and self._inside_name(index) and token.text[1:] not in self.linker.catalog.tags:
            yield index + 1, [replace(term, kind="number", text=token.text[1:], number=Decimal(token.text[1:]))]
        elif token.kind in ("account", "tag", "link"):
            yield index + 1, [replace(term, links=self._written_name(token))]
        elif (name := _IDENTIFIER.match(self.text, token.start)) and re.search(r"\d", name[0]):
            if link := self.linker.link_named(name[0]):
                last = self._ending_at(name.end(), index)
                yield last, [replace(self._term("name", index, last), links=(link,))]

    def _quoted(self, term: Term) -> Term:
        inner = term.text[1:-1]
        if inner in ("!", "*"):
            return replace(term, kind="flag." + ("pending", "cleared")[inner == "*"])
        links = (*(self.linker.find(term.words) if term.words else ()), self.linker.narration(inner))
        found = tuple(link for link in links if link)
        return replace(term, kind="name" if found else "unknown", text=inner, links=found)

    def _written_name(self, token: Token) -> tuple[Link, ...]:
        linker, name = self.linker, token.text[1:]
        if token.kind == "link":
            if link := linker.link_named(name):
                return (link,)
            raise Declined(f"No transaction has the link {token.text}.", "Check its spelling.")
        if token.kind == "tag":
            tags = [tag for tag in linker.catalog.tags if tag.lower() == name.lower()]
            if tags:
                return tuple(tag_link(t, Fit.SPELLED_OUT) for t in ([name] if name in tags else tags))
            near = ", ".join(f"#{tag}" for tag in nearest(name, linker.catalog.tags))
            raise Declined(f"No transaction is tagged #{name}.", f"Nearest: {near or 'no tags'}.")
        wanted, known = token.text.lower(), linker.accounts.kinds
        names = [n for n in known if n.lower() == wanted]
        names = names or [n for n in known if f":{n.lower()}".endswith(f":{wanted}")]
        if names:
            return tuple(linker.accounts.link(n, Fit.SPELLED_OUT, exact=True) for n in names)
        key, _, value = token.text.partition(":")
        if link := linker.marked(key, value):
            return (link,)
        near = ", ".join(nearest(token.text, known))
        raise Declined(f"There is no account {token.text}.", f"Nearest: {near}.")

    def _period(self, index: int) -> Iterator[Reading]:
        token = self.tokens[index]
        start = token.start - (self.text[token.start - 1 : token.start] == "'")
        if token.kind not in ("word", "number") or self._is_plain_number(index):
            return
        if found := find_period(self.text.lower(), start, self.calendar):
            period, end = found
            years = map(int, re.findall(r"\b\d{4}\b", self.text[start:end]))
            if index + 1 < len(self.tokens) and not token.text[0].isdigit():
                if any(str(year) in self.linker.accounts.numbers and not self._near(year) for year in years):
                    return
            last = self._ending_at(end, index)
            phrase = self.text[start:end]
            yield last, [replace(self._term("period", index, last), phrase=phrase, period=period)]

    def _near(self, year: int) -> bool:
        first = self.linker.catalog.first_date or self.calendar.today
        return first.year - 2 <= year <= self.calendar.today.year + 2

    def _is_plain_number(self, index: int) -> bool:
        """Whether four digits are an amount or an account here, and no year."""
        token = self.tokens[index]
        if not re.fullmatch(r"\d{4}", token.text) or re.match(r"[-/.]\d\d?\b", self.text[token.end :]):
            return False
        before = self.tokens[index - 1] if index else None
        if before and before.kind == "sign":
            return True
        if token.text in self.linker.accounts.numbers and before and before.words == ("account",):
            return True
        if self._near(int(token.text)):
            return False
        dated = before is not None and before.text.lower() in _BEFORE_A_YEAR
        return not dated or token.text in self.linker.accounts.numbers

    def _grammar(self, index: int, soft: bool) -> Iterator[Reading]:
        for last, _ in self._runs(index):
            entry = self._entry(index, last)
            if entry and entry.soft == soft and not self._splits_a_period(index, last):
                term = self._term("", index, last)
                yield last, [replace(term, kind=kind) for kind in entry.kinds]
                return

    def _entry(self, first: int, last: int) -> Entry | None:
        spelled = tuple(token.text.lower() for token in self.tokens[first:last])
        return vocabulary().verbatim.get(spelled) or vocabulary().grammar.get(self._words(first, last))

    def _splits_a_period(self, first: int, last: int) -> bool:
        """Whether a phrase such as "at the end of" would take the head of a longer period."""
        for inner in range(first + 1, last):
            token = self.tokens[inner]
            found = find_period(self.text.lower(), token.start, self.calendar)
            if found and found[1] > self.tokens[last - 1].end and token.words != ("the",):
                return True
        return False

    def _currency(self, index: int) -> Iterator[Reading]:
        token = self.tokens[index]
        runs = [(index + 1, token.words)] if token.kind == "sign" else self._runs(index)
        for last, words in runs:
            if len(words) <= 3 and (code := self.linker.currency(words)):
                term = self._term("currency", index, last)
                yield last, [replace(term, phrase=code, links=self.linker.find(stems(code)))]
                return

    def _number(self, index: int) -> Iterator[Reading]:
        negative = self.tokens[index].kind == "minus"
        at = index + negative
        if at >= len(self.tokens):
            return
        written = self.tokens[at].text.lower()
        if series := re.fullmatch(r"(\d+?)(?:x{2,}|0{2,}s)", written):
            yield at + 1, [replace(self._term("prefix", at, at + 1), phrase=series[1])]
        glued = re.fullmatch(r"([\d.,]+k?)([a-z]{3,})", written)
        code = self.linker.currency(stems(glued[2])) if glued else None
        following = self.tokens[at + 1].text.lower() if at + 1 < len(self.tokens) else ""
        number = read_number(glued[1] if glued and code else written)
        if written == "a" and following in MULTIPLES and len(following) > 1:
            number = Decimal(1)
        if number is not None:
            last = at + 1 + (following in MULTIPLES)
            number *= MULTIPLES.get(following, 1) * (-1 if negative else 1)
            yield last, [replace(self._term("number", index, last), number=number, phrase=code or "")]

    def _name(self, index: int, least: Fit) -> Iterator[Reading]:
        """The longest name, or metadata key, that fits at least so well."""
        for last, words in self._runs(index):
            if not words or self.tokens[last - 1].kind == "number" and last == index + 1:
                continue
            links = [link for link in self.linker.find(words) if self._stands(link, index, last)]
            key = self.linker.meta_key(words)
            if key or any(link.fit >= least for link in links):
                term = self._term("name" if links else "key", index, last)
                entry = self._entry(index, last)
                otherwise = entry.kinds if entry else None
                yield last, [replace(term, links=tuple(links), phrase=key or "", otherwise=otherwise)]
                return

    def _stands(self, link: Link, first: int, last: int) -> bool:
        """A name that is not said in full must not take in words that have another job."""
        if link.fit >= Fit.SYNONYM or last == first + 1:
            return True
        edges = (vocabulary().grammar.get(self.tokens[i].words) for i in (first, last - 1))
        if link.sort == "account":
            return not any(entry and not entry.soft for entry in edges)
        if link.sort == "tag":
            return all(not entry or entry.soft for entry in edges)
        return not any(edges) or link.fit == Fit.PART and not vocabulary().grammar.get(self.tokens[first].words) and last - first > 2

    def _with_narrations(self, terms: list[Term]) -> list[Term]:
        """Look for each unknown or ill-fitting word in the narrations, with its neighbours."""
        for term in list(terms):
            weak = term.kind == "name" and max(link.fit for link in term.links) <= Fit.PART
            if term not in terms or not (weak or term.kind == "unknown") or len(term.text) < 3:
                continue
            if found := self._narration_around(term, terms):
                covered = [t for t in terms if t.start < found.end and t.end > found.start]
                position = terms.index(covered[0])
                terms[position : position + len(covered)] = [found]
        return terms

    def _narration_around(self, term: Term, terms: list[Term]) -> Term | None:
        if not (alone := self.linker.narration(term.text)):
            return None
        found = replace(term, kind="name", links=(*term.links, alone))
        position = terms.index(term)
        for step in (1, -1):
            for index in range(position + step, len(terms) if step > 0 else -1, step):
                other = terms[index]
                start, end = min(found.start, other.start), max(found.end, other.end)
                joins = other.is_a("unknown", "name", "key", "dim", "measure.refunds")
                link = self.linker.narration(self.text[start:end]) if joins else None
                if link is None:
                    break
                if not other.is_a("dim"):
                    text = self.text[start:end]
                    found = Term("name", text, start, end, stems(text), links=(link,))
        return found
