"""Returns, lots, sales and allocation."""

from typing import Literal

from msgspec.structs import replace

from beanchain.language.en import wordings
from beanchain.language.meaning.measures.named import is_our_return
from beanchain.language.meaning.names import GROUPING, best_links
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.senses import Ask, Cue, Extreme, Noun, Role, Sign, Stat, Unit, Verb
from beanchain.language.terms import unfit
from beanchain.query import tree as q
from beanchain.query.dimensions import TRANSACTION, By, Dimension
from beanchain.query.measures import Measure

_HOLDING, _TERM = Dimension(By.HOLDING), Dimension(By.TERM)
_TERMS = {"short_term": "short term", "long_term": "long term"}


def _investments(asking: Asking, *allowed: str) -> q.Query:
    """Their accounts and holdings as filters. "My shares" and "my portfolio" are all of them."""
    clause = asking.clause
    asking.drop(Verb.HELD, Verb.INVESTED, Cue.UNITS)
    asking.drop_terms(
        [n for n in clause.had(Noun.HOLDING) if n.role not in (*GROUPING, Role.WHICH)]
    )
    for name in clause.had(Cue.NAME):  # a broker is a payee too, and a fund has an income account
        if held := [k for k in name.links if k.sort == "commodity" or k.kind == "assets"]:
            clause.swap(name, name.linked(held))
    query = asking.plain(Measure.COST_BASIS, "currency", *allowed)
    return replace(query, filters=tuple(map(_as_holding, query.filters)))


def _as_holding(found: q.Filter) -> q.Filter:
    if isinstance(found, q.Not):
        return q.Not(_as_holding(found.filter))
    is_commodity = isinstance(found, q.OneOf) and found.field == "currency"
    return (
        q.OneOf("holding", found.values) if is_commodity and isinstance(found, q.OneOf) else found
    )


def _require_investments(asking: Asking) -> None:
    """For a word that has an everyday meaning too."""
    if not asking.names_investments or not asking.context.catalog.holdings:
        unfit(asking.cue)


def _return(asking: Asking) -> q.Question:
    if asking.cue.value == "return_on" and not is_our_return(
        asking.cue, asking.clause, asking.context
    ):
        _require_investments(asking)
    asking.topics("return", "return_on")
    asking.drop(Verb.GOT, Verb.EARNED, Stat.SHARE)
    asking.drop_terms([unit for unit in asking.clause.had(Unit.YEAR) if unit.role is Role.LY])
    if asking.topics("since_bought") and not asking.names_investments:
        unfit(asking.cue)
    weighted: Literal["money", "time"] = "time" if asking.cue.value == "twr" else "money"
    query = _investments(asking, "groups")
    if query.groups not in ((), (_HOLDING,)):
        unfit(asking.cue)
    asked = q.Return(
        weighted, asking.currency(query), query.filters, query.period, bool(query.groups)
    )
    return asking.figure(asked)


def _contributions(asking: Asking) -> q.Question:
    query = _investments(asking)
    return asking.figure(q.Contributions(asking.currency(query), query.filters, query.period))


def _lots(asking: Asking) -> q.Question:
    lots = asking.cue.value == "lots" or asking.topics("lots")
    harvests = asking.cue.says(wordings.HARVEST)
    if asking.cue.value in ("at_a_loss", "at_a_gain", "mean_cost") and not lots and not harvests:
        _require_investments(asking)
    said = {asking.cue.value, *(t.value for t in asking.topics("at_a_loss", "at_a_gain"))}
    only: Literal["gain", "loss"] | None = None
    if said & {"at_a_loss", "at_a_gain"}:
        only = "loss" if "at_a_loss" in said else "gain"
    asking.topics("by_how_much", "average_cost")
    asking.drop(Cue.EVERYTHING, *([Stat.AVERAGE] if asking.cue.value == "average_cost" else []))
    asking.drop(Stat.LIST, Verb.OPEN, Verb.GAIN, Verb.COST_BASIS, Verb.WORTH)
    query = _investments(asking, "groups")
    if query.groups not in ((), (_HOLDING,)) or {"at_a_loss", "at_a_gain"} <= said:
        unfit(asking.cue)
    per: Literal["lot", "holding"] = "lot" if lots else "holding"
    return asking.rows(q.Lots(per, asking.currency(query), query.filters, query.period, only))


