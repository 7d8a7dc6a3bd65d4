"""VAT and sales tax: charged, paid on purchases, owed for a period, or paid over."""

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.language.en import wordings
from beanchain.language.meaning.measures.cues import Cues, Measured
from beanchain.language.meaning.names import GROUPING, best_links
from beanchain.language.senses import Cue, Hint, Join, Noun, Prep, Row, Stat, Verb
from beanchain.language.terms import Term, unfit
from beanchain.query.measures import Measure

_BY_NAME = {"=output_vat": Measure.OUTPUT_TAX, "=input_vat": Measure.INPUT_TAX}
_OF_THE_ACCOUNT = {Verb.DEBITS, Verb.CREDITS, Verb.MOVEMENT, Verb.WORTH}
_OWING = {Verb.OWED, Verb.OPEN}
_EITHER = (Measure.NET_TAX, Measure.OUTPUT_TAX, Measure.INPUT_TAX)


def of_sales_tax(cues: Cues) -> Measured | None:
    clause = cues.clause
    taxes = [term for term in cues.names if _is_sales_tax(term, cues)]
    if len(taxes) != 1 or cues.said & _OF_THE_ACCOUNT or clause.had(Row.TRANSACTION, Stat.LIST):
        return None
    tax, concepts = taxes[0], taxes[0].concepts
    sides = [measure for concept, measure in _BY_NAME.items() if concept in concepts]
    if not (measure := _measure(tax, sides, cues)):
        return None
    clause.take(Cue.NET)
    clause.use(*(noun for noun in clause.free(Noun.PAYEE) if not noun.role))
    if concepts & {"=vat", *_BY_NAME} and not any(map(str.isdigit, "".join(tax.words))):
        clause.use(tax)  # the measure says as much
        return Measured(measure)
    held = [link for link in tax.links if cues.accounts.has_role(link.label, Role.SALES_TAX)]
    clause.swap(tax, tax := replace(tax, links=tuple(held)))
    return Measured(measure, subject=tax)


def _is_sales_tax(name: Term, cues: Cues) -> bool:
    return any(cues.accounts.has_role(link.label, Role.SALES_TAX) for link in best_links(name))


def _measure(tax: Term, sides: list[Measure], cues: Cues) -> Measure | None:
    clause, said = cues.clause, cues.said
    days = [cues.context.days(term.value) for term in clause.had(Cue.PERIOD)]
    flows = any(period.is_a_stretch for period in days)
    flows = flows or bool(clause.playing(*GROUPING))
    if clause.hinted(Hint.TAX_RETURN):
        if side := _side_said(tax, cues):  # "for the return, what did we charge"
            return side
        cues.context.note("a return = the tax charged in its period, less that on purchases")
        return Measure.NET_TAX if flows else Measure.TAX_PAID if said & {Verb.PAID} else unfit(tax)
    if Verb.BALANCE in said or (said & _OWING and (not flows or clause.had(Cue.EDGE))):
        kinds = {cues.accounts.kinds[name] for name in cues.accounts.of_role(Role.SALES_TAX)}
        return Measure.TAX_OWED if len(kinds) > 1 and not sides else None
    if sides:
        return sides[0] if flows or said else None
    if clause.had(Cue.NET) or said & {*_OWING, Verb.PROFIT}:
        return Measure.NET_TAX if flows else Measure.TAX_OWED
    if side := _side_said(tax, cues):
        return side
    if Verb.GOT in said:
        return Measure.OUTPUT_TAX
    if said & {Verb.TRANSFER, Verb.SENT} or clause.hinted(Hint.REMITTING):
        return Measure.TAX_PAID
    if clause.had(Row.PAYMENT) or any(term.prep is Prep.TO for term in cues.names):
        return Measure.TAX_PAID
    if tax.says(wordings.PAID) or (said and said <= {Verb.PAID, Verb.SPENT}):
        return _chosen(tax, (Measure.TAX_PAID, Measure.INPUT_TAX), cues)
    return _chosen(tax, _EITHER, cues) if flows and not said else None


def _side_said(tax: Term, cues: Cues) -> Measure | None:
    """The tax on sales or that on purchases, if other words speak of one of them."""
    clause = cues.clause
    sales = [name for name in cues.names if name.says(wordings.SALE)]
    clause.use(*sales)
    sold = sales or cues.said & {Verb.EARNED, Verb.INVOICED} or clause.had(Row.INVOICE)
    bought = clause.hinted(Hint.RECEIPT, Hint.SUPPLIER, Hint.BUYING, Hint.RECLAIMING)
    bought += [term for term in clause.had(Verb.SPENT, Row.BILL) if term.prep]
    if sold and (bought or clause.follows(tax, Join.AND)):  # "sales plus VAT" is not just the VAT
        unfit(tax)
    if bought:
        return Measure.INPUT_TAX
    return Measure.OUTPUT_TAX if sold or clause.hinted(Hint.CHARGING, Hint.COLLECTING) else None


def _chosen(tax: Term, options: tuple[Measure, ...], cues: Cues) -> Measure:
    return options[cues.context.settle(tax.text, [measure.words for measure in options])]
