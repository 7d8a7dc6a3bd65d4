"""What a rule of the grammar does with the terms of its parts. None means that they do not fit."""

from decimal import Decimal

from msgspec.structs import replace

from beanchain.language.chart import Action
from beanchain.language.senses import (
    Ask,
    Back,
    Bank,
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
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import HEADS, Kind, Term, Terms, among

# Terms that choose postings, and so can be negated.
CHOOSING: tuple[Kind, ...] = (
    Cue.NAME, Cue.TEXT, Cue.NUMBERED, Cue.PERIOD, Cue.LIMIT, Cue.CURRENCY, Cue.DAYS, Cue.FILTER,
    Cue.BOOKKEEPING, Cue.TAGGED, State, Noun.KEY, Noun.TRIP, Back.THERE, Bank.DIFFERING,
)  # fmt: skip
_BESIDE_A_CHOICE: tuple[Kind, ...] = (
    Row, Noun, Join, Mark, Cue.ANY, Cue.ALL, Cue.EVERYTHING, Cue.RELATIVE, Ask.WHAT,
    Cue.NOW, Cue.DENOMINATED, Verb.SPENT, Verb.PAID, Verb.EARNED, Verb.GOT, Back.THING,
)  # fmt: skip
OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "<>"}


def _all(parts: tuple[Terms, ...]) -> Terms:
    return sum(parts, ())


def _spanning(sense: Sense, terms: Terms) -> Term:
    return Term(sense, " ".join(dict.fromkeys(t.text for t in terms)), terms[0].start)


def nothing(*_: Terms) -> Terms:
    """For words that only hold a sentence together in this place."""
    return ()


def last(*parts: Terms) -> Terms:
    return parts[-1]


def meaning(sense: Sense, value: str = "") -> Action:
    """The first part is read in another sense."""
    return lambda first, *rest: (first[0].meaning(sense, value), *_all(rest))


def compound(first: Terms, rest: Terms) -> Terms | None:
    """A noun with a word before it. Two measures are not one thing."""
    measures = {term.sense for term in among(first + rest, Verb.SPENT, Verb.EARNED, Verb.PROFIT)}
    if first and first[-1].is_a(Noun, Unit) and first[-1].text.endswith("'s"):
        return None  # "the client's revenue" is about a client
    if first and first[-1].is_a(Noun.CATEGORY) and among(rest, Verb):
        return None  # "the category cost" is a sentence
    if first and first[-1].is_a(Noun, Row) and first[-1].plural:
        return None
    if (
        rest
        and rest[0].is_a(Stat.TOTAL)
        and len(rest[0].words) > 1
        or among(rest[-1:], Cue.TOGETHER)
    ):
        return None  # "add up to" is no noun
    if first and first[0].is_a(Cue.PERIOD) and first[0].definite:  # "the 2024 month"
        rest = definite((), rest)
    return None if len(measures) > 1 or first[-1:] == rest[:1] else first + rest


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
        return None if noun is None else _all(parts[:-1]) + noun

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


def how_many(*parts: Terms) -> Terms | None:
    """A whole number says how many rows there are."""
    terms = _all(parts)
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
    sense, noun = prep[0].sense, _all(parts)
    assert isinstance(sense, Prep)
    if sense is Prep.USING and not noun:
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


def _choice(sense: Cue, terms: Terms) -> Terms | None:
    odd = [t for t in terms if not t.is_a(*CHOOSING, *_BESIDE_A_CHOICE)]
    odd += [t for t in terms if t.role not in (None, Role.ANY, Role.ALL, Role.OF_ROWS)]
    chosen = among(terms, *CHOOSING)
    if odd or not chosen or len({term.is_a(Cue.PERIOD) for term in chosen}) > 1:
        return None
    if sense is Cue.NOT and len(chosen) == 1 and chosen[0].is_a(Cue.LIMIT):
        turned = replace(chosen[0], value=OPPOSITE[chosen[0].value])
        return (*among(terms, Row, Verb), turned)
    return (replace(_spanning(sense, tuple(chosen)), inner=terms),)