def _sales(asking: Asking) -> q.Question:
    clause = asking.clause
    terms = {asking.cue.value, *(t.value for t in asking.topics("term", *_TERMS))}
    by_term = bool(terms & {"term", *_TERMS})
    gains = [n for n in clause.had(Cue.NAME) if n.is_about("capital_gains")]
    gains += asking.drop(Verb.GAINED, Verb.PROFIT, Sign) + asking.topics("lost")
    asking.drop_terms([term for term in gains if term in clause.terms])
    by_lot = asking.cue.value == "lots" or asking.topics("lots")
    if not (by_term or by_lot or _sells_only_investments(asking)):
        _require_investments(asking)
    asking.topics("sold")
    listed = asking.drop(Verb.PRICE, Stat.LIST, Ask.WHEN) or by_lot
    listed = listed or (clause.had(Ask.WHAT) and clause.had(Ask.AMOUNT))  # "and for how much"
    made = [verb for verb in clause.had(Verb.GOT) if verb.says(wordings.MAKE)]
    if made and not gains:
        gains = (
            made if asking.context.settle(made[0].text, ["the gain", "the proceeds"]) == 0 else []
        )
    fetched = asking.drop(Verb.GOT, Verb.EARNED) or clause.had(Ask.AMOUNT, Stat.TOTAL)
    asking.drop_terms(clause.had(Stat.BREAKDOWN) if by_term else [])
    if ends := asking.drop(Extreme.LATEST, Extreme.EARLIEST):
        rank = q.Rank("latest" if ends[0].is_a(Extreme.LATEST) else "earliest", 1)
        measure = Measure.REALISED if gains else Measure.PROCEEDS
        sale = replace(_investments(asking), measure=measure, groups=(TRANSACTION,), rank=rank)
        return asking.figure(sale)
    query = _investments(asking, "groups", "rank")
    if listed or not (gains or fetched or by_term):
        if query.rank or query.currency or query.groups not in ((), (_HOLDING,), (TRANSACTION,)):
            unfit(asking.cue)
        return asking.rows(q.Sales(query.filters, query.period))
    measure = Measure.REALISED if gains or (by_term and not fetched) else Measure.PROCEEDS
    query = replace(query, measure=measure)
    if len(terms & {"term", *_TERMS}) == 1 and (one := terms & {*_TERMS}):
        only = q.OneOf("term", (_TERMS[one.pop()],))
        return asking.figure(replace(query, filters=(*query.filters, only)))
    query = replace(query, groups=(*query.groups, _TERM) if by_term else query.groups)
    return query if "term" in terms else asking.figure(query)  # "short or long?" is no yes or no


def _sells_only_investments(asking: Asking) -> bool:
    """Then "what did I sell" needs no more said."""
    catalog, accounts = asking.context.catalog, asking.context.linker.accounts
    trades = accounts.of_concept("sales", "income") or not accounts.of_concept("salary", "income")
    named = asking.clause.had(Cue.NAME)
    return bool(catalog.holdings) and not named and (not trades or len(asking.cue.words) > 1)


def _lots_or_sales(asking: Asking) -> q.Question:
    realised = any(n.is_about("capital_gains") for n in asking.clause.had(Cue.NAME))
    return _sales(asking) if realised else _lots(asking)


def _allocation(asking: Asking) -> q.Question:
    if not asking.context.catalog.holdings:
        unfit(asking.cue)
    asking.drop(Stat.BREAKDOWN, Stat.SHARE, Verb.WORTH)
    for name in asking.clause.had(Cue.NAME):  # "asset allocation"
        if all(link.kind == "assets" and ":" not in link.label for link in best_links(name)):
            asking.drop_terms([name])
    for key in asking.clause.had(Noun.KEY):  # "sector allocation"
        asking.clause.swap(key, replace(key, role=Role.BY))
    query = _investments(asking, "groups")
    filters = (*query.filters, q.OneOf("holding"))
    whole = q.Query(Measure.WORTH, filters, query.period, currency=query.currency)
    asking.context.note("the allocation is of what is held at cost, so cash is left out")
    return asking.figure(q.Share(replace(whole, groups=query.groups or (_HOLDING,)), whole))


READERS: dict[str, TopicReader] = {
    "twr": _return,
    "return": _return,
    "return_on": _return,
    "contributions": _contributions,
    **dict.fromkeys(("term", *_TERMS), _sales),
    "sold": _sales,
    "lots": _lots_or_sales,
    "average_cost": _lots,
    "mean_cost": _lots,
    "at_a_loss": _lots,
    "at_a_gain": _lots,
    "allocation": _allocation,
}
