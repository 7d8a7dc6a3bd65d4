"""A shape while it is being read, and what each noun groups by."""

from dataclasses import dataclass, field

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import best_links, is_wallet
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.query.dimensions import (
    ACCOUNT,
    PAYEE,
    TRANSACTION,
    WALLET,
    By,
    Dimension,
)
from beanchain.query.tree import Accounts, Rank, Summary, Threshold

ROWS = "dim.transaction dim.occasion dim.payment dim.bill dim.invoice"
NOUNS = "dim key name"
# What may stand between "which", "each" or "top" and its noun.
ADJECTIVES = """measure number party costly distinct stat.total stat.count period all extreme nth
    flag only prep.of currency stat.average anaphor.thing"""
CATEGORY = Dimension(By.CATEGORY)  # its depth is set once the accounts are known
SUBCATEGORY = Dimension(By.CATEGORY, -1)  # likewise, and it is always below them


@dataclass
class Shape:
    clause: Clause
    context: Context
    cued: list[tuple[Term, Dimension]] = field(default_factory=list)  # each "by", and its noun
    focus: Dimension | None = None  # what "which" or "top" asks for
    count: Dimension | None = None
    average: Summary | None = None
    having: list[Threshold] = field(default_factory=list)
    sized: list[Threshold] = field(default_factory=list)
    rank: Rank | None = None
    judged: str = ""  # "best" or "worst": which end that is depends on the measure
    tabled: bool = False
    tally: bool = False

    @property
    def groups(self) -> list[Dimension]:
        cued = (dimension for _, dimension in self.cued)
        return list(dict.fromkeys([*cued, *filter(None, [self.focus])]))

    def dimension(self, noun: Term | None) -> Dimension | None:
        """Take a noun as a dimension. A name stays in the clause, to be a filter too."""
        if noun is None or not noun.is_a(NOUNS) or not self.clause.is_free(noun):
            return None
        on_postings = noun.phrase in self.context.catalog.meta
        if noun.is_a("name") and not on_postings:
            return self._of_name(noun)
        self.clause.use(noun)
        if noun.is_a("key") or (on_postings and noun.is_a("name dim.trip")):
            return Dimension(By.METADATA if on_postings else By.ACCOUNT_METADATA, key=noun.phrase)
        return dimension_of(noun)

    def _of_name(self, name: Term) -> Dimension | None:
        """ "Which card", "which restaurant", "which utility"; else "which repair"."""
        links = [link for link in best_links(name) if isinstance(link.filter, Accounts)]
        if not links:
            return None
        if any(is_wallet(link, self.context) for link in links):
            return WALLET
        # Only a payee is gone to, spent at or called "they".
        dangling = any(
            not self.clause.precedes(t, NOUNS + " period")
            for t in self.clause.had("prep.at prep.to prep.with")
        )
        they = any(term.says("they them") for term in self.clause.had("anaphor.thing"))
        parts = self.context.linker.accounts.children(links[0].label)
        if vocabulary().listed("vendors", *name.words[-1:]) or (
            not parts and (dangling or they or self.clause.had("stat.count"))
        ):
            return PAYEE
        if parts:
            return SUBCATEGORY
        return ACCOUNT if len(links) > 1 else TRANSACTION


def dimension_of(noun: Term) -> Dimension:
    """Of a term such as "dim.month"."""
    if noun.is_a(ROWS):
        return TRANSACTION
    return SUBCATEGORY if noun.value == "subcategory" else Dimension(By[noun.value.upper()])


def head_noun(clause: Clause, cue: Term) -> Term | None:
    """The noun that a word such as "which" points at: the last of a run, as in "vet bills"."""
    noun = clause.precedes(cue, NOUNS, past=ADJECTIVES)
    while noun and noun.is_a("name dim.trip dim.payee dim.holding"):
        following = clause.precedes(noun, NOUNS, past="party measure.spent measure.earned")
        between = clause.between(noun, following) if following else []
        if not following or not (between[-1] if between else noun).touches(following):
            break
        noun = following
    return noun
