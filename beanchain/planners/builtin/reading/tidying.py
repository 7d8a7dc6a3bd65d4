"""Neighbouring terms that are one thing: "over $50", "project X", "accounts 5000 to 5999".

Each rule looks at one term and its neighbours, and none needs to know what is being asked.
"""

from dataclasses import replace

from beanchain.errors import Declined, nearest
from beanchain.planners.builtin.intent import Filter, Narration, Numbered, OneOf
from beanchain.planners.builtin.linking.link import Fit, Link
from beanchain.planners.builtin.reading import wording
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.planners.builtin.words import name_stems

_ACCOUNT_WORDS = ("dim.account", "series", "numero", "numbered")


def tidy_terms(clause: Clause, context: Context) -> Clause:
    rules = (
        _money, _keyed_value, _marked, _mentioned, _numbered, _bound, _labelled, _reference,
        *wording.RULES,
    )  # fmt: skip
    for rule in rules:
        for term in list(clause.terms):
            if term in clause.terms:
                rule(clause, term, context)
    return clause


def merge(clause: Clause, terms: list[Term], **changes: object) -> Term:
    """Put one term in place of several."""
    ordered = sorted(terms, key=clause.terms.index)
    text = " ".join(dict.fromkeys(term.text for term in ordered))
    merged = replace(terms[0], text=text, start=ordered[0].start, end=ordered[-1].end)
    merged = replace(merged, **changes)  # type: ignore[arg-type]
    clause.replace(ordered[0], merged)
    for term in ordered[1:]:
        clause.replace(term)
    return merged


def _named(clause: Clause, terms: list[Term], *links: Link) -> None:
    merge(clause, terms, kind="name", links=links, phrase="", number=None)


def _money(clause: Clause, term: Term, context: Context) -> None:
    """A number takes the currency that is written beside it."""
    if term.is_a("number") and not term.phrase:
        for other in (clause.before(term), clause.after(term)):
            touching = other and (0 <= term.start - other.end <= 1 or 0 <= other.start - term.end <= 1)
            if other and touching and other.is_a("currency"):
                if other.start < term.start and clause.follows(other, "prep.in"):
                    continue
                merge(clause, [term, other], phrase=other.phrase)
                return


def _keyed_value(clause: Clause, term: Term, context: Context) -> None:
    """A metadata key beside one of its values."""
    if term.is_a("measure", "dim") and (key := context.linker.meta_key(term.words)):
        own = key in context.catalog.meta and name_stems(key) == term.words
        if own and term.is_a("dim") and not term.is_a("dim.trip", "dim.account", "dim.category", "dim.day"):
            term.kind, term.phrase = "key", key
        elif term.is_a("dim.trip", "dim.invoice"):
            term.phrase = key
    if not (term.is_a("key", "name", "dim") and term.phrase):
        return
    skipped = ("numero", "break.pause", "bound.=", "aux", "not") if term.is_a("key") else ("numero",)
    following = clause.after(term, *skipped)
    for other in (following, clause.before(term)):
        if other and other.is_a("name", "number", "unknown", "period", "claim"):
            own = [k for k in other.links if isinstance(k.filter, OneOf) and k.filter.key == term.phrase]
            link = own[0] if own else context.linker.marked(term.phrase, other.text)
            between = clause.terms[clause.terms.index(term) + 1 : clause.terms.index(other)]
            if link and (other is not following or not any(t.is_a("not") for t in between)):
                _named(clause, [other, term, *between], replace(link, fit=Fit.SPELLED_OUT, exact=True))
                return
    if term.is_a("key") and following and following.is_a("unknown", "number"):
        if following.start == term.end + 1:
            near = ", ".join(nearest(following.text, context.catalog.meta.get(term.phrase, ())))
            raise Declined(f'No {term.phrase} is called "{following.text}".', f"Nearest: {near}.")


def _marked(clause: Clause, term: Term, context: Context) -> None:
    """After "tagged", any word is a tag, even one that the grammar knows, such as "ignore"."""
    if not term.is_a("tagged", "dim.tag"):
        return
    for other in (clause.after(term, "break.pause"), clause.before(term)):
        if other is None or other.is_a("prep", "by", "break", "extreme", "ask", "period"):
            continue
        if other.is_a("not") and other.start < term.start and clause.precedes(term, "name", "not"):
            continue
        links = [k for k in (*other.links, *context.linker.find(other.words)) if k.sort == "tag"]
        if not links and other.phrase and other.is_a("key", "name"):
            links = [k for k in [context.linker.marked(other.phrase, None)] if k]
        if not links and term.is_a("tagged"):
            links = [k for k in other.links if k.sort == "meta"]
        if links and not (term.plural and other.is_a("not")):
            twins = [t for t in clause.terms if t.start == other.start and t is not other]
            _named(clause, [other, term, *twins], *links)
            return
    if term.is_a("tagged") and clause.precedes(term, "flag"):
        clause.replace(term)
    elif term.is_a("tagged") and (other := clause.precedes(term, "name", "unknown")):
        near = ", ".join(f"#{tag}" for tag in nearest(other.text, context.catalog.tags))
        raise Declined(f'No tag is called "{other.text}".', f"Nearest: {near or 'no tags'}.")


def _mentioned(clause: Clause, term: Term, context: Context) -> None:
    if term.is_a("mentioning"):
        other = clause.before(term) if term.value == "after" else clause.after(term)
        if other and context.linker.narration(other.text):
            words = other.text.lower()
            link = Link("narration", Narration(words), Fit.SPELLED_OUT, f'narrations with "{words}"')
            _named(clause, [other, term], link)


