"""The canonical text: a whole question in plain, regular English, which reads back as itself."""

import json
from decimal import Decimal
from typing import get_args

from beanchain.books import Bookkeeping, Role
from beanchain.errors import Declined
from beanchain.periods import Calendar
from beanchain.query import statements as s
from beanchain.query import tree as q
from beanchain.query.dating import PeriodForm
from beanchain.query.dimensions import By, Dimension
from beanchain.query.forms import Choice, Form, Phrase, Several, Source, Token, Words
from beanchain.query.insight_text import insight_phrases
from beanchain.query.measures import Kind, Measure


def canonical(question: q.Question, calendar: Calendar) -> str:
    text = QUESTION.write(question, calendar)
    if text is None:
        raise Declined("A part of this query cannot be put into words.", "Check its names.")
    return text[0].upper() + text[1:]


def read_canonical(text: str, calendar: Calendar) -> q.Question | None:
    """None unless the whole text is a canonical one."""
    source = Source(text.strip().rstrip(".?"), calendar)
    try:
        readings = source.readings(QUESTION, 0)
    except RecursionError:
        return None
    return next((question for question, end in readings if end == len(source.text)), None)


def filter_text(found: q.Filter) -> str:
    return FILTER.write(found, None) or ""


def _own_words(*values: str) -> Words:
    return Words({value: value for value in values})


# Names and numbers

FLAG = Words({True: ""})  # the words are those around it in the template
QUOTED = Token(
    r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u00[01][0-9a-f])*"',
    json.loads,
    lambda text: json.dumps(text, ensure_ascii=False),
)
ACCOUNT = Token(r'[^\W\d_a-z][^\s,;()"]*')
CODE = Token(r"[A-Z/](?:[A-Z0-9'._-]*[A-Z0-9])?")
DIGITS = Token(r"[0-9]{1,18}")
COUNT = Token(r"[0-9]{1,6}(?![0-9])", int, of=int)
NUMBER = Token(r"-?[0-9]{1,20}(?:\.[0-9]{1,18})?", Decimal, lambda n: f"{n:f}", Decimal)
KEY = Choice(Token(r"[a-z][\w-]*"), QUOTED)
TAG = Choice(Token(r"#[\w/.-]+", lambda text: text[1:], "#{}".format), QUOTED)
LINK = Choice(Token(r"\^[\w/.-]+", lambda text: text[1:], "^{}".format), QUOTED)
DAYS = PeriodForm()
FLOW_PERIOD = Choice(Words({None: "to date"}), DAYS)
LEVEL_PERIOD = Choice(Words({None: "now"}), PeriodForm(level=True))


def _dimensions(plural: bool) -> Form:
    def noun(by: By) -> str:
        return by.plural if plural else by.noun

    keyed = [by for by in By if not by.column]
    plain = {Dimension(by): noun(by) for by in By if by not in (By.CATEGORY, *keyed)}
    category = noun(By.CATEGORY)
    return Choice(
        Words(plain | {Dimension(By.CATEGORY, 2): category}),
        Words({Dimension(By.CATEGORY, 3): f"sub{category}"}),
        Phrase(Dimension, f"{category} at depth {{depth}}", by=By.CATEGORY, depth=COUNT),
        *(Phrase(Dimension, f"{noun(by)} {{key}}", by=by, key=KEY) for by in keyed),
    )


DIMENSION, PLURAL = _dimensions(plural=False), _dimensions(plural=True)
DIMENSIONS = Several(DIMENSION, " and ")
QUERY, COMPARISON, FILTER, FIGURE = Choice(), Choice(), Choice(), Choice()

# Tests and orders

OPERATOR = Words(
    {">": "over", "<": "under", ">=": "at least", "<=": "at most", "=": "exactly",
     "<>": "other than"}
)  # fmt: skip
TEST = Choice(
    Phrase(q.Threshold, "{operator} {value}[ {currency}]", operator=OPERATOR, currency=CODE,
           value=Choice(NUMBER, Words({q.Mean(): "the average"}))),
    Phrase(q.Threshold, "{operator} ({value})[ in {currency}]", operator=OPERATOR, value=QUERY,
           currency=CODE),
)  # fmt: skip
TESTS = Several(TEST, " and ")
END = _own_words("highest", "lowest", "latest", "earliest")
_PLACES: dict[str, dict[str, object]] = {
    "{end} first": {},
    "the {end}": {"limit": 1},
    "the {limit} {end}": {"limit": COUNT},
    "number {limit} from the {end}": {"limit": COUNT, "only_last": True},
}
RANK = Choice(*(
    Phrase(q.Rank, f"{words}[ for each {{within}}]", end=END, within=DIMENSIONS, **fields)
    for words, fields in _PLACES.items()
))  # fmt: skip
SUMMARY = Phrase(
    q.Summary,
    "{function} per {per}",
    function=Words({"average": "averaged", "median": "the median", "min": "the least",
                    "max": "the most"}),
    per=DIMENSION,
)  # fmt: skip

