"""What a prompt says about the data, and about the words of the question."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from beanchain.ledger.catalog import Account
from beanchain.periods import Period
from beanchain.planners.model import views
from beanchain.planners.model.privacy import Privacy
from beanchain.store.expressions import written
from beanchain.workspace import PLAIN_TABLE, Workspace

if TYPE_CHECKING:
    from beanchain.planners.builtin import Mention

_OTHER_BASE_TABLES = ("transactions", "accounts", "prices", "balances", "events", "notes")
_SHORT_LIST = 300
_NEAR_ENOUGH = 82


def about_the_data(workspace: Workspace, question: str, privacy: Privacy, room: int) -> list[str]:
    lines = [f"Today is {workspace.today}."]
    if workspace.ledger:
        lines += _about_the_ledger(workspace, question, privacy, room)
    scope = workspace.scope()
    given = [name for name in workspace.tables if workspace.ledger or name != PLAIN_TABLE]
    for table in map(workspace.database.table, given[:8]):
        lines.append(views.outline(table, table.columns, room // 2 // len(given)))
        if not privacy.private:
            lines += views.contents(table, scope, question, room // 2 // len(given))
    if not privacy.private:
        lines += views.fitting((views.cut(note, 240) for note in workspace.notes), room // 4)
    return lines


def _about_the_ledger(
    workspace: Workspace, question: str, privacy: Privacy, room: int
) -> Iterator[str]:
    catalog, database = workspace.catalog, workspace.database
    yield f"The ledger runs from {catalog.first_date} to {catalog.last_date}."
    money = [name for name in catalog.currencies if name not in catalog.holdings]
    yield f"Currencies: {views.listing(money, _SHORT_LIST)}. The main one: {catalog.home_currency}."
    if catalog.holdings:
        yield f"Held at cost: {views.listing(catalog.holdings, _SHORT_LIST)}."
    yield f"Accounts: {_accounts(catalog.accounts, question, room)}"
    if catalog.tags and not privacy.private:
        yield f"Tags: {views.listing(list(catalog.tags), _SHORT_LIST)}"
    if catalog.meta:
        keys = [_with_values(k, () if privacy.private else v) for k, v in catalog.meta.items()]
        yield f"Metadata keys: {views.listing(keys, 2 * _SHORT_LIST)}"
    postings = database.table("postings")
    yield views.outline(postings, postings.columns, room)
    for table in map(database.table, _OTHER_BASE_TABLES):
        if table.row_count:
            names = (name for name in table.names if name not in ("file", "line"))
            yield f"Another source: {table.name} ({', '.join(names)})"
    if not privacy.private and database.table("events").row_count:
        found = database.query("SELECT type, description FROM events ORDER BY date DESC LIMIT 20")
        yield f"Events: {views.listing([f'{kind} = {what}' for kind, what in found], _SHORT_LIST)}"
    if not privacy.private and (found := database.query("SELECT name FROM queries LIMIT 20")):
        yield f"Named queries, for bql: {views.listing([name for (name,) in found], _SHORT_LIST)}"


def _with_values(key: str, values: Sequence[str]) -> str:
    return f"{key} ({views.listing(values, 80)})" if values else key


def _accounts(accounts: Sequence[Account], question: str, room: int) -> str:
    """All of them if they fit; else those most like the question's words, then the busiest."""
    names = [account.name for account in accounts]
    if len(views.fitting(names, room)) < len(names):
        near = _near(question, names)
        ranked = sorted(accounts, key=lambda a: (-near.get(a.name, 0), -a.postings))
        names = sorted(views.fitting((account.name for account in ranked), room))
    return views.listing(names, room, len(accounts))


def _near(question: str, names: Sequence[str]) -> dict[str, float]:
    """The names that hold something like a word of the question; a rare word counts for more."""
    from rapidfuzz import fuzz, process

    scores: dict[str, float] = {}
    for word in list(dict.fromkeys(re.findall(r"\w{4,}", question.lower())))[:30]:
        found = process.extract(
            word,
            names,
            scorer=fuzz.partial_ratio,
            processor=str.lower,
            score_cutoff=_NEAR_ENOUGH,
            limit=None,
        )
        for name, score, _ in found:
            scores[name] = scores.get(name, 0) + score**4 / len(found)
    return scores


def about_the_question(
    workspace: Workspace, question: str, mentions: Sequence["Mention"], privacy: Privacy
) -> list[str]:
    lines = views.fitting((f"- {reading(mention, privacy)}" for mention in mentions), 1500)
    linked = {value for mention in mentions for value in mention.values}
    if not privacy.private:
        near = _near(question, [payee.name for payee in workspace.catalog.payees])
        payees = [name for name in sorted(near, key=lambda n: -near[n]) if name not in linked]
        if payees:
            lines.append(f"- Payees spelt like one of its words: {views.listing(payees[:5], 200)}")
    return ["Found in the question (a name can be a coincidence):", *lines] if lines else []


def reading(mention: "Mention", privacy: Privacy) -> str:
    """What some words mean, and how a step would use them."""
    words = f'"{views.cut(mention.words, 80)}"'
    if mention.kind == "negation":
        return f"{words} leaves something out"
    if isinstance(mention.period, Period):
        return f"{words} is {mention.period}: during(date, {written(mention.values[0])})"
    if mention.kind == "account":
        return f"{words}: under(account, {views.listing([*map(written, mention.values)], 400)})"
    names = [written(privacy.stand_in(mention.kind, value)) for value in mention.values[:8]]
    if mention.kind == "payee":
        return f"{words}: payee IN ({views.listing(names, 400)})"
    if mention.kind in ("tag", "link"):
        return f"{words}: {' OR '.join(f'{name} IN {mention.kind}s' for name in names[:3])}"
    return f"{words} is in the metadata: {views.listing(names, 400)}"
