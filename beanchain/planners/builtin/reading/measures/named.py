"""The measures that a word names outright."""

from beanchain.books.naming import is_under
from beanchain.planners.builtin.reading.measures.cues import Cues, Measured
from beanchain.planners.builtin.reading.names import ASSETS, FLOWS, HOLDINGS, SHEET, best_links
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Unread
from beanchain.query.measures import Measure

_PLAIN = {
    "gain": Measure.GAIN,
    "cost_basis": Measure.COST_BASIS,
    "net_worth": Measure.WORTH,
    "profit": Measure.PROFIT,
    "refunds": Measure.REFUNDS,
    "purchases": Measure.PURCHASES,
    "debits": Measure.DEBITS,
    "credits": Measure.CREDITS,
    "movement": Measure.MOVEMENT,
    "spent": Measure.SPENT,
    "earned": Measure.EARNED,
    "owed": Measure.OWED,
}


def named(cues: Cues) -> Measured | None:
    main, clause = cues.main, cues.clause
    commodity = cues.names_a("commodity") and not cues.only_flows
    holdings = commodity or bool(clause.had("dim.holding units"))
    if main in ("spent", "invested") and commodity:
        return Measured(Measure.BOUGHT)
    if (
        main == "earned"
        and "income" not in cues.kinds
        and cues.verb("get got")
        and _is_subject(cues)
    ):
        return Measured(Measure.SPENT)  # "did the rent get paid"
    if main == "net_worth":
        cues.context.note("net worth = assets plus liabilities, at market value")
    if main == "movement" and _is_cash_flow(cues):
        return Measured(Measure.CASH_FLOW)
    if main == "cost_basis" and cues.verb("book net") and _is_kept_in_money(cues):
        cues.context.note("book value = the balance, as nothing there is held at cost")
        return Measured(Measure.BALANCE, roots=ASSETS)
    if main in _PLAIN:
        return Measured(_PLAIN[main])
    if main == "gained" and (holdings or "assets" in cues.kinds):
        return Measured(Measure.GAIN)
    if main == "worth":
        return _worth(cues, holdings)
    if main == "balance":
        return _balance(cues)
    if main == "saved":
        return (
            Measured(Measure.BALANCE, roots=ASSETS) if cues.holders() else Measured(Measure.PROFIT)
        )
    if main in ("gained", "invested", "settled"):
        cannot_place(clause, *cues.terms)
    return None


def _is_kept_in_money(cues: Cues) -> bool:
    named = [link.label for term in cues.holders() for link in best_links(term)]
    lots = cues.accounts_with_holdings()
    return bool(named) and not any(is_under(account, name) for account in lots for name in named)


def _is_cash_flow(cues: Cues) -> bool:
    return not cues.kinds and any({"flow", "cashflow"} & set(term.words) for term in cues.terms)


def _is_subject(cues: Cues) -> bool:
    return any(cues.clause.precedes(term, "measure.earned", "dim") for term in cues.names)


def _worth(cues: Cues, holdings: bool) -> Measured | None:
    if cues.clause.had("dim.occasion dim.transaction dim.payment"):
        return None  # "the value of our purchases" is their sum
    if not cues.names and not holdings:
        cues.context.note("worth = assets plus liabilities, at market value")
    some = holdings and not cues.kinds and not cues.names
    return Measured(Measure.WORTH, cues.accounts_with_holdings() if some else ())


def _balance(cues: Cues) -> Measured:
    if cues.only_flows and not any(best_links(term, HOLDINGS) for term in cues.names):
        return Measured(Measure.BALANCE, roots=FLOWS)
    each = cues.clause.had("by extreme all ask.which found currency breakdown stat.list")
    if not cues.names and not each and not any(term.plural for term in cues.terms):
        raise Unread("The question names no account to take the balance of.", "Name one.")
    debts = cues.names and all(
        best_links(t, HOLDINGS)[:1] and best_links(t, HOLDINGS)[0].kind == "liabilities"
        for t in cues.names
    )
    if (
        debts
        and not any("balance" in term.words for term in cues.terms)
        and cues.verb("left remaining remain")
    ):
        return Measured(Measure.OWED)
    return Measured(Measure.BALANCE, roots=SHEET if cues.names else HOLDINGS)
