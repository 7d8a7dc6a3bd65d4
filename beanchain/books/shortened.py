"""Words that an account's name has cut short, and what they stand for.

A short word may be any word of the vocabulary that it could be cut from. The text of the account's
transactions, the account's parents and its root then tell which.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from beanchain.books.dictionary import frequency
from beanchain.books.marking import Connection
from beanchain.books.naming import concepts_of, leaf, lineage, part_words
from beanchain.books.vocabulary import concepts_in, filed_under, names, names_file, phrases
from beanchain.books.words import fold, stem, stems

_SHORTEST, _LONGEST = 3, 7
# A word that is more common than this, such as "art", is itself unless something speaks against it.
_COMMON = 4000
_MOST_TEXTS = 40
_HOLDS_LOTS = concepts_in("brokerage, retirement")
Shortened = dict[str, dict[str, tuple[str, ...]]]


def abbreviates(short: str, word: str) -> bool:
    """Whether it is the word's start ("Groc"), or its start and some later letters ("Mtg")."""
    if not _SHORTEST <= len(short) <= len(word) - 2 or short[0] != word[0]:
        return False
    if word.startswith(short):
        return True
    letters = iter(word)
    kept = next(i for i, letter in enumerate(short) if letter != word[i])
    thinned = not re.search("[aeiou]", short[kept:]) or word.endswith(short[kept:])
    return thinned and all(letter in letters for letter in short)


def is_common(word: str) -> bool:
    return frequency(word) > _COMMON


def find_shortened(connection: Connection, kinds: Mapping[str, str]) -> Shortened:
    """Every account and parent with words that are no concept as they stand."""
    nodes = {node: kind for account, kind in kinds.items() for node in lineage(account)}
    used = connection.execute("SELECT DISTINCT lower(currency) FROM postings").fetchall()
    codes = {code for (code,) in used}
    candidates = {
        node: found for node, kind in nodes.items() if (found := _candidates(node, kind, codes))
    }
    if not candidates:
        return {}
    texts = _texts(connection, list(candidates))
    lots = connection.execute("SELECT DISTINCT account FROM postings WHERE cost_number NOTNULL")
    with_lots = {node for (account,) in lots.fetchall() for node in lineage(account)}
    shortened: Shortened = {}
    for node in sorted(candidates):  # parents first, since they tell about their children
        said = set(stems(texts.get(node, "")))
        for short, words in candidates[node].items():
            near = filed_under([concepts_of(node, shortened)])  # "MtgInt"
            near |= _HOLDS_LOTS if node in with_lots else set()
            usual = filed_under(concepts_of(above, shortened) for above in lineage(node))
            chosen = _supported(words, near, said) or _supported(words, usual, said)
            if chosen := chosen or _unsupported(short, words, node, nodes[node], said):
                shortened.setdefault(node, {})[short] = tuple(sorted(_starting(short, chosen)))
    return shortened


def _candidates(node: str, kind: str, codes: set[str]) -> dict[str, set[str]]:
    known, found = names(), {}
    for short in part_words(leaf(node)):
        plain = known.listed("generic", short) or known.listed("affixes", short) or short in codes
        if plain or len(short) > _LONGEST or not short.isalpha():
            continue
        # "Med" has a concept only as the singular of "meds", and may as well be "medical".
        if known.concepts((short,)) and (
            len(short) > _SHORTEST or short in _by_initial()[short[0]]
        ):
            continue
        words = [word for word in _by_initial()[short[0]] if abbreviates(short, word)]
        words = [word for word in words if _suits(known.concepts((stem(word),)), kind)]
        if words and (
            frequency(short) or known.concepts((short,))
        ):  # a word of its own was not made by dropping letters
            words = [word for word in words if word.startswith(short) and frequency(word)]
        # In another language only a longer start counts, as too many words would fit.
        foreign = [word for word in words if word.startswith(short) and len(short) > _SHORTEST]
        if words := [word for word in words if frequency(word)] or foreign:
            found[short] = set(map(stem, words))
    return found


def _supported(words: set[str], usual: set[str], said: set[str]) -> set[str]:
    """The words that are usually filed here; of several, those that the transactions use."""
    filed = {word for word in words if names().concepts((word,)) & usual}
    return filed & said or filed


def _unsupported(short: str, words: set[str], node: str, kind: str, said: set[str]) -> set[str]:
    initials = short.upper() in leaf(node) and kind != "assets"
    is_a_name = short in said or (frequency(short) and len(part_words(leaf(node))) > 1)
    if not (used := words & said):
        return set() if is_common(short) or initials or is_a_name else words
    # Medicine that is posted to "Med" speaks for "medical" too, under which it would be filed.
    concepts = names().concepts
    meant = {concept for word in used for concept in concepts((word,))}
    return used | {word for word in words if meant & filed_under([set(concepts((word,)))])}


def _starting(short: str, words: set[str]) -> set[str]:
    """Cutting off a word's end is more usual than dropping its letters."""
    return {word for word in words if word.startswith(short)} or words


def _suits(concepts: frozenset[str], kind: str) -> bool:
    roots = _roots()
    if kind == "expenses":
        return bool(concepts - roots["never_expenses"])
    return bool(concepts & roots.get(kind, frozenset()))


def _texts(connection: Connection, nodes: list[str]) -> dict[str, str]:
    """For each of these accounts, the commonest payees and narrations that are posted to it."""
    rows = connection.execute(
        f"""SELECT account, string_agg(text, ' ') FROM (
            SELECT account, concat_ws(' ', payee, narration) AS text FROM postings
            WHERE account IN (SELECT unnest(string_split(?, ' '))) GROUP BY 1, 2
            QUALIFY row_number() OVER (PARTITION BY account ORDER BY count(*) DESC, text)
                <= {_MOST_TEXTS}
        ) GROUP BY 1""",
        [" ".join(nodes)],
    )
    return dict(rows.fetchall())


@cache
def _roots() -> dict[str, frozenset[str]]:
    return {kind: concepts_in(text) for kind, text in names_file()["roots"].items()}


@cache
def _by_initial() -> dict[str, list[str]]:
    """The vocabulary's concepts of one word."""
    filed = defaultdict(list)
    for text in names_file()["concepts"].values():
        for phrase in phrases(text):
            if " " not in phrase:
                word = phrase if phrase.isascii() else fold(phrase)
                filed[word[0]].append(word)
    return filed
