"""The words and the rules fit together."""

import random
from datetime import date

import pytest

from beanchain.books.vocabulary import phrases
from beanchain.books.words import stems
from beanchain.language.chart import PHRASE, Grammar, covers
from beanchain.language.context import context_for
from beanchain.language.cuts import Cut
from beanchain.language.en.rules import RULES
from beanchain.language.lexicon import english, meaning_of
from beanchain.settings import Settings
from beanchain.workspace import Workspace

FOUND_IN_THE_TEXT = {
    "name", "label", "key", "text", "period", "number", "account_number", "numbered_series",
    "currency", "sign_of_money", "mark", "mark.pause", "comma", "measure", "stranded", "speaker",
    "inverted", "habit",
}  # fmt: skip
SYMBOLS = {
    s for rule in RULES for part in rule.pattern.split() for s in part.rstrip("?").split("|")
}
WORDS = english().words


def test_every_key_has_known_senses_and_a_rule_that_takes_it():
    assert [key for key in WORDS if not SYMBOLS & set(meaning_of(key)[0])] == []


def test_every_symbol_of_a_rule_can_be_found():
    lexical = {category for key in WORDS for category in meaning_of(key)[0]}
    assert SYMBOLS - lexical - FOUND_IN_THE_TEXT - {rule.category for rule in RULES} == set()


def test_every_phrase_is_found_by_its_words():
    for key, text in WORDS.items():
        for phrase in phrases(text):
            entries = english().entries(stems(phrase), phrase.rstrip("?!"))
            assert meaning_of(key) in [entry[:2] for entry in entries], (key, phrase)


@pytest.mark.parametrize(
    "word", "only not up down gross net twice other else elsewhere before once half all".split()
)
def test_a_word_that_matters_never_stands_alone_without_a_sense(word):
    alone = {
        s
        for rule in RULES
        if rule.category == PHRASE and " " not in rule.pattern
        for s in rule.pattern.split("|")
    }
    entries = english().entries((word,), word)
    assert [entry for entry in entries if not entry.terms and alone & set(entry.categories)] == []


def test_the_order_of_the_rules_does_not_matter(fixtures):
    ledger = fixtures / "household/main.beancount"
    context = context_for(Workspace.open(ledger, Settings(), date(2025, 11, 14)))
    shuffled = random.Random(1).sample(RULES, len(RULES))
    for question in (
        "top 3 shops for groceries and fuel in 2024, not counting anything on the Visa",
        "did we spend at least twice as much on fuel in March as in April?",
    ):
        cut = Cut(question, context)
        usual, other = (covers(cut.spans, len(cut.tokens), Grammar(r)) for r in (RULES, shuffled))
        best = usual[0].cost
        assert {p for p in usual if p.cost == best} == {p for p in other if p.cost == best}
