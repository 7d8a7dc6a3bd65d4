"""A model's citations, each tied to the phrases and to the parts that it quotes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from beanchain.books.naming import lineage
from beanchain.language.tokens import tidy
from beanchain.planners.model.queries.parts import Part
from beanchain.planners.model.queries.phrases import Phrase, Phrases
from beanchain.planners.model.queries.reply import SMALL_TALK, Citation

PLAIN_MEASURES = ("net expenses", "income", "net income", "balance")
_FALLBACKS = (*PLAIN_MEASURES, "amount owed", "counted rows", "count", "transactions")
# How the canonical text writes the parts whose labels are not its own words.
_WRITTEN = {
    "counted rows": "number of", "count": "number of|counted", "share": "percentage",
    "compare change": "minus", "compare difference": "minus", "compare sum": "added",
    "compare ratio": "divided", "verdict": "yes if", "rows none": "no row", "min": "least",
    "rows not all": "not every", "max": "most", "why": "changed", "overview": "summary",
    "lots": "cost and value", "sales": "lot sold", "repeated": "more than once",
    "aged": "past the", "records": "list of", "account_list": "accounts", "mean": "the average",
    "in percent": "percent", "part_paid": "partly paid", "days_to_settle": "settled",
    "price_change": "the price", "remainder": "left of", "days_open": "days past",
    "recurring": "recur", "days_of_event": "days under", "flag !": "flagged",
    "any payee": "payee", "any merchant": "payee", "any tags": "tag", "any links": "link",
    "one place in a ranking": "from the", "test of each transaction": "of amounts",
    "unpaired": "no opposite", "open_items": "open invoices", "against_statement": "the table",
    "regular_payments risen": "rose",
    "records balances": "balance assertions",
    "spending_change": "spending against", "": "to date|now",
}  # fmt: skip


@dataclass(frozen=True)
class Cited:
    words: str
    text: str  # what they are said to stand for
    phrases: Sequence[Phrase]
    parts: Sequence[Part]  # none if the query does not have that text

    @property
    def is_small_talk(self) -> bool:
        return self.text.lower() == SMALL_TALK

    @property
    def is_specific(self) -> bool:
        """Whether it is for more than a period, or a measure that a lost model falls back on."""
        return any(p.sort != "period" and p.label not in _FALLBACKS for p in self.parts)

    def has(self, *sorts: str) -> bool:
        return any(part.sort in sorts for part in self.parts)


def tied(
    citations: Sequence[Citation],
    phrases: Phrases,
    parts: Sequence[Part],
    show: Callable[[Part], str],
) -> list[Cited]:
    return [
        Cited(
            _plain(citation.words),
            citation.part,
            _phrases_of(citation.words, phrases),
            [part for part in parts if _is_in(part, citation.part, show)],
        )
        for citation in citations
    ]


def misquoted(citations: Sequence[Citation], phrases: Phrases) -> list[str]:
    whole = phrases.whole.lower()
    return [c.words for c in citations if _plain(c.words).lower() not in whole]


def _plain(words: str) -> str:
    return tidy(words).strip(" ?.!,:;-")


def _phrases_of(words: str, phrases: Phrases) -> list[Phrase]:
    """Clause by clause if need be, since one of its clauses may have been set aside."""
    clauses = re.split(r"[,.;:!?] ", words)
    found = _places(words, phrases) or [at for each in clauses for at in _places(each, phrases)]
    return [p for p in phrases if any(p.start < f.end() and f.start() < p.end for f in found)]


def _places(words: str, phrases: Phrases) -> list[re.Match[str]]:
    quoted = re.escape(_plain(words))
    return list(re.finditer(rf"(?i)(?<!\w){quoted}(?!\w)", phrases.text)) if quoted else []


def _is_in(part: Part, text: str, show: Callable[[Part], str]) -> bool:
    if part.name:  # by the name itself, since "in A + B" has one "in" for both
        last = re.findall(r'"[^"]*"|\S+', show(part))
        name = next(
            (word for word in reversed(last) if not word.islower() or '"' in word), last[-1]
        )
        above = [account for account in lineage(name) if ":" in account]
        return name.lower() in text.lower() or any(text.endswith(account) for account in above)
    plain = re.sub(r"^(rank|test|compare|dated|weekday|any) |^(by|per) (key )?", "", part.label)
    tag = part.label.partition(" ")[0] if part.sort in ("shape", "detail") else part.label
    written = _WRITTEN.get(part.label) or _WRITTEN.get(tag) or re.escape(plain.replace("_", " "))
    if part.sort in ("shape", "detail") and "_" in tag and tag not in _WRITTEN:
        written = f"{written}|{tag.replace('_', ' ')}|{part.label.split()[-1]}"
    written = written.replace("category", "(?:sub)?category")
    return bool(re.search(rf"(?<!\w)(?:{written})", text, re.IGNORECASE))
