"""Tokens to terms: of all the ways to cut a question into phrases, the one with the fewest."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from beanchain.books.words import Words, stems
from beanchain.periods import Calendar, find_period
from beanchain.language.linking.link import Fit, Link
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.scanning.amounts import MULTIPLES, read_number
from beanchain.planners.builtin.scanning.narrations import with_narrations
from beanchain.planners.builtin.scanning.spelled_out import written_name
from beanchain.planners.builtin.scanning.tokens import Token, tokens
from beanchain.planners.builtin.terms import Term
from beanchain.planners.builtin.vocabulary import Entry, vocabulary

_LONGEST_PHRASE = 8
_IDENTIFIER = re.compile(r"[^\W\d_]\w*(?:[-_/.]\w+)*")
_BEFORE_A_YEAR = ("in", "for", "during", "since", "of", "year", "before", "after", "until")
_BEFORE_A_NAME = ("on", "at", "for", "from", "to", "with", "of", "in")
_FLAGS = {"!": "flag.pending", "*": "flag.cleared"}
Reading = tuple[int, list[Term]]  # the index of the next token, and the terms up to it
Cost = tuple[int, int, int]  # unknown words, phrases, words that are dropped as filler


class Scanner:
    def __init__(self, text: str, linker: Linker, calendar: Calendar) -> None:
        self.text, self.linker, self.calendar = text, linker, calendar
        found = tokens(text)
        self.tokens = [t for i, t in enumerate(found) if not self._only_adorns(t, found[:i])]

    def _only_adorns(self, token: Token, earlier: list[Token]) -> bool:
        """An emoji is a name after "on" or "at", or where the ledger has it too."""
        if token.kind != "picture" or (earlier and earlier[-1].text.lower() in _BEFORE_A_NAME):
            return False
        return not self.linker.narration(token.text, "payee or narration")

    def terms(self) -> list[Term]:
        count = len(self.tokens)
        choices: dict[int, list[Reading]] = {}
        reached = {0}
        for index in range(count):
            if index in reached:
                choices[index] = self._readings(index)
                reached.update(end for end, _ in choices[index])
        best: dict[int, tuple[Cost, list[Term]]] = {count: ((0, 0, 0), [])}
        for index in reversed(choices):
            ways = [_then(index, reading, *best[reading[0]]) for reading in choices[index]]
            best[index] = min(ways, key=lambda way: way[0])
        return with_narrations(best[0][1], self.text, self.linker)

    def _readings(self, index: int) -> list[Reading]:
        """Longest first. Of equally long ones the first wins, so the order is of precedence."""
        if spelled := list(self._spelled_out(index)):
            return spelled
        periods = list(self._period(index))
        readings = [
            *periods,
            *self._grammar(index, soft=False),
            *self._currency(index),
            *self._names(index, Fit.SYNONYM),
            *self._grammar(index, soft=True),
            *self._number(index),
            *self._names(index, Fit.MENTION),
            (index + 1, [self._term("unknown", index, index + 1)]),
        ]
        # A period is never cut in two, nor is a kind of account: "council tax" is no other tax.
        shortest = periods[0][0] if periods else self._concept_end(index)
        if shortest > max(end for end, _ in readings):
            return [(shortest, [self._term("unknown", index, shortest)])]
        by_length: dict[int, Reading] = {}
        for reading in readings:
            if reading[0] >= shortest:
                by_length.setdefault(reading[0], reading)
        return [by_length[end] for end in sorted(by_length, reverse=True)]

    def _concept_end(self, index: int) -> int:
        for last in self._ends(index)[:-1]:
            words = self._words(index, last)
            if vocabulary().concepts(words) and vocabulary().listed("heads", words[-1]):
                return last
        return 0

    def _term(self, kind: str, first: int, last: int) -> Term:
        start, end = self.tokens[first].start, self.tokens[last - 1].end
        earlier = reversed(self.tokens[:first])
        before = next(
            (t for t in earlier if not vocabulary().listed("interjections", *t.words)), None
        )
        term = Term(kind, self.text[start:end], start, end, self._words(first, last))
        term.opens = before is None or (before.kind in ("stop", "pause") and before.text != ")")
        term.owned = before is not None and (
            vocabulary().listed("openers", *before.words) or "'" in before.text
        )
        return term

    def _words(self, first: int, last: int) -> Words:
        return tuple(word for token in self.tokens[first:last] for word in token.words)

    def _ends(self, index: int) -> range:
        """Where the runs of plain words that start here end, longest first."""
        last, limit = index, min(len(self.tokens), index + _LONGEST_PHRASE)
        while last < limit and (
            self.tokens[last].kind in ("word", "number") or self._is_numero(last)
        ):
            last += 1
        return range(last, index, -1)

    def _is_numero(self, index: int) -> bool:
        """ "#12" is a number, or a part of a payee's name, unless there is such a tag."""
        name = self.tokens[index].text[1:]
        tag = self.tokens[index].kind == "tag"
        return tag and name.isdecimal() and name not in self.linker.catalog.tags

    def _token_at(self, offset: int) -> int:
        return sum(token.start < offset for token in self.tokens)

    def _spelled_out(self, index: int) -> Iterator[Reading]:
        token, term = self.tokens[index], self._term("name", index, index + 1)
        inner = token.text[1:-1] if token.kind == "quoted" else token.text
        if token.kind in ("stop", "pause"):
            yield index + 1, [replace(term, kind=f"break.{token.kind}", words=())]
        elif inner in _FLAGS:
            yield index + 1, [replace(term, kind=_FLAGS[inner])]
        elif self._is_numero(index):
            digits = token.text[1:]
            yield index + 1, [replace(term, kind="number", text=digits, number=Decimal(digits))]
        elif token.kind in ("account", "tag", "link", "quoted"):
            links = written_name(token, self.linker)
            yield (
                index + 1,
                [replace(term, kind="name" if links else "unknown", text=inner, links=links)],
            )
        elif (name := _IDENTIFIER.match(self.text, token.start)) and re.search(r"\d", name[0]):
            if link := self.linker.link_named(name[0]):
                last = self._token_at(name.end())
                yield last, [replace(self._term("name", index, last), links=(link,))]

    def _period(self, index: int) -> Iterator[Reading]:
        token = self.tokens[index]
        if token.kind not in ("word", "number") or self._is_plain_number(index):
            return
        start = token.start - self.text[: token.start].endswith("'")
        if found := find_period(self.text.lower(), start, self.calendar):
            period, end = found
            phrase, last = self.text[start:end], self._token_at(end)
            accounts = set(re.findall(r"\b\d{4}\b", phrase)) & set(self.linker.accounts.numbers)
            if token.kind == "number" or all(self._is_near(int(digits)) for digits in accounts):
                term = self._term("period", index, last)
                yield last, [replace(term, phrase=phrase.removeprefix("the "), period=period)]

    def _is_near(self, year: int) -> bool:
        first = self.linker.catalog.first_date or self.calendar.today
        return first.year - 2 <= year <= self.calendar.today.year + 2

    def _is_plain_number(self, index: int) -> bool:
        """Whether four digits are an amount or an account here, and no year."""
        token = self.tokens[index]
        if not re.match(r"\d{4}(?![-/.]\d\d?\b|\w)", self.text[token.start :]):
            return False
        before = self.tokens[index - 1].text.lower() if index else ""
        account = token.text in self.linker.accounts.numbers
        if before in ("$", "€", "£", "¥") or (account and before.startswith("account")):
            return True
        return not self._is_near(int(token.text[:4])) and (account or before not in _BEFORE_A_YEAR)

    def _entry(self, first: int, last: int) -> Entry | None:
        spelled = " ".join(token.text.lower() for token in self.tokens[first:last])
        return vocabulary().entry(self._words(first, last), spelled)

    def _grammar(self, index: int, soft: bool) -> Iterator[Reading]:
        for last in self._ends(index):
            entry = self._entry(index, last)
            if (
                entry
                and entry.soft == soft
                and (soft or not self._is_the_ledgers_word(index, last))
            ):
                term = self._term("", index, last)
                if entry.kinds in ((), ("vague",)) and self._is_proper(term):
                    continue  # "the Select card"
                yield last, [replace(term, kind=kind) for kind in entry.kinds]

    def _is_the_ledgers_word(self, first: int, last: int) -> bool:
        """An account "Dues" is meant by "dues", though the grammar has "due"."""
        spelled, word = self.tokens[first].text.lower(), self._words(first, first + 1)
        grouped_by = first and self.tokens[first - 1].text.lower() in ("by", "per", "each")
        if grouped_by and last == first + 1 and spelled in self.linker.catalog.meta:
            entry = self._entry(first, last)
            return not (entry and entry.kinds and entry.kinds[0].startswith("dim."))
        if not word or not all(self._is_preposition(i) for i in range(first + 1, last)):
            return False
        if vocabulary().has_spelling(self._words(first, last), spelled):
            return False
        named = (k for k in self.linker.find(word) if k.sort == "account")
        a_subject = bool(vocabulary().concepts(word))  # then the end of a name will do
        named = (k for k in named if ":" in k.label and (k.exact or a_subject))
        return any(link.label.lower().endswith(spelled) for link in named)

    def _is_preposition(self, index: int) -> bool:
        entry = self._entry(index, index + 1)
        return bool(entry and entry.kinds and entry.kinds[0].startswith(("prep", "by")))

    def _is_proper(self, term: Term) -> bool:
        """A capital inside a sentence, in a question that is not all capitals."""
        capital = (
            term.text.istitle() and not term.opens and len(term.text) > 3 and "'" not in term.text
        )
        long = [token.text for token in self.tokens if len(token.text) > 3 and token.text.isalpha()]
        return capital and any(word.islower() for word in long)

    def _currency(self, index: int) -> Iterator[Reading]:
        for last in [index + 1] if self.tokens[index].kind == "sign" else self._ends(index)[-3:]:
            if code := self.linker.currency(self._words(index, last)):
                term = self._term("currency", index, last)
                yield last, [replace(term, phrase=code, links=self.linker.find(stems(code)))]

    def _number(self, index: int) -> Iterator[Reading]:
        negative = self.tokens[index].kind == "minus"
        at = index + negative
        written, following = [*(t.text.lower() for t in self.tokens[at : at + 2]), "", ""][:2]
        if series := re.fullmatch(r"(\d+?)(?:x{2,}|0{2,}s)", written):
            yield at + 1, [replace(self._term("prefix", at, at + 1), phrase=series[1])]
        glued = re.fullmatch(r"([\d.,]+k?)([a-z]{3,})", written)  # "50eur"
        code = self.linker.currency(stems(glued[2])) if glued else None
        number = read_number(glued[1] if glued and code else written)
        if written == "a" and following in MULTIPLES and len(following) > 1:
            number = Decimal(1)
        if number is not None:
            last = at + 1 + (following in MULTIPLES)
            number *= MULTIPLES.get(following, 1) * (-1 if negative else 1)
            yield (
                last,
                [replace(self._term("number", index, last), number=number, phrase=code or "")],
            )

    def _names(self, index: int, least: Fit) -> Iterator[Reading]:
        """The names, and metadata keys, that fit at least so well."""
        for last in self._ends(index):
            words = self._words(index, last)
            if not words or (last == index + 1 and self.tokens[index].kind == "number"):
                continue
            links = tuple(k for k in self.linker.find(words) if self._stands(k, index, last))
            key = self.linker.meta_key(words)
            if key or any(link.fit >= least for link in links):
                entry = self._entry(index, last)
                term = self._term("name" if links else "key", index, last)
                plain = entry and (entry.soft or not self._is_the_ledgers_word(index, last))
                otherwise = entry.kinds if entry and plain else None
                yield last, [replace(term, links=links, phrase=key or "", otherwise=otherwise)]

    def _stands(self, link: Link, first: int, last: int) -> bool:
        """Whether a name of several words takes in no word that has another job."""
        entries = [self._entry(index, index + 1) for index in range(first, last)]
        firm = [bool(entry and not entry.soft) for entry in entries]
        if len(entries) == 1:
            return True
        if link.fit >= Fit.SYNONYM:  # but "is a" is no account called ISA
            known = link.exact or bool(vocabulary().concepts(self._words(first, last)))
            return known or link.sort != "account" or not all(firm)
        if link.sort in ("account", "tag"):
            return not firm[0] and not firm[-1]
        return not entries[0] and (not entries[-1] or (link.fit == Fit.PART and len(entries) > 2))


def _then(index: int, reading: Reading, cost: Cost, rest: list[Term]) -> tuple[Cost, list[Term]]:
    end, terms = reading
    unknown = any(term.kind == "unknown" for term in terms)
    return (
        cost[0] + unknown,
        cost[1] + 1,
        cost[2] + (0 if terms and not terms[0].is_a("vague") else end - index),
    ), terms + rest
