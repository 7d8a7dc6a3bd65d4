"""What a prompt says about the data, and about the words of the question."""

import re
from collections.abc import Iterator, Sequence

from beanchain.ledger.catalog import Account, Catalog
from beanchain.planners.builtin import Mention
from beanchain.planners.model import views
from beanchain.planners.model.privacy import Privacy
from beanchain.store import literal
from beanchain.store.expressions import written
from beanchain.workspace import PLAIN_TABLE, Workspace

_OTHER_BASE_TABLES = ("transactions", "accounts", "prices", "balances", "events", "notes")
_SHORT_LIST = 300
_NEAR = 85
_MOST_WORDS = 30
_IN_ANY_QUESTION = frozenset(
    "what which when where that this than them they there with from into have does were been much"
    " many more most each every last year month total spend spent paid cost show list the and for"
    " how did was are has had who why all any our you not but per out top get got pay buy can its"
    " day".split()
)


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
        named = {} if privacy.private else catalog.commodity_names
        held = [_with_values(c, [named[c]] if c in named else []) for c in catalog.holdings]
        yield f"Held at cost: {views.listing(held, 2 * _SHORT_LIST)}."
    yield f"Accounts: {_accounts(catalog.accounts, question, room)}"
    if catalog.tags and not privacy.private:
        yield f"Tags: {views.listing(list(catalog.tags), _SHORT_LIST)}"
    yield f"{catalog.links} transactions have links."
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


def _words(question: str) -> list[str]:
    """Of two letters, only capitals such as "BP" are taken for a name."""
    found = re.findall(r"[^\W_]{3,}|\b[A-Z]{2}\b", question)
    words = dict.fromkeys(word.lower() for word in found)
    return [word for word in words if word not in _IN_ANY_QUESTION][:_MOST_WORDS]


def _near(question: str, names: Sequence[str]) -> dict[str, float]:
    """The names with a word much like one of the question's; a rare word counts for more."""
    from rapidfuzz import fuzz, process

    holders: dict[str, list[str]] = {}
    for name in names:
        for part in re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()):
            holders.setdefault(part, []).append(name)
    scores: dict[str, float] = {}
    for word in _words(question):
        parts = [part for part in holders if part[0] == word[0]]
        for part, score, _ in process.extract(word, parts, scorer=fuzz.ratio, score_cutoff=_NEAR):
            for name in holders[part]:
                scores[name] = scores.get(name, 0) + score / len(holders[part])
    return scores


def _narrations(workspace: Workspace, words: Sequence[str]) -> list[str]:
    """For each word that some narrations have, the commonest of them."""
    if not words:
        return []
    found = workspace.database.query(
        f"SELECT first(narration ORDER BY uses DESC, narration) FROM unnest({literal(list(words))})"
        " AS words(word) JOIN (SELECT narration, count(*) AS uses FROM transactions GROUP BY 1)"
        " ON contains(' ' || lower(narration) || ' ', ' ' || word || ' ') GROUP BY word ORDER BY 1"
    )
    return list(dict.fromkeys(written(views.cut(text, 60)) for (text,) in found))


def about_the_question(
    workspace: Workspace, question: str, mentions: Sequence[Mention], privacy: Privacy
) -> list[str]:
    lines = views.fitting((f"- {reading(m, workspace.catalog, privacy)}" for m in mentions), 1500)
    linked = {value for mention in mentions for value in mention.values}
    for alias, name in workspace.settings.aliases.items():
        if alias.lower() in question.lower() and privacy.may_send([name]) and name not in linked:
            lines.append(
                f'- "{views.cut(alias, 80)}" is the user\'s word for {views.cut(name, 160)}'
            )
    if workspace.ledger and not privacy.private:
        rest = re.sub("|".join(re.escape(m.words) for m in mentions) or "$", " ", question)
        near = _near(rest, [payee.name for payee in workspace.catalog.payees])
        if payees := [name for name in sorted(near, key=lambda n: -near[n]) if name not in linked]:
            lines.append(f"- Payees with one of its other words: {views.listing(payees[:5], 200)}")
        if narrations := _narrations(workspace, _words(rest)):
            lines.append(f"- Narrations with one: {views.listing(narrations, _SHORT_LIST)}")
    return ["Found in the question (a name can be a coincidence):", *lines] if lines else []


def reading(mention: Mention, catalog: Catalog, privacy: Privacy) -> str:
    """What some words mean, and how a step would use them."""
    words = f'"{views.cut(mention.words, 80)}"'
    if mention.kind == "negation":
        return f"{words} leaves something out"
    if mention.kind == "cell":
        return f"{words} is in the table"
    if period := mention.period:
        said = f"{words} is {period}: during(date, {written(mention.values[0])})"
        if period.start != period.end:
            return said
        return f"{said}, or for a balance during(date, {written(f'through {mention.values[0]}')})"
    if mention.kind == "account":
        return f"{words}: under(account, {views.listing([*map(written, mention.values)], 400)})"
    names = [written(privacy.stand_in(mention.kind, value)) for value in mention.values[:8]]
    if mention.kind == "payee":
        return f"{words}: merchant IN ({views.listing(names, 400)})"
    if mention.kind in ("tag", "link"):
        return f"{words}: {' OR '.join(f'{name} IN {mention.kind}s' for name in names[:3])}"
    keys = [key for key, values in catalog.meta.items() if mention.values[0] in values]
    return f"{words}: meta[{written(keys[0]) if keys else '…'}] IN ({views.listing(names, 400)})"
