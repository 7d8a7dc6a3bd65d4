"""The ledger's names that some words may mean. It only offers them: the assistant chooses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import msgspec

from beanchain.books.naming import concepts_by_word, concepts_of, is_under, leaf, lineage
from beanchain.books.words import Words, fold, is_unspaced, name_stems
from beanchain.query import tree as q
from beanchain.serving.bounds import Json
from beanchain.workspace import Workspace

Kind = Literal["account", "payee", "tag", "link", "currency", "metadata"]
Match = Literal["same", "has the words", "same meaning", "has a part", "similar spelling"]
_LEAST_LIKENESS = 80
_SHORTEST_PART = 3
_MOST_SPELLINGS = 5


@dataclass(frozen=True)
class _Name:
    kind: Kind
    name: str
    postings: int
    filter: q.Filter
    spellings: Sequence[str] = ()  # other texts by which it is known
    concepts: frozenset[str] = frozenset()


def find_names(workspace: Workspace, text: str, kind: Kind | None) -> list[Json]:
    """The closest matches first, and among equals the names that are used most."""
    words = name_stems(text)
    concepts = set[str]().union(*concepts_by_word(words, {}))
    found = [
        (match, name)
        for name in _names(workspace)
        if kind in (None, name.kind) and (match := _match(text, words, concepts, name))
    ]
    found.sort(key=lambda pair: (get_args(Match).index(pair[0]), -pair[1].postings, pair[1].name))
    return [
        {
            "kind": name.kind,
            "name": name.name,
            "match": match,
            "postings": name.postings,
            "such_as": [s for s in name.spellings if s != name.name][:_MOST_SPELLINGS],
            "filter": msgspec.to_builtins(name.filter),
        }
        for match, name in found
    ]


def _match(text: str, words: Words, concepts: set[str], name: _Name) -> Match | None:
    from rapidfuzz import fuzz

    texts = [name.name, *name.spellings]
    spelt = [name_stems(each) for each in texts]
    if text in texts or (words and words in spelt):
        return "same"
    if words and any(set(words) <= set(each) for each in spelt):
        return "has the words"
    if concepts & name.concepts:
        return "same meaning"
    part = "".join(fold(text).split())
    if len(part) >= _SHORTEST_PART or (part and is_unspaced(text)):
        if any(part in "".join(fold(each).split()) for each in texts):
            return "has a part"
    own = {word for each in spelt for word in each}
    if words and all(any(fuzz.ratio(w, o) >= _LEAST_LIKENESS for o in own) for w in words):
        return "similar spelling"
    return None


def _names(workspace: Workspace) -> Iterator[_Name]:
    catalog, query = workspace.catalog, workspace.database.query
    yield from _accounts(workspace)
    for merchant, postings, spellings in query(
        "SELECT merchant, count(*), list_sort(list(DISTINCT coalesce(payee, narration)))"
        " FROM postings WHERE merchant NOTNULL GROUP BY 1"
    ):
        known_as = [text for text in spellings if text]
        yield _Name("payee", merchant, postings, q.OneOf("merchant", (merchant,)), known_as)
    counted = "SELECT item, count(*) FROM (SELECT unnest({}) AS item FROM postings) GROUP BY 1"
    for tag, postings in query(counted.format("tags")):
        yield _Name("tag", tag, postings, q.OneOf("tags", (tag,)))
    for link, postings in query(counted.format("links")):
        yield _Name("link", link, postings, q.OneOf("links", (link,)))
    for code, postings in catalog.currencies.items():
        field: q.Field = "holding" if code in catalog.holdings else "currency"
        known_as = [catalog.commodity_names.get(code, code)]
        yield _Name("currency", code, postings, q.OneOf(field, (code,)), known_as)
    for entry, postings in query(counted.format("map_entries(meta)")):
        key, value = entry["key"], entry["value"]
        if value is not None:
            yield _Name("metadata", f"{key}: {value}", postings, q.OneOf("meta", (value,), key))


def _accounts(workspace: Workspace) -> Iterator[_Name]:
    """Parents too, each with the postings of all that is under it."""
    catalog = workspace.catalog
    aliases, shortened = workspace.settings.aliases, catalog.books.shortened
    for node in {node for account in catalog.accounts for node in lineage(account.name)}:
        postings = sum(each.postings for each in catalog.accounts if is_under(each.name, node))
        known_as = [leaf(node), *(alias for alias, name in aliases.items() if name == node)]
        concepts = frozenset(concepts_of(node, shortened))
        yield _Name("account", node, postings, q.Accounts((node,)), known_as, concepts)