def negated(*parts: Terms) -> Terms | None:
    """What the parts choose is left out."""
    terms = _all(parts)
    if any(term.is_a(Join.BUT) for term in terms):
        return None
    return _choice(Cue.NOT, tuple(term for term in terms if not term.is_a(Cue.TAKES, Cue.PARTICLE)))


def negated_after(_: Terms, *parts: Terms) -> Terms | None:
    """The same, where the first part is the word that negates."""
    return negated(*parts)


def narrowed_and_negated(_: Terms, noun: Terms, *parts: Terms) -> Terms | None:
    """ "Except the ones at X": the noun chooses nothing by itself."""
    return None if among(noun, *CHOOSING) else negated(noun, *parts)


def described_and_negated(_: Terms, noun: Terms, place: Terms) -> Terms | None:
    """ "Except groceries at X" may leave out just those."""
    fits = among(noun, Cue.NAME) and any(t.prep in (Prep.AT, Prep.FROM) for t in place)
    return negated(noun, place) if fits and not among(noun, Join) else None


def denied(verb: Terms, *parts: Terms) -> Terms | None:
    """ "Was not paid by card" is a filter, unless a yes or a no is asked for."""
    terms = negated(*parts)
    if not terms or not terms[0].is_a(Cue.NOT):
        return None
    return tuple(replace(t, role=Role.DENIED) if t.is_a(Cue.NOT) else t for t in terms)


def lacking(*parts: Terms) -> Terms | None:
    """ "With no payee"."""
    noun = parts[-1]
    if len(noun) != 1 or not noun[0].is_a(Noun.KEY, Noun.PAYEE, Noun.TAG, Noun.LINK):
        return None
    return (replace(_spanning(Cue.NOT, noun), inner=noun),)


def included(*parts: Terms) -> Terms | None:
    return _choice(Cue.INCLUDING, _all(parts))


def only(*parts: Terms) -> Terms | None:
    """ "Only" is tied to what the phrase beside it chooses."""
    terms = tuple(term for term in _all(parts) if not term.is_a(Cue.ONLY))
    chosen = [term for term in among(terms, *CHOOSING) if term.role is None]
    return (
        tuple(replace(t, role=Role.ONLY) if t in chosen else t for t in terms) if chosen else None
    )


def money(before: Terms, number: Terms, after: Terms) -> Terms | None:
    codes = {term.value for term in before + after} | {number[0].currency or ""}
    if len(codes - {""}) > 1:
        return None
    return (replace(number[0], currency=max(codes) or None),)


def _limit(operator: str, amount: Term) -> Term:
    return replace(amount, sense=Cue.LIMIT, value=operator)


def limit(bound: Terms, amount: Terms) -> Terms:
    return (*bound[1:], _limit(bound[0].value, amount[0]), *amount[1:])


def limit_after(amount: Terms, bound: Terms) -> Terms:
    return limit(bound, amount)


def bounded(operator: str) -> Action:
    """The last part is an amount, and the words before it say how it bounds."""
    return lambda *parts: (_limit(operator, parts[-1][0]), *parts[-1][1:])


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


def of_rows(*parts: Terms) -> Terms | None:
    """A limit that tests each transaction."""
    terms = tuple(term for term in _all(parts) if not term.is_a(Cue.EACH))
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
    numbers = tuple(among(_all(parts), Cue.NUMBER))
    if not all(term.text.isdecimal() for term in numbers):
        return None
    return (replace(_spanning(Cue.NUMBERED, numbers), inner=numbers),)


def series(*parts: Terms) -> Terms | None:
    """ "The 6000 series" starts with 6."""
    number = among(_all(parts), Cue.NUMBER)[0]
    return numbered((replace(number, text=number.text.rstrip("0") or number.text),))