def _numbered(clause: Clause, term: Term, context: Context) -> None:
    """Account numbers: one, a range, or those that start with some digits."""
    if term.is_a("prefix"):
        return _numbers(clause, [term], Numbered(term.phrase), context)
    if not (term.is_a("number") and term.text.isdecimal()):
        return None
    digits, numbers = term.text, context.linker.accounts.numbers
    cue = clause.follows(term, *_ACCOUNT_WORDS, skipping=("between", "prep.from", "prep.in", "break.pause"))
    link = clause.precedes(term, "prep.to", "until", "join.and", "number")
    last = link if link and link.is_a("number") else link and clause.precedes(link, "number")
    between = clause.follows(term, "between")
    ranged = last and last.text.isdecimal() and len(last.text) == len(digits) and last.text > digits
    bare = last and last.text in numbers and clause.had("measure.transfer", "prep.from")
    if numbers and link and last and ranged and (between or not link.is_a("join.and")):
        if cue or not (between or bare) and any(len(n) == len(digits) for n in numbers):
            used = list(dict.fromkeys([term, link, last, *filter(None, [between])]))
            return _numbers(clause, used, Numbered(digits, last.text), context)
    if start := clause.follows(term, "numbered"):
        return _numbers(clause, [term, start], Numbered(digits), context)
    if (series := clause.precedes(term, "series")) or cue and cue.words == ("class",):
        used = [term, *filter(None, [series])]
        return _numbers(clause, used, Numbered(digits.rstrip("0") or digits), context)
    if clause.follows(term, "bound", "between") and not clause.follows(term, "bound.<"):
        return None
    counts = clause.follows(term, "extreme") or clause.precedes(term, "extreme", "postbound")
    named = [k for k in context.linker.find((digits,)) if k.sort == "account" and not counts]
    if named and (len(digits) > 2 or cue) and not clause.follows(term, "bound"):
        return _named(clause, [term], *named)
    if cue and cue.is_a("dim.account") and not counts:
        near = ", ".join(numbers[n][0] for n in nearest(digits, numbers))
        raise Declined(f"No account has the number {digits}.", f"Nearest: {near or 'none'}.")
    return None


def _numbers(clause: Clause, terms: list[Term], numbered: Numbered, context: Context) -> None:
    accounts = context.linker.accounts
    names = [n for digits, found in accounts.numbers.items() if numbered.takes(digits) for n in found]
    label = f"accounts {numbered}"
    if not names:
        raise Declined(f"There are no {label}.", "See the accounts with: beanchain schema")
    kinds = {accounts.kinds[name] for name in names}
    kind = kinds.pop() if len(kinds) == 1 else ""
    _named(clause, terms, Link("account", numbered, Fit.SPELLED_OUT, label, kind, exact=True))


def _bound(clause: Clause, term: Term, context: Context) -> None:
    """A number with the words that make it a limit becomes one term of kind "limit"."""
    if not term.is_a("number"):
        return
    if between := clause.follows(term, "between", "prep.from"):
        link = clause.precedes(term, "join.and", "prep.to")
        if link and (last := clause.precedes(link, "number")):
            currency = term.phrase or last.phrase
            merge(clause, [term, between], kind="limit.>=", phrase=currency)
            merge(clause, [last, link], kind="limit.<=", phrase=currency)
    elif after := clause.precedes(term, "postbound"):
        merge(clause, [term, after], kind=f"limit.{after.value}")
    elif (before := clause.follows(term, "bound", "until")) and before.words != ("through",):
        merge(clause, [term, before], kind=f"limit.{before.value or '<='}")
    elif than := clause.follows(term, "than"):
        earlier = clause.terms[: clause.terms.index(than)]
        if more := next((t for t in reversed(earlier) if t.is_a("compare")), None):
            clause.replace(more)
            merge(clause, [term, than], kind="limit." + (">" if more.value == "more" else "<"))


def _labelled(clause: Clause, term: Term, context: Context) -> None:
    """ "The Oslo trip" is its tag; "the 2024 Oslo trip" may be the tag that has the year too."""
    if term.is_a("dim.trip", "dim.tag"):
        for other in (clause.before(term, "period"), clause.after(term, "prep", "period")):
            links = [k for k in other.links if k.sort in ("tag", "meta")] if other else []
            if other and links:
                return _named(clause, [other, term], *links)
    if term.is_a("name") and any(link.sort == "tag" for link in term.links):
        for year in (clause.before(term), clause.after(term)):
            if year and year.is_a("period") and year.text.isdecimal():
                dated = [k for k in term.links if k.sort == "tag" and year.text in k.label]
                if dated:
                    return _named(clause, [term, year], *dated)
    return None


def _reference(clause: Clause, term: Term, context: Context) -> None:
    """ "Invoice 1042" is the link that ends in that number."""
    if term.is_a("dim.invoice", "dim.bill", "dim.link"):
        number = clause.precedes(term, "number", skipping=("numero",))
        if number and number.text.isdecimal():
            if link := context.linker.link_named(number.text, loosely=True):
                _named(clause, [number, *filter(None, [clause.follows(number, "numero")])], link)
    if term.is_a("numero") and not clause.precedes(term, "number"):
        term.kind = "not" if term.words == ("no",) else term.kind
    if term.is_a("not") and term.words == ("no",) and clause.precedes(term, "number"):
        term.kind = "numero"


def found_term(like: Term, found: Filter, context: Context) -> Term:
    """A term that stands for a filter which is already made."""
    term = replace(like, kind="found", links=(), phrase="")
    context.found[term] = found
    return term
