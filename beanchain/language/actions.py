"""What a rule of the grammar does with the terms of its parts. None means that they do not fit."""

from decimal import Decimal

from msgspec.structs import replace

from beanchain.language.chart import Action
from beanchain.language.senses import (
    Ask,
    Compare,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Role,
    Row,
    Sense,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import HEADS, Kind, Term, Terms, among
from beanchain.query.tree import OneOf

_NO_NUMBER_OF_ROWS = 100


def joined(parts: tuple[Terms, ...]) -> Terms:
    return sum(parts, ())


def of_parts(action: Action | None, *places: int) -> Action:
    """An action on just these parts, counted from 0. The rule itself explains the others."""

    def on_some(*parts: Terms) -> Terms | None:
        chosen = tuple(parts[place] for place in places)
        return action(*chosen) if action else joined(chosen)

    return on_some


def nothing(*_: Terms) -> Terms:
    """For words that only hold a sentence together in this place."""
    return ()


def last(*parts: Terms) -> Terms:
    return parts[-1]


def meaning(sense: Sense, value: str = "") -> Action:
    """The first part is read in another sense."""
    return lambda first, *rest: (first[0].meaning(sense, value), *joined(rest))


def spanning(sense: Sense, terms: Terms) -> Term:
    return Term(sense, " ".join(dict.fromkeys(t.text for t in terms)), terms[0].start)


def compound(first: Terms, rest: Terms) -> Terms | None:
    """A noun with a word before it. Two measures are not one thing."""
    measures = {term.sense for term in among(first + rest, Verb.SPENT, Verb.EARNED, Verb.PROFIT)}
    if first and first[-1].is_a(Noun, Unit) and first[-1].is_possessive:
        return None  # "the client's revenue" is about a client
    if first and first[-1].is_a(Noun.CATEGORY) and among(rest, Verb):
        return None  # "the category cost" is a sentence
    if first and first[-1].is_a(Noun, Row) and first[-1].plural:
        return None
    if (rest and rest[0].is_a(Stat.TOTAL) and len(rest[0].words) > 1) or among(
        rest[-1:], Cue.TOGETHER
    ):
        return None  # "add up to" is no noun
    if first and first[0].is_a(Cue.PERIOD) and first[0].definite:  # "the 2024 month"
        rest = definite((), rest)
    return None if len(measures) > 1 or first[-1:] == rest[:1] else first + rest


def not_of_a_name(_: Terms, noun: Terms) -> Terms | None:
    """ "Full list" is a list. "Whole" before a name, with no "the", may be a part of that name."""
    return None if noun and noun[0].is_a(Cue.NAME) and len(noun) == 1 else noun


def of_the_answer(_: Terms, noun: Terms) -> Terms | None:
    """A "quick total" is the total, but "short trips" are not all the trips."""
    things = among(noun, Row, Unit, Noun, Verb.SPENT, Verb.PAID, Verb.EARNED)
    return None if things or (among(noun, Cue.NAME) and not among(noun, Verb, Stat)) else noun


def with_a_name(_: Terms, noun: Terms) -> Terms | None:
    """ "Named customers" leave out what has no payee."""
    if not noun or not noun[-1].is_a(Noun.PAYEE):
        return None
    return replace(noun[-1].meaning(Cue.FILTER), filter=OneOf("payee")), *noun


def definite(owner: Terms, noun: Terms) -> Terms:
    return owner + tuple(replace(term, definite=True) for term in noun)


def _given(role: Role, terms: Terms, *kinds: Kind) -> Terms | None:
    """The head of a noun phrase is its last noun. In a list, each item has one."""
    ends = [i for i, t in enumerate(terms) if not terms[i + 1 :] or terms[i + 1].is_a(Join, Mark)]
    heads = [i for i in ends if terms[i].is_a(*kinds) and terms[i].role is None]
    if not heads or heads[-1] != len(terms) - 1:
        return None
    return tuple(replace(term, role=role) if i in heads else term for i, term in enumerate(terms))


def role(given: Role, *kinds: Kind) -> Action:
    """The head of the last part gets a role. The parts before it are kept."""

    def action(*parts: Terms) -> Terms | None:
        noun = _given(given, parts[-1], *(kinds or HEADS))
        return None if noun is None else joined(parts[:-1]) + noun

    return action


def grouping(given: Role, *kinds: Kind) -> Action:
    """The same, where the role says all that the words before the noun do."""
    return lambda *parts: role(given, *kinds)(parts[-1])


def crossed(first: Terms, _: Terms, second: Terms) -> Terms | None:
    """ "Payee by year"."""
    rows, columns = (_given(Role.BY, noun, Noun, Unit) for noun in (first, second))
    alike = (first[0].sense, first[0].value) == (second[0].sense, second[0].value)
    return rows + columns if rows and columns and not alike else None


def one_by_one(first: Terms, _: Terms, second: Terms) -> Terms | None:
    """ "Shop by shop"."""
    same = first[0].words == second[0].words
    return _given(Role.BY, second, *HEADS) if same else None


def ranked(before: Terms, top: Terms, noun: Terms) -> Terms | None:
    """ "The dearest month" ranks months. In "the highest income", what is ranked is left open."""
    if among(noun, Extreme, Join, Mark) or (among(noun, Noun, Unit) and noun[-1].is_a(Verb)):
        return None
    return before + top + (_given(Role.RANKED, noun, *HEADS) or noun)


def from_the_first(nth: Terms) -> Terms | None:
    """ "Our third visit" counts from the earliest."""
    return (*nth, nth[0].meaning(Extreme.EARLIEST)) if len(nth[0].words) == 1 else None


def the_greater(_: Terms, word: Terms, noun: Terms) -> Terms | None:
    """ "The dearer car" is the dearest of two."""
    if word[0].is_a(Compare.SAME) or not noun or not noun[-1].is_a(Noun, Unit):
        return None
    top = word[0].meaning(Extreme.MOST if word[0].is_a(Compare.MORE) else Extreme.LEAST)
    return ranked((), (top, *word[1:]), definite((), noun))


def how_many(*parts: Terms) -> Terms | None:
    """A whole number says how many rows there are."""
    terms = joined(parts)
    numbers = among(terms, Cue.NUMBER)
    if any(t.currency or not t.number or t.number % 1 or t.number < 1 for t in numbers):
        return None
    return tuple(replace(t, role=Role.HOW_MANY) if t in numbers else t for t in terms)


def _agrees(number: Terms, noun: Terms) -> bool:
    return not noun or noun[-1].plural or number[0].number == 1


def so_many(number: Terms, noun: Terms) -> Terms | None:
    return how_many(number, noun) if _agrees(number, noun) else None


def governed(prep: Terms, *parts: Terms) -> Terms | None:
    """A preposition marks the terms of its noun phrase."""
    sense, noun = prep[0].sense, joined(parts)
    assert isinstance(sense, Prep)
    if sense is Prep.USING and (not noun or noun[0].is_a(Extreme)):
        return None
    hints = prep[0].hints
    return tuple(
        term if term.is_a(Cue.PERIOD) and index and sense in (Prep.TO, Prep.BY)
        else replace(term, prep=term.prep or sense, hints=term.hints + hints)
        for index, term in enumerate(noun)
    )  # fmt: skip


def under(sense: Prep) -> Action:
    """A word that is a preposition in this place."""
    return lambda word, *noun: governed((Term(sense),), *noun)


def concerning(word: Terms, noun: Terms) -> Terms | None:
    """ "About the car", but "about 50" is roughly so."""
    return None if among(noun, Cue.NUMBER, Cue.LIMIT, Cue.PERIOD) else under(Prep.FOR)(word, noun)


def across(word: Terms, owner: Terms, noun: Terms) -> Terms | None:
    """ "Between the projects"."""
    several = noun and noun[-1].is_a(Noun, Unit) and noun[-1].plural
    return under(Prep.ACROSS)(word, definite(owner, noun)) if several else None


def relative(word: Terms) -> Terms:
    hints = (Hint.PERSON,) if word and word[0].is_a(Ask.WHO, Ask.WHERE) else ()
    return (replace(word[0].meaning(Cue.RELATIVE), hints=hints),)


def money(before: Terms, number: Terms, after: Terms) -> Terms | None:
    codes = {term.value for term in before + after} | {number[0].currency or ""}
    if len(codes - {""}) > 1:
        return None
    return (replace(number[0], currency=max(codes) or None),)


def _limit(operator: str, amount: Term) -> Term:
    return replace(amount, sense=Cue.LIMIT, value=operator)


def limit(bound: Terms, amount: Terms) -> Terms:
    return (*bound[1:], _limit(bound[0].value, amount[0]), *amount[1:])


def bounded(operator: str) -> Action:
    """The last part is an amount, and the words before it say how it bounds."""
    return lambda *parts: (_limit(operator, parts[-1][0]), *parts[-1][1:])


def topped(word: Terms, amount: Terms) -> Terms | None:
    """ "Did it top $500", where "top 5" is a ranking."""
    is_money = amount[0].currency or (amount[0].number or 0) >= _NO_NUMBER_OF_ROWS
    return bounded(">")(word, amount) if is_money else None


def between(_: Terms, low: Terms, __: Terms, high: Terms) -> Terms:
    code = low[0].currency or high[0].currency
    return _limit(">=", replace(low[0], currency=code)), _limit(
        "<=", replace(high[0], currency=code)
    )


def times(number: Terms, noun: Terms = ()) -> Terms | None:
    """ "Three times" and "20 transactions" count rows."""
    if number[0].currency or (noun and not _agrees(number, noun)):
        return None
    counted = _given(Role.COUNTED, noun, *HEADS) if noun else ()
    return None if counted is None else (replace(number[0], role=Role.TIMES), *counted)


def just_so_often(count: Terms) -> Terms:
    return (replace(_limit("=", count[0]), role=Role.TIMES),)


def limit_inside(number: Terms, bound: Terms, noun: Terms) -> Terms | None:
    """ "Three or more visits"."""
    counted = times(number, noun)
    return counted and limit(bound, counted)


def of_rows(*parts: Terms) -> Terms | None:
    """A limit that tests each transaction."""
    terms = tuple(term for term in joined(parts) if not term.is_a(Cue.EACH))
    if any(term.role is Role.TIMES for term in terms):
        return None
    return tuple(replace(t, role=Role.OF_ROWS) if t.is_a(Cue.LIMIT) else t for t in terms)


def age(bound: Terms, number: Terms, *_: Terms) -> Terms | None:
    return (replace(number[0], sense=Cue.AGE),) if bound[0].value == ">" else None


def factor(number: Terms, *_: Terms) -> Terms:
    return (replace(number[0], sense=Cue.FACTOR, role=None),)


def percent_of(number: Terms, *_: Terms) -> Terms:
    return (replace(number[0], sense=Cue.FACTOR, number=(number[0].number or Decimal(0)) / 100),)


def numbered(*parts: Terms) -> Terms | None:
    """Accounts whose numbers start with some digits, or lie in a range."""
    numbers = tuple(among(joined(parts), Cue.NUMBER))
    if not all(term.text.isdecimal() for term in numbers):
        return None
    return (replace(spanning(Cue.NUMBERED, numbers), inner=numbers),)


def series(*parts: Terms) -> Terms | None:
    """ "The 6000 series" starts with 6."""
    number = among(joined(parts), Cue.NUMBER)[0]
    return numbered((replace(number, text=number.text.rstrip("0") or number.text),))


def by_number(_: Terms, name: Terms) -> Terms | None:
    return name if name[0].text.isdecimal() else None


def searched(*parts: Terms) -> Terms:
    """Words to look for, in the place that another part names."""
    terms = joined(parts)
    words = next(term for term in among(terms, Cue.TEXT) if not term.value)
    places = [term.value for term in among(terms, Cue.TEXT) if term.value]
    return (replace(words, value="payee" if among(terms, Noun.PAYEE) else places[-1]),)


def labelled(*parts: Terms) -> Terms:
    """The name among words that only say what sort of name it is."""
    return tuple(among(joined(parts), Cue.NAME, Join))


def dated_label(*parts: Terms) -> Terms | None:
    """ "Oslo 2024" is the tag that has the year too."""
    terms = joined(parts)
    name, year = among(terms, Cue.NAME)[0], among(terms, Cue.PERIOD)[0]
    links = tuple(link for link in name.links if year.value in link.label)
    return (replace(name, links=links),) if links and year.value.isdecimal() else None
