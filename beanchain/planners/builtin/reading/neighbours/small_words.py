"""Words of the grammar that have two jobs. Each rule gives the other job where it applies."""

from collections.abc import Callable
from dataclasses import replace

from beanchain.errors import Declined
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import HOLDINGS, account_kinds
from beanchain.planners.builtin.terms import Clause, Term, among

Rule = Callable[[Clause, Term, Context], None]
RULES: list[tuple[str, Rule]] = []


def _rule(kinds: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.append((kinds, rule))
        return rule

    return register


@_rule("ask.where ask.when ask.who ask.which")
def _relative(clause: Clause, term: Term, context: Context) -> None:
    """Inside a clause these ask nothing: "the months in which", "dining when we were away"."""
    after_a_noun = clause.follows(term, "dim key name measure period any all")
    if after_a_noun and not term.opens and not term.says("whichever"):
        term.kind = "relative.who" if term.is_a("ask.who ask.where") else "relative"


@_rule("ask.where")
def _where_it_stands(clause: Clause, term: Term, context: Context) -> None:
    if clause.had("measure.balance measure.net_worth measure.worth measure.owed"):
        term.kind = "ask.what"


@_rule("numero")
def _no(clause: Clause, term: Term, context: Context) -> None:
    if term.says("no") and not clause.precedes(term, "number"):
        term.kind = "not"
    elif term.says("number") and not clause.precedes(term, "number name"):
        counts = term.opens and clause.after(term, past="break") is None  # "visits in May, number"
        clause.replace(term, *[term.as_a("stat.count")] * counts)


@_rule("numbered")
def _starting_with(clause: Clause, term: Term, context: Context) -> None:
    term.kind = "since"  # with digits, it has been taken already


@_rule("series")
def _class(clause: Clause, term: Term, context: Context) -> None:
    if term.says("class") and clause.follows(term, "name"):
        term.kind = "dim.occasion"


@_rule("dim.account")
def _accounts_for(clause: Clause, term: Term, context: Context) -> None:
    verb = clause.precedes(term, "prep.for") and not clause.follows(term, "by ask.which")
    if verb and clause.had("stat.share"):
        clause.replace(term)


@_rule("bound between prep.into prep.in")
def _split_over(clause: Clause, term: Term, context: Context) -> None:
    """ "Spread over its sub-accounts", "divided into categories", "over 2024"."""
    noun = clause.precedes(term, "dim key name", past="anaphor.thing all")
    noun = None if noun and noun.is_a("name") and not noun.phrase else noun
    summed = clause.had("stat.total ask.amount")
    splits = clause.had("breakdown") or (term.says("across over under") and not summed)
    if noun and noun.plural and splits and not noun.is_a("dim.transaction"):
        term.kind = "by"
        if noun.is_a("name"):
            clause.replace(noun, replace(noun.as_a("key"), phrase=noun.phrase))
    elif (
        term.says("over") and clause.precedes(term, "period") and not clause.follows(term, "period")
    ):
        term.kind = "prep.in"


@_rule("dim")
def _year_by_year(clause: Clause, term: Term, context: Context) -> None:
    link = clause.precedes(term, "by")
    if link and (again := clause.precedes(link, "dim")) and again.kind == term.kind:
        clause.replace(term)


@_rule("previous.year")
def _year_on_year(clause: Clause, term: Term, context: Context) -> None:
    if term.says("year yoy") and not clause.had("period"):
        clause.replace(term, term.as_a("by.ly"), term.as_a("dim.year"))


@_rule("dim.payee")
def _a_shop(clause: Clause, term: Term, context: Context) -> None:
    """After a name, "shops" are visits."""
    name = clause.follows(term, "name")
    visits = term.says("shop") and (term.plural or clause.had("stat.average extreme"))
    if name and visits and not clause.follows(name, "ask.which"):
        term.kind = "dim.occasion"


@_rule("individual")
def _individual(clause: Clause, term: Term, context: Context) -> None:
    listed = any(later.plural for later in clause.later(term)) and not clause.had("extreme stat")
    clause.replace(term, *[term.as_a("stat.list")] * listed)


@_rule("stat.count")
def _how_many_euros(clause: Clause, term: Term, context: Context) -> None:
    if clause.precedes(term, "currency"):
        term.kind = "ask.amount"


@_rule("extreme.earliest")
def _first_of_all(clause: Clause, term: Term, context: Context) -> None:
    if term.opens and term.says("first") and clause.precedes(term, "ask break"):
        clause.replace(term)


@_rule("flag.cleared")
def _cleared_a_sum(clause: Clause, term: Term, context: Context) -> None:
    if clause.precedes(term, "number limit"):
        term.kind = "unknown"


@_rule("measure.transfer")
def _how_it_moved(clause: Clause, term: Term, context: Context) -> None:
    if (
        term.says("move moved")
        and clause.had("by.ly")
        and clause.had("measure.spent measure.earned")
    ):
        term.kind = "trend"
    elif term.says("move moved") and clause.had("period") and clause.had("stat.share"):
        term.kind = "change"


@_rule("compare")
def _more_of_two(clause: Clause, term: Term, context: Context) -> None:
    """With nothing to compare to, "the card that we spent more on" is a ranking."""
    periods = among(clause.later(term, until="break"), "period")
    compares = clause.had("than bound join.or versus change previous") or len(periods) > 1
    if not compares and not clause.follows(term, "ask.amount"):
        term.kind = "extreme.most" if term.value == "more" else "extreme.least"


@_rule("days.working")
def _by_weekday(clause: Clause, term: Term, context: Context) -> None:
    if term.says("weekday") and clause.follows(term, "by ask.which extreme", past="measure costly"):
        term.kind = "dim.weekday"


@_rule("dim.trip")
def _a_trip_to_the_shop(clause: Clause, term: Term, context: Context) -> None:
    """Places that are trips have been joined to their tags by now."""
    shop = clause.precedes(term, "name", past="prep.to") or clause.follows(term, "name")
    if shop and (term.plural or clause.had("stat.count stat.average extreme")):
        if clause.precedes(term, "prep.to") or not clause.follows(term, "by ask.which"):
            term.kind = "dim.occasion"


@_rule("dim.occasion")
def _a_verb_after_all(clause: Clause, term: Term, context: Context) -> None:
    """ "Run the repairs" and "order by date" begin with no noun."""
    if term.start == 0 and not term.plural and not clause.precedes(term, "stat prep"):
        term.kind = "unknown"


@_rule("until")
def _up_to(clause: Clause, term: Term, context: Context) -> None:
    if clause.after(term, past="break now") is None:  # "what is it up to?"
        term.kind = "measure.balance"
    elif term.says("through thru") and clause.precedes(term, "name") and not clause.had("extreme"):
        term.kind = "prep.from"  # "came in through Acme"


@_rule("measure.settled")
def _been_paid(clause: Clause, term: Term, context: Context) -> None:
    if term.words == ("been", "paid") and clause.had("ask.what ask.amount"):
        term.kind = "measure.paid"


@_rule("prep.using")
def _use(clause: Clause, term: Term, context: Context) -> None:
    """Cards are used; so is petrol."""
    name = clause.precedes(term, "name", past="dim.account")
    if term.says("use used") and not (name and account_kinds(name) & set(HOLDINGS)):
        term.kind = "measure.paid"


@_rule("lifelong")
def _over_the_years(clause: Clause, term: Term, context: Context) -> None:
    summed = clause.had("ask.amount stat.total stat.count extreme")
    clause.replace(term, *map(term.as_a, ["ever"] if summed else ["by.ly", "dim.year"]))


@_rule("number")
def _the_four_quarters(clause: Clause, term: Term, context: Context) -> None:
    unit = clause.precedes(term, "dim.quarter dim.month")
    if (
        unit
        and term.number == (4 if unit.is_a("dim.quarter") else 12)
        and not clause.had("extreme")
    ):
        clause.replace(term, term.as_a("by.each"))


@_rule("bound.<")
def _under_a_heading(clause: Clause, term: Term, context: Context) -> None:
    compares = clause.follows(term, "aux always") or len(clause.had("period")) > 1
    if term.says("under") and clause.precedes(term, "name") and not compares:
        term.kind = "prep.in"


@_rule("measure.movement")
def _movement_between(clause: Clause, term: Term, context: Context) -> None:
    if clause.precedes(term, "measure.earned measure.spent measure.profit", past="prep"):
        term.kind = "change"


@_rule("season")
def _season(clause: Clause, term: Term, context: Context) -> None:
    raise Declined(f'"{term.text}" has no fixed days.', 'Name the months, as in "June to August".')