def searched(*parts: Terms) -> Terms:
    """Words to look for, in the place that another part names."""
    terms = _all(parts)
    words = next(term for term in among(terms, Cue.TEXT) if not term.value)
    places = [term.value for term in among(terms, Cue.TEXT) if term.value]
    return (replace(words, value="payee" if among(terms, Noun.PAYEE) else places[-1]),)


def labelled(*parts: Terms) -> Terms:
    """The name among words that only say what sort of name it is."""
    return tuple(among(_all(parts), Cue.NAME, Join))


def dated_label(*parts: Terms) -> Terms | None:
    """ "Oslo 2024" is the tag that has the year too."""
    terms = _all(parts)
    name, year = among(terms, Cue.NAME)[0], among(terms, Cue.PERIOD)[0]
    links = tuple(link for link in name.links if year.text in link.label)
    return (replace(name, links=links),) if links and year.text.isdecimal() else None


def relative(word: Terms) -> Terms:
    hints = (Hint.PERSON,) if word and word[0].is_a(Ask.WHO, Ask.WHERE) else ()
    return (replace(word[0].meaning(Cue.RELATIVE), hints=hints),)


def shorn(*parts: Terms) -> Terms:
    """Without the prepositions, conjunctions and marks that the rule itself has explained."""
    return tuple(term for term in _all(parts) if not term.is_a(Prep, Join, Mark, Cue.BOUND))


def by_number(_: Terms, name: Terms) -> Terms | None:
    return name if name[0].text.isdecimal() else None


def non(_: Terms, word: Terms) -> Terms | None:
    """The prefix binds one word: "non-rail travel" is travel."""
    return negated(word) if len(word[0].words) == 1 else None


def after_the(_: Terms, word: Terms) -> Terms:
    """ "The number" is a count."""
    return (word[0].meaning(Stat.COUNT),)


def the_greater(_: Terms, word: Terms, noun: Terms) -> Terms | None:
    """ "The dearer car" is the dearest of two."""
    if word[0].is_a(Compare.SAME) or not noun or not noun[-1].is_a(Noun, Unit):
        return None
    top = word[0].meaning(Extreme.MOST if word[0].is_a(Compare.MORE) else Extreme.LEAST)
    return ranked((), (top, *word[1:]), definite((), noun))


def across(word: Terms, owner: Terms, noun: Terms) -> Terms | None:
    """ "Between the projects"."""
    several = noun and noun[-1].is_a(Noun, Unit) and noun[-1].plural
    return under(Prep.ACROSS)(word, definite(owner, noun)) if several else None


def not_of_a_name(_: Terms, noun: Terms) -> Terms | None:
    """ "Full list" is a list. "Whole" before a name, with no "the", may be a part of that name."""
    return None if noun and noun[0].is_a(Cue.NAME) and len(noun) == 1 else noun


def all_but_the_top(_: Terms, __: Terms, top: Terms) -> Terms:
    return (replace(_spanning(Cue.BUT_THE_TOP, top), inner=top),)


def axes(first: Terms, joint: Terms, _: Terms, rest: Terms) -> Terms:
    """ "By month and by payee": the second "by" says no more than the first."""
    return first + joint + rest


def without_any(_: Terms, *parts: Terms) -> Terms | None:
    """ "Without fuel" leaves fuel out of a sum, but a month may be without any."""
    terms = negated(*parts)
    return terms and tuple(replace(t, role=Role.LACKED) if t.is_a(Cue.NOT) else t for t in terms)


def concerning(word: Terms, noun: Terms) -> Terms | None:
    """ "About the car", but "about 50" is roughly so."""
    return None if among(noun, Cue.NUMBER, Cue.LIMIT, Cue.PERIOD) else under(Prep.FOR)(word, noun)


def the_only(_: Terms, word: Terms, noun: Terms) -> Terms:
    """ "The only shop" says that its subject has no rival."""
    return (replace(word[0], definite=True), *(t for t in noun if not t.is_a(Noun, Row)))
