"""What a number is: money, a limit, an age, an account, or how many there are of something."""

from beanchain.errors import Declined, nearest
from beanchain.language.linking.link import Fit, Link
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import best_links
from beanchain.planners.builtin.reading.neighbours.labels import make_name
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.query.text import filter_text
from beanchain.query.tree import Numbered

_BEFORE_AN_ACCOUNT = "dim.account series numero numbered"


def with_currency(clause: Clause, term: Term, context: Context) -> None:
    before, after = clause.follows(term, "currency"), clause.precedes(term, "currency")
    leads = (
        before
        and before.touches(term)
        and not (before.text.isalpha() and clause.follows(before, "prep.in"))
    )
    currency = before if leads else after if after and term.touches(after) else None
    if currency and not term.phrase:
        clause.merge(term, currency).phrase = currency.phrase


def account_numbers(clause: Clause, term: Term, context: Context) -> None:
    """One account by its number, a range of them, or those that start with some digits."""
    if term.is_a("prefix"):
        return _name_accounts(clause, Numbered(term.phrase), context, term)
    digits = term.text
    if not digits.isdecimal() or _account_range(clause, term, context):
        return None
    cue = clause.follows(term, _BEFORE_AN_ACCOUNT, past="break.pause")
    series = clause.precedes(term, "series")
    if cue and cue.is_a("numbered"):
        return _name_accounts(clause, Numbered(digits), context, term, cue)
    if series or (cue and cue.says("class")):
        numbered = Numbered(digits.rstrip("0") or digits)
        return _name_accounts(clause, numbered, context, term, series or cue)
    bound = clause.follows(term, "bound between")
    if clause.follows(term, "extreme") or clause.precedes(term, "extreme postbound"):
        return None
    named = [link for link in context.linker.find((digits,)) if link.sort == "account"]
    if named and (len(digits) > 2 or cue) and not bound:
        return make_name(clause, named, term, cue if cue and cue.is_a("series numero") else None)
    if cue and cue.is_a("dim.account") and not cue.plural:
        numbers = context.linker.accounts.numbers
        near = ", ".join(numbers[number][0] for number in nearest(digits, numbers))
        raise Declined(f"No account has the number {digits}.", f"Nearest: {near or 'none'}.")
    return None


def _account_range(clause: Clause, first: Term, context: Context) -> bool:
    numbers = context.linker.accounts.numbers
    between = clause.follows(first, "between")
    link = clause.precedes(first, "prep.to until" + " join.and" * bool(between))
    last = clause.precedes(link or first, "number")
    if not last or not last.text.isdecimal() or len(last.text) != len(first.text):
        return False
    cued = clause.follows(first, _BEFORE_AN_ACCOUNT, past="between prep.from prep.in break.pause")
    moved = last.text in numbers and clause.had("measure.transfer prep.from")
    alike = any(len(number) == len(first.text) for number in numbers)
    if last.text <= first.text or not alike or not (cued or not (between or moved)):
        return False
    _name_accounts(clause, Numbered(first.text, last.text), context, first, link, last, between)
    return True


def _name_accounts(
    clause: Clause, numbered: Numbered, context: Context, main: Term, *others: Term | None
) -> None:
    accounts, label = context.linker.accounts, filter_text(numbered).removeprefix("in ")
    taken = (names for digits, names in accounts.numbers.items() if numbered.takes(digits))
    kinds = {accounts.kinds[name] for names in taken for name in names}
    if not kinds:
        raise Declined(f"There are no {label}.", "See the accounts with: beanchain schema")
    kind = kinds.pop() if len(kinds) == 1 else ""
    link = Link("account", numbered, Fit.SPELLED_OUT, label, kind, exact=True)
    make_name(clause, [link], main, *others)


def limit(clause: Clause, term: Term, context: Context) -> None:
    """A number with the words that bound it becomes a limit; in days, an age."""
    opening = clause.follows(term, "between prep.from")
    link = opening and clause.precedes(term, "join.and prep.to")
    bound = clause.follows(term, "bound until")
    if link and (last := clause.precedes(link, "number")):
        term.phrase = last.phrase = term.phrase or last.phrase
        clause.merge(term, opening).kind = "limit.>="
        clause.merge(last, link).kind = "limit.<="
    elif after := clause.precedes(term, "postbound"):
        clause.merge(term, after, opening).kind = f"limit.{after.value}"
    elif bound and not bound.says("through thru"):
        days = (
            bound.value == ">" and clause.had("measure.open") and clause.precedes(term, "dim.day")
        )
        clause.merge(term, bound, days or None).kind = (
            "age" if days else f"limit.{bound.value or '<='}"
        )
    elif term.phrase and (top := clause.follows(term, "extreme.top")):  # "did it top $500"
        clause.merge(term, top).kind = "limit.>"
    elif than := clause.follows(term, "than"):
        for more in among(clause.terms[: clause.terms.index(than)], "compare")[-1:]:
            clause.replace(more)
            clause.merge(term, than).kind = "limit.>" if more.value == "more" else "limit.<"


def counted_names(clause: Clause, term: Term, context: Context) -> None:
    """ "The two cards" are all the cards, if there are two."""
    name = clause.precedes(term, "name")
    if name and name.plural and term.text.isalpha() and not clause.had("extreme"):
        found = [link.label for link in best_links(name) if link.sort == "account"]
        below = [child for label in found for child in context.linker.accounts.children(label)]
        if term.number in (len(found), len(below)):
            term.kind = "all"
