from beanchain.planners.builtin.vocabulary import grammar_file

from beanchain.books.vocabulary import phrases
from beanchain.books.words import stems


def test_no_phrase_has_two_meanings():
    """The later one would win in silence, and plurals and punctuation make no difference."""
    meanings = {}
    for meaning, text in grammar_file().items():
        for phrase in phrases(text):
            key = phrase if phrase.endswith("!") else stems(phrase)
            assert key, f"{phrase!r} has no word"
            assert meanings.setdefault(key, meaning) == meaning, phrase
