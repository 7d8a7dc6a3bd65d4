"""A model's query, held against the question in both directions.

Every phrase of the question must be met by a part of the query, and every part must have a
phrase as its reason. The vocabulary pairs them where it can, and citations settle some of the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from beanchain.books.naming import is_under
from beanchain.language.chart import Item
from beanchain.language.context import Context
from beanchain.language.lexicon import english
from beanchain.language.meaning.names import HOLDINGS, best_links
from beanchain.language.senses import Cue, Extreme, Noun, Previous, Stat, Verb
from beanchain.language.terms import Term, among
from beanchain.planners.model.numerals import numbers_in
from beanchain.planners.model.queries.citations import Cited, misquoted, tied
from beanchain.planners.model.queries.confirming import Confirming
from beanchain.planners.model.queries.dates import Dates
from beanchain.planners.model.queries.loose_names import LooseNames
from beanchain.planners.model.queries.names import Names
from beanchain.planners.model.queries.parts import Part, parts_of
from beanchain.planners.model.queries.phrases import (
    Phrase,
    Phrases,
    allowed_by,
    is_among,
    needed_by,
)
from beanchain.planners.model.queries.remarks import idle_in
from beanchain.planners.model.queries.reply import Citation
from beanchain.planners.model.queries.sides import side_faults
from beanchain.planners.model.queries.vouching import Vouching
from beanchain.query import tree as q
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.measures import Measure

# After these a noun asks for a grouping: "by account", but not "the savings account".
_GROUPING = ("by", "per", "each", "every", "split_by", "ask.which", "ask.what", "extreme", "stat")
_ALSO_A_COST = ["expenses before refunds", "cost basis", "holdings", "lots", "regular_payments"]
_NEGATION = Term(Cue.DENIAL)


@dataclass
class Fit:
    faults: list[str] = field(default_factory=list)  # each is a sentence for the model and the user
    vouched: list[str] = field(default_factory=list)  # what rests on the model's word alone


def fit(
    question: q.Question,
    citations: Sequence[Citation],
    phrases: Phrases,
    context: Context,
    show: Callable[[q.Filter | q.Event], str],
    confirmed: bool,
) -> Fit:
    """`show` puts a name into words. Raises `Ambiguous` where only the user can choose."""
    hearing = Confirming if confirmed else Vouching
    return _Fitting(question, phrases, context, show, hearing).result(citations)


class _Fitting:
    def __init__(
        self,
        question: q.Question,
        phrases: Phrases,
        context: Context,
        show: Callable[[q.Filter | q.Event], str],
        hearing: type[Vouching],
    ) -> None:
        self._question, self._phrases, self._context, self._show = question, phrases, context, show
        self._parts, self._hearing = parts_of(question), hearing
        self._names = Names(phrases, self._parts, context)
        self._dates = Dates(phrases, self._parts, context)
        self._reasons: dict[Part, int] = {}  # with where each one's words start

    def result(self, citations: Sequence[Citation]) -> Fit:
        found = Fit()
        unmet = [phrase for phrase in self._phrases if not self._is_met(phrase)]
        bare = [p for p in self._parts if p not in self._reasons and p.sort != "detail"]
        # A model that misquotes the question is not believed at all.
        if not (invented := misquoted(citations, self._phrases)):
            cited = tied(citations, self._phrases, self._parts, self._said)
            unmet = self._without_remarks(cited, unmet, found.vouched)
            unmet, bare = self._without_vouched(cited, unmet, bare, found.vouched)
        bare = [part for part in bare if not self._is_implied(part)]
        if invented and (unmet or bare):
            found.faults.append(f'The question does not have the words "{invented[0]}".')
        if self._names.ambiguity and any(phrase.can_be("name") for phrase in unmet):
            raise self._names.ambiguity
        found.faults += (f'No part stands for "{words}".' for words in self._runs(unmet))
        found.faults += (f"No word asks for: {self._said(part)}." for part in bare)
        found.faults += self._whole_faults()
        is_a_fall = bool(self._phrases.having("change.down"))
        found.faults += side_faults(self._question, self._reasons, self._context, is_a_fall)
        found.faults = list(dict.fromkeys(found.faults))
        return found

    def _without_remarks(
        self, cited: Sequence[Cited], unmet: list[Phrase], vouched: list[str]
    ) -> list[Phrase]:
        remarks = [each for each in cited if each.is_small_talk]
        for remark in remarks:
            idle = idle_in(remark.phrases, [p for r in remarks for p in r.phrases], self._phrases)
            if any(phrase in idle for phrase in unmet):
                vouched.append(f'The model set aside as small talk: "{remark.words}".')
                unmet = [phrase for phrase in unmet if phrase not in idle]
                self._dates.set_aside(idle)
        return unmet

    def _without_vouched(
        self, cited: Sequence[Cited], unmet: list[Phrase], bare: list[Part], vouched: list[str]
    ) -> tuple[list[Phrase], list[Part]]:
        names = LooseNames(self._phrases, self._parts, self._names, self._context)
        vouching = self._hearing(cited, self._phrases, names, self._dates)
        bare = [part for part in bare if not self._is_implied(part)]
        of_phrases = {phrase: vouching.for_phrase(phrase, bare) for phrase in unmet}
        of_parts = {part: vouching.for_part(part, unmet) for part in bare}
        heard = [*of_phrases.values(), *of_parts.values()]
        vouched += (f'The model read "{c.words}" as: {c.text}.' for c in cited if c in heard)
        return [p for p in unmet if not of_phrases[p]], [p for p in bare if not of_parts[p]]

    def _is_met(self, phrase: Phrase) -> bool:
        """By its likeliest meaning, or by another for which the query does have a part."""
        met, weighty = False, self._has_weight(phrase)
        for meaning in phrase.meanings:
            parts = self._parts_for(phrase, meaning)
            likeliest = meaning.cost <= phrase.meanings[0].cost and not phrase.negates
            if parts or (parts is not None and likeliest and (meaning.terms or not weighty)):
                met = True
                for part in parts:
                    self._reasons.setdefault(part, phrase.start)
        return met

    def _has_weight(self, phrase: Phrase) -> bool:
        """Whether it may as well be a name, a verb or a shape, and so is no idle word."""
        if any(p.can_be("number") for p in islice(self._phrases.before(phrase), 1)):
            return False  # "15 percent" is a number
        likeliest = (m for m in phrase.meanings if m.cost <= phrase.meanings[0].cost)
        return any(among(meaning.terms, Cue.NAME, Verb, Stat, Extreme) for meaning in likeliest)

    def _whole_faults(self) -> Iterator[str]:
        question, phrases = self._question, self._phrases
        asks_for_more = phrases.having("request", "ask.show", "stat.list")
        if self._asks_yes_or_no() and not isinstance(question, q.Verdict) and not asks_for_more:
            yield "The question asks for a yes or a no."
        is_a_total = isinstance(question, q.Query) and not question.groups
        if is_a_total and any(p in phrases.sentence_of(p)[:2] for p in phrases.having("ask.which")):
            yield "The question asks which, and the query has no groups."
        accounts = {p.place.query for p in self._parts if isinstance(p.name, q.AccountFilter)}
        for part in self._labelled(["debits", "credits"]):
            if part.place.query not in accounts and not phrases.having(f"verb.{part.label}"):
                yield f"The {part.label} of no account in particular are not asked for."

    def _parts_for(self, phrase: Phrase, meaning: Item) -> list[Part] | None:
        """None if the query lacks something that this meaning asks for."""
        found: list[Part] = []
        for term in [_NEGATION] if phrase.negates and not meaning.terms else meaning.terms:
            if (parts := self._met_by(phrase, term)) is None:
                return None
            allowed = [label for hint in term.hints for label in allowed_by(Term(hint))]
            found += [*parts, *self._allowed([*allowed, *allowed_by(term)])]
        if meaning.category == "name" and self._phrases.is_grouped(
            phrase, "ask.which", "each", "by"
        ):
            found += self._labelled(["by category", "by account"]) if found else []  # "which fee"
        if meaning.category == "per":
            found += self._labelled(["average"])
        return found

    def _met_by(self, phrase: Phrase, term: Term) -> list[Part] | None:
        if term.is_a(Cue.NAME, Cue.TEXT) or term.filter:
            return self._names.met_by(phrase, term)
        if term.is_a(Cue.PERIOD, Previous) and (dated := self._dates.met_by(term)) is not None:
            return dated
        if term.is_a(Cue.NUMBER, Cue.FACTOR):
            return self._numbered(phrase, term) or None
        if term.is_a(Cue.CURRENCY):
            return self._in_currency(term.value)
        if term.is_a(Cue.NUMBERED):
            return [p for p in self._parts if p.label == term.inner[0].text] or None
        needs = needed_by(term)
        if needs is None:  # a topic is named as its node is
            return (self._labelled([term.value]) or None) if term.is_a(Cue.TOPIC) else None
        found = self._labelled(needs)
        if term.is_a(Cue.NTH) and found:
            found += self._numbered(phrase, term)
        if term.is_a(Verb.SPENT, Verb.PAID):  # "spent before refunds", "the cost of each lot"
            found = found or [p for p in self._labelled(_ALSO_A_COST) if self._has_its_word(p)]
        return found if found or not needs or self._needs_no_part(phrase, term) else None

    def _needs_no_part(self, phrase: Phrase, term: Term) -> bool:
        if term.is_a(Stat.COUNT) and self._phrases.having("topic.lasts", "topic.runway"):
            return True  # "how many months would it last" is a ratio
        if term.is_a(Stat.COUNT) and any(
            later.can_be("currency") for later in islice(self._phrases.after(phrase), 2)
        ):
            return True  # "how many euros"
        if term.is_a(Stat.COUNT):  # "how many shares"
            return any(
                p.place.query and self._names.counts_units(p.place.query) for p in self._parts
            )
        if term.is_a(Stat.LIST, Cue.EACH):  # any rows will do, but not one total
            is_a_sum = isinstance(self._question, q.Query | q.Share | q.Comparison)
            return not is_a_sum or bool(self._labelled(["by *", "per *"]))
        if term.is_a(Verb.PAID):  # dues are paid to us, unless the name can be an expense too
            kinds = {link.kind for p in self._phrases for t in p.terms for link in best_links(t)}
            return (
                bool(self._labelled(["income"])) and "income" in kinds and "expenses" not in kinds
            )
        if term.is_a(Noun) and self._labelled(["compare side by side"]):
            return not self._phrases.is_grouped(phrase, "by", "per")  # "each trip" is one side
        return term.is_a(Noun) and not self._phrases.is_grouped(phrase, *_GROUPING)

    def _has_its_word(self, part: Part) -> bool:
        needs = (needed_by(term) or [] for phrase in self._phrases for term in phrase.terms)
        return any(is_among(part.label, labels) for labels in needs)

    def _labelled(self, labels: list[str]) -> list[Part]:
        sorts = ("measure", "shape", "detail")
        return [p for p in self._parts if p.sort in sorts and is_among(p.label, labels)]

    def _allowed(self, labels: list[str]) -> list[Part]:
        """Where one total is asked for, "payments" is no reason to list them."""
        total = self._phrases.having("ask.amount", "stat.total", "stat.count")
        if total and not self._labelled(["rank *", "test *"]) and not self._phrases.having("each"):
            labels = [label for label in labels if not label.startswith("by ")]
        found = self._labelled(labels)
        if self._asks_for_another_row():
            found = [part for part in found if part.label != "by transaction"]
        if not self._labelled(["by *"]):  # "my transactions" are rows, and their sum is no answer
            found = [part for part in found if part.label != "transactions"]
        return found

    def _asks_for_another_row(self) -> bool:
        """As "which course" and "top customers" do, where nothing speaks of transactions."""
        rows = self._phrases.having("noun", "name")
        ranked = [p for p in rows if self._phrases.is_grouped(p, "ask.which")]
        ranked += (p for p in rows if p.can_be("noun") and self._phrases.is_grouped(p, "extreme"))
        return bool(ranked) and not self._phrases.having("row", "state")

    def _numbered(self, phrase: Phrase, term: Term) -> list[Part]:
        values = {term.number}
        if self._phrases.text[phrase.end :].lstrip().startswith(("%", "percent", "per cent")):
            values |= numbers_in(f"{term.number}%")
        found = [part for part in self._parts if part.number is not None and part.number in values]
        return found or (self._labelled(["rank *"]) if term.number == 1 else [])

    def _in_currency(self, code: str) -> list[Part] | None:
        found = [part for part in self._parts if part.sort == "currency" and part.label == code]
        another = len(self._phrases.having("currency")) > 1
        if another or self._phrases.having("denominated", "verb.held", "only", "habit"):
            found += (p for p in self._parts if p.name == q.OneOf("currency", (code,)))
        catalog = self._context.catalog
        money = {name for name in catalog.currencies if self._context.linker.is_money(name)}
        at_home = code == catalog.home_currency and not self._phrases.having("convert")
        return found if found or money <= {code} or (at_home and not self._is_mixed()) else None

    def _is_mixed(self) -> bool:
        """Whether an account that the query names has several currencies. With none, any may."""
        named = [n for p in self._parts if isinstance(p.name, q.Accounts) for n in p.name.names]
        accounts = self._context.catalog.accounts
        used = {
            c for a in accounts if any(is_under(a.name, n) for n in named) for c in a.currencies
        }
        return len(used) != 1

    def _is_implied(self, part: Part) -> bool:
        if part.place.nested and part.label in ("transactions", "by day", "rank earliest"):
            return True  # "since the trip" is since the first day that has such a transaction
        match part.sort:
            case "period":
                return self._dates.is_implied(part)
            case "name":
                return self._names.is_implied(part)
            case "currency":
                return part.label == self._context.catalog.home_currency
            case "number":
                return part.number == 0
            case "measure":
                return self._is_the_plain_measure(part)
        if part.label == "verdict":
            return self._asks_yes_or_no() or bool(self._phrases.having("claim"))
        if part.label == "by transaction" and isinstance(self._question, q.Verdict):
            return not self._question.tests  # it only shows what was found
        return part.label == "by currency"

    def _is_the_plain_measure(self, part: Part) -> bool:
        """With no verb, an expense is what was spent and a bank account is its balance."""
        assert part.place.query
        measure = part.place.query.measure
        names = [p for p in self._parts if p.sort == "name" and p.place.query == part.place.query]
        own = {self._names.kind_of(p) for p in names if not (p.place.alongside or p.place.negated)}
        if part.label == "counted rows" or (measure is Measure.SPENT and part.place.wrapped):
            return True
        if measure.side and any(self._names.is_invoicing(name) for name in names):
            return own == {"assets" if measure.side == "debit" else "liabilities"}
        if measure is Measure.MOVEMENT:
            return bool(own) and own <= {*HOLDINGS} and TRANSACTION in part.place.query.groups
        if measure is Measure.BALANCE:
            if self._labelled(["market value", "cost basis"]):
                return False  # "the value of A against B" is of B too
            held = bool(own) and own <= {*HOLDINGS, "equity"}
            return held or self._names.counts_units(part.place.query)
        if measure is Measure.EARNED:
            return "income" in own or (bool(names) and bool(self._phrases.having("prep.from")))
        return measure is Measure.SPENT and bool(names)

    def _asks_yes_or_no(self) -> bool:
        phrases = self._phrases
        starts = (b for a, b in zip([None, *phrases], phrases, strict=False) if _opens(a))
        words = (p.text.split()[0].lower() for p in starts if not p.can_be("left_out"))
        inverted = any(english().listed("inverting", word) for word in words)
        asks_more = self._phrases.having(
            "join.or", "ask.amount", "ask.what", "ask.which", "ask.who", "ask.show"
        )
        return inverted and not asks_more

    def _runs(self, phrases: Sequence[Phrase]) -> Iterator[str]:
        """Their words, with neighbours together."""
        starts = [p for p in phrases if next(self._phrases.before(p), None) not in phrases]
        for first in starts:
            later = self._phrases[self._phrases.index(first) :]
            *_, last = takewhile(lambda phrase: phrase in phrases, later)
            yield self._phrases.text[first.start : last.end]

    def _said(self, part: Part) -> str:
        if part.name:
            return f"{'not ' if part.place.negated else ''}{self._show(part.name)}"
        return part.label.replace("_", " ") or "all dates"


def _opens(before: Phrase | None) -> bool:
    return before is None or before.ends_a_clause