# Filters


def _one_of(field: q.Field, words: str, value: Form, any_at_all: str) -> list[Form]:
    return [
        Phrase(q.OneOf, f"{words} {{values}}", field=field, values=Several(value, " or ")),
        Phrase(q.OneOf, any_at_all, field=field),
    ]


ACCOUNTS = Choice(
    Phrase(q.Accounts, "in {names}", names=Several(ACCOUNT, " + ")),
    Phrase(q.Numbered, "in accounts starting with {first}", first=DIGITS),
    Phrase(q.Numbered, "in accounts {first} to {last}", first=DIGITS, last=DIGITS),
    Phrase(q.OfKind, "in all {kinds}", kinds=Several(_own_words(*get_args(Kind)), " + ")),
    Phrase(q.OfRole, "in the {roles} accounts", roles=Several(_own_words(*Role), " + ")),
    Phrase(q.Matching, "in accounts that match {pattern}", pattern=QUOTED),
)
WEEKDAY = _own_words(*"Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split())
RELATION = Words(
    {"on": "on", "since": "since", "after": "after", "before": "before", "through": "through"}
    | {grain: f"in the same {grain} as" for grain in ("week", "month", "quarter", "year")}
)
EVENT = Phrase(q.Event, "the event {name}: {description}", name=QUOTED, description=QUOTED)
FILTER.forms += [
    ACCOUNTS,
    *_one_of("merchant", "for payee", QUOTED, "for any payee"),
    *_one_of("payee", "with the payee spelt", QUOTED, "with a payee"),
    *_one_of("tags", "tagged", TAG, "with a tag"),
    *_one_of("links", "linked", LINK, "with a link"),
    *_one_of("currency", "held in", CODE, "in any currency"),
    *_one_of("holding", "of the holding", CODE, "of any holding"),
    *_one_of("flag", "flagged", QUOTED, "with any flag"),
    *_one_of("weekday", "on a", WEEKDAY, "on any day"),
    *_one_of("bookkeeping", "booked as", _own_words(*Bookkeeping), "booked as bookkeeping"),
    *_one_of("term", "held for the", _own_words("short term", "long term"), "held for any term"),
    Phrase(q.OneOf, "with {key}: {values}", field="meta", key=KEY, values=Several(QUOTED, " or ")),
    Phrase(q.OneOf, "with metadata {key}", field="meta", key=KEY),
    Phrase(q.Mentions, "with [{as_word}the word ]{text} in the {place}",
           text=QUOTED, as_word=FLAG, place=_own_words(*get_args(q.Place))),
    Phrase(q.During, "dated {period}", period=DAYS),
    Phrase(q.Alongside, "with a {side} {other}", other=FILTER,
           side=Words({None: "posting", "debit": "debit", "credit": "credit"})),
    Phrase(q.Among, "for each {dimension} found by ({query})", dimension=DIMENSION,
           query=Choice(QUERY, COMPARISON)),
    Phrase(q.Around, "[up to {days} days ]{relation} {day}", relation=RELATION, days=COUNT,
           day=EVENT),
    Phrase(q.Around, "[up to {days} days ]{relation} the day of ({day})", relation=RELATION,
           days=COUNT, day=QUERY),
    Phrase(q.Sized, "of amounts {tests}", tests=TESTS),
    Phrase(q.Repeated, "entered more than once"),
    Phrase(q.Dearer, "dearer than the payee's one before"),
    Phrase(q.Issued, "issued {period}", period=DAYS),
    Phrase(q.Aged, "[over {days} days ]past the {since} date", days=COUNT,
           since=_own_words("issue", "due")),
    Phrase(q.PartPaid, "partly paid"),
    Phrase(q.Not, "not {filter}", filter=FILTER),
    Phrase(q.AnyOf, "(either {filters})", filters=Several(FILTER, ", or ")),
    Phrase(q.AllOf, "(both {filters})", filters=Several(FILTER, ", and ")),
]  # fmt: skip

# Queries

MEASURE = Words({measure: measure.words for measure in Measure})
_SUBJECTS = {
    "{measure}": MEASURE,
    "number of {count}": Measure.ACTIVITY,
    "number of {count} with {measure}": MEASURE,
}
_NARROWING = (" {filters}[, by {groups}]", "[ by {groups}]")
_SHAPE = (
    ", {period}[, with bookkeeping entries{bookkeeping}][, in {currency}][, {summary}]"
    "[, times {times}][, cumulative{running}][, only those {having}][, {rank}][, counted{tally}]"
    "[, as a table{pivot}]"
)


def is_one_level(query: q.Query) -> bool:
    """Whether only the last day of its period matters."""
    return query.measure.level and not any(dimension.is_time for dimension in query.dimensions)


QUERY.forms += [
    Phrase(
        q.Query, subject + narrowing + _SHAPE, when, measure=measure, count=PLURAL, period=period,
        filters=Several(FILTER, ", "), groups=DIMENSIONS, bookkeeping=FLAG, currency=CODE,
        summary=SUMMARY, times=NUMBER, running=FLAG, having=TESTS, rank=RANK, tally=FLAG,
        pivot=FLAG,
    )
    for subject, measure in _SUBJECTS.items()
    for narrowing in _NARROWING
    for when, period in ((is_one_level, LEVEL_PERIOD), (bool, FLOW_PERIOD))
]  # fmt: skip

# Figures that are made of queries

OUTCOME = Words(
    {"side by side": "side by side", "change": "the second minus the first",
     "difference": "the first minus the second", "sum": "added together",
     "ratio": "the first divided by the second", "higher": "which is higher",
     "lower": "which is lower"}
)  # fmt: skip
COMPARISON.forms += [
    Phrase(
        q.Comparison,
        "{sides}; {outcome}[, also in percent{percent}][, only where that is {sign}][, {rank}]",
        sides=Several(QUERY, "; and "), outcome=OUTCOME, percent=FLAG, rank=RANK,
        sign=_own_words("positive", "negative"),
    )
]  # fmt: skip
STATUS = Words({status: status.replace("_", " ") for status in get_args(q.Status)})
FIGURE.forms += [
    QUERY,
    COMPARISON,
    Phrase(q.Share, "{part}; as a percentage of {whole}[; {rank}]", part=QUERY, whole=QUERY,
           rank=RANK),
    Phrase(q.Register, "register of postings {accounts}, {period}", accounts=ACCOUNTS,
           period=FLOW_PERIOD),
    Phrase(q.Unpaired, "postings with no opposite within {days} days, among {query}", days=COUNT,
           query=QUERY),
    Phrase(q.DaysToSettle, "[{average}average ]days until settled, for {query}", average=FLAG,
           query=QUERY),
    Phrase(q.Price, "price of {commodity} in {currency}, {period}", commodity=CODE, currency=CODE,
           period=LEVEL_PERIOD),
    Phrase(q.Directives, "number of {table} directives",
           table=Words({"prices": "price", "balances": "balance", "documents": "document"})),
    Phrase(q.AgainstStatement,
           "{result} the table {table} against {account}[, {period}][; only those {statuses}]",
           result=Words({"rows": "lines of", "count": "number of lines of", "sum": "sum of"}),
           table=QUOTED, account=Choice(Words({None: "its account"}), ACCOUNT), period=DAYS,
           statuses=Several(STATUS, " or ")),
]  # fmt: skip
FILTERS = Several(FILTER, ", ")
_VALUED = "[ {filters}], {period}, in {currency}"
RECORDS = Words(
    {"balances": "balance assertions", "notes": "notes", "documents": "documents",
     "events": "events"}
)  # fmt: skip
FIGURE.forms += [
    Phrase(q.Budget, "budget for {query}", show="budget", query=QUERY),
    Phrase(q.Budget, "{query}; against the budget[; only those {show} it]", query=QUERY,
           show=_own_words("over", "under")),
    Phrase(q.Remainder, "{query}; what is left of {limit}", query=QUERY, limit=NUMBER),
    Phrase(q.DaysOpen, "days past the {since} date, for {query}", query=QUERY,
           since=_own_words("issue", "due")),
    Phrase(q.Lots, f"cost and value of each {{per}}{_VALUED}[, only those at a {{only}}]",
           per=_own_words("lot", "holding"), filters=FILTERS, period=LEVEL_PERIOD, currency=CODE,
           only=_own_words("gain", "loss")),
    Phrase(q.Sales, "each lot sold[ {filters}], {period}", filters=FILTERS, period=FLOW_PERIOD),
    Phrase(q.Return, f"annual {{weighted}}-weighted return{_VALUED}[, by holding{{by_holding}}]",
           weighted=_own_words("money", "time"), filters=FILTERS, period=FLOW_PERIOD,
           currency=CODE, by_holding=FLAG),
    Phrase(q.Contributions, f"contributions and withdrawals{_VALUED}", filters=FILTERS,
           period=FLOW_PERIOD, currency=CODE),
    Phrase(q.PriceChange, "change in the price of {commodity} in {currency}, {period}",
           commodity=CODE, currency=CODE, period=FLOW_PERIOD),
    Phrase(q.AccountList, "accounts that were closed[ {accounts}], {period}", state="closed",
           accounts=ACCOUNTS, period=FLOW_PERIOD),
    Phrase(q.AccountList, "open accounts with no postings[ {accounts}], {period}", state="dormant",
           accounts=ACCOUNTS, period=FLOW_PERIOD),
    Phrase(q.AccountList, "accounts that are {state}[ {accounts}], {period}", accounts=ACCOUNTS,
           state=Words({"open": "open", "unused": "open and never used"}), period=LEVEL_PERIOD),
    Phrase(q.Records, "list of [{latest}the latest ]{table}[ {accounts}][ of {event}], {period}",
           latest=FLAG, table=RECORDS, accounts=ACCOUNTS, event=EVENT, period=FLOW_PERIOD),
    Phrase(q.DaysOfEvent, "days under {event}, {period}", event=EVENT, period=FLOW_PERIOD),
]  # fmt: skip
_IN_DEPTH = ", {period}, in {currency}[, to depth {depth}]"
_MATCHING = "[ of the accounts that match {accounts}]"
_PERIODIC = f"[ by {{by}}][ against the {{against}}]{_IN_DEPTH}[, as a {{layout}}]"
_COLUMNS = {
    "by": _own_words(*get_args(s.Columns)[1:]),
    "against": _own_words(*get_args(s.Against)[1:]),
    "layout": _own_words("list"),
    "currency": CODE,
    "depth": COUNT,
}
FIGURE.forms += [
    Phrase(s.IncomeStatement, f"income statement{_PERIODIC}", period=FLOW_PERIOD, **_COLUMNS),
    Phrase(s.BalanceSheet, f"balance sheet{_PERIODIC}", lambda sheet: sheet.by == "none",
           period=LEVEL_PERIOD, **_COLUMNS),
    Phrase(s.BalanceSheet, f"balance sheet{_PERIODIC}", lambda sheet: sheet.by != "none",
           period=FLOW_PERIOD, **_COLUMNS),
    Phrase(s.CashFlow, f"cash flow statement{_MATCHING}{_PERIODIC}", accounts=QUOTED,
           period=FLOW_PERIOD, **_COLUMNS),
    Phrase(s.TrialBalance, f"trial balance{_IN_DEPTH}", period=LEVEL_PERIOD, currency=CODE,
           depth=COUNT),
    Phrase(s.Ageing, f"ageing of {{side}}{_MATCHING}[ from the {{since}} date], {{period}}",
           side=Words({"both": "receivables and payables", "receivable": "receivables",
                       "payable": "payables"}),
           accounts=QUOTED, since=_own_words("due"), period=LEVEL_PERIOD),
    Phrase(s.SpendingChange, f"spending against the period before{_IN_DEPTH}", period=DAYS,
           currency=CODE, depth=COUNT),
    Phrase(s.Holdings, "holdings with their cost and gain, {period}, in {currency}",
           period=LEVEL_PERIOD, currency=CODE),
    Phrase(s.OpenItems, f"open invoices and bills{_MATCHING} by age, {{period}}", accounts=QUOTED,
           period=LEVEL_PERIOD),
    Phrase(s.Recurring, "charges that recur at least {times} times, {period}", times=COUNT,
           period=FLOW_PERIOD),
    Phrase(s.Duplicates, "likely duplicates[ up to {days} days apart], {period}", days=COUNT,
           period=FLOW_PERIOD),
    Phrase(s.UnpairedTransfers, f"unpaired transfers{_MATCHING}, {{period}}", accounts=QUOTED,
           period=FLOW_PERIOD),
]  # fmt: skip
FIGURE.forms += insight_phrases(QUERY, DAYS, CODE, FLAG)
ROWS = Words({"any": "any row", "none": "no row", "all": "every row", "not all": "not every row"})
QUESTION = Choice(
    FIGURE,
    Phrase(q.Verdict, "{figure}; yes if there is {rows}", figure=FIGURE, rows=ROWS),
    Phrase(q.Verdict, "{figure}; yes if {rows} is {tests}", figure=FIGURE, rows=ROWS, tests=TESTS),
    Phrase(q.Verdict, "{figure}; yes if {rows} is {is_one_of}", figure=FIGURE, rows=ROWS,
           is_one_of=FILTER),
)  # fmt: skip
