"""Every kind of variant, as `group/name`."""

from collections.abc import Sequence

from beanchain.errors import Misuse
from beanchain.evaluate.variants import labels, language, meaning, order, spellings, surface, values
from beanchain.evaluate.variants.change import Kind

KINDS: dict[str, Kind] = {
    "labels/accounts": labels.accounts,
    "labels/payees": labels.payees,
    "labels/tags": labels.tags,
    "labels/headings": labels.headings_in("english"),
    "order/entries": order.entries,
    "order/postings": order.postings,
    "order/includes": order.includes,
    "order/columns": order.columns,
    "order/rows": order.rows,
    "order/clauses": order.clauses,
    "values/amounts": values.amounts,
    "values/years": values.years,
    "values/identifiers": values.identifiers,
    "values/account-numbers": values.account_numbers,
    "values/date-spelling": spellings.dates,
    "values/number-spelling": spellings.numbers,
    "language/roots": language.roots,
    "language/german-accounts": language.german_accounts,
    "language/french-accounts": language.french_accounts,
    "language/german-headings": labels.headings_in("german"),
    "language/french-headings": labels.headings_in("french"),
    "surface/case": surface.letter_case,
    "surface/punctuation": surface.punctuation,
    "surface/synonyms": surface.synonyms,
    "surface/typo": surface.typo,
    "surface/courtesy": surface.courtesy,
    "surface/encoding": surface.encoding,
    "surface/separator": surface.separator,
    "meaning/added-word": meaning.added_word,
}


def kinds_named(names: Sequence[str]) -> list[str]:
    """Each name is `all`, a group, or a kind with or without its group."""

    def answers_to(kind: str) -> set[str]:
        return {"all", kind, *kind.split("/")}

    for name in names:
        if not any(name in answers_to(kind) for kind in KINDS):
            hint = f"Give all, a group, or one of: {', '.join(KINDS)}."
            raise Misuse(f'There is no variant "{name}".', hint)
    return [kind for kind in KINDS if answers_to(kind).intersection(names)]
