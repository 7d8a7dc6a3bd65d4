"""How a question is typed, and how a file is saved."""

import re
from dataclasses import replace
from random import Random

from rapidfuzz.distance import OSA

from beanchain.evaluate.variants.books import Books
from beanchain.evaluate.variants.change import Change, of_question
from beanchain.evaluate.variants.sheet import Sheet
from beanchain.evaluate.variants.words import cased_like, lists, plain, roles, stem, stems, words

_ENCODINGS = ("utf-8-sig", "utf-16", "cp1252")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# Six letters or more, and no part of a tag, a link or an account's full name.
_LONG_WORD = re.compile(r"(?<![\w#^:\"-])[A-Za-z][a-z]{5,}(?![\w:\"-])")
_CLOSING = re.compile(r"(?<=\S)[?.!]+$")  # a "!" that stands alone is a flag
_COURTESIES = (
    "Hi! {}", "Hello, {}", "Quick question: {}", "Sorry to bother you. {}", "{} Thanks!",
    "{} Thank you very much.", "{} Cheers", "Good morning. {} Many thanks.",
)  # fmt: skip
_PUNCTUATIONS = (
    lambda text: _CLOSING.sub("", text),
    lambda text: _CLOSING.sub("", text) + "??",
    lambda text: _CLOSING.sub("", text) + " ?",
    lambda text: _CLOSING.sub("", text) + "...",
    lambda text: re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’"),
    lambda text: re.sub(r"(?<=[a-z])'(?=[st]\b)", "", text),
    lambda text: f" {text.replace(' ', '  ')} ",
    lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
)


def letter_case(books: Books, chance: Random) -> Change:
    def reword(question: str, chance: Random) -> str:
        titled = " ".join(word[:1].upper() + word[1:] for word in question.split(" "))
        return _another(question, [question.lower(), question.upper(), titled], chance)

    return of_question(reword)


def punctuation(books: Books, chance: Random) -> Change:
    return of_question(lambda q, chance: _another(q, [edit(q) for edit in _PUNCTUATIONS], chance))


def courtesy(books: Books, chance: Random) -> Change:
    def reword(question: str, chance: Random) -> str:
        return chance.choice(_COURTESIES).format(question)

    return of_question(reword)


def synonyms(books: Books, chance: Random) -> Change:
    """One phrase gives way to another."""

    def reword(question: str, chance: Random) -> str:
        options = [
            _put(question, found, new)
            for phrase, others in lists().synonyms.items()
            for found in re.finditer(rf"(?i)(?<![\w#:-]){phrase}(?![\w:-])", question)
            for new in others
        ]
        return _another(question, options, chance)

    return of_question(reword)


def _put(question: str, found: re.Match[str], new: str) -> str:
    before, after = question[: found.start()], question[found.end() :]
    governed = re.search(r"\b(?:of|in|for) $", before) or after.startswith("'")
    if new.startswith("in the current") and governed:
        new = new.removeprefix("in ")
    return before + (new if before else cased_like(found[0][0], new)) + after


def typo(books: Books, chance: Random) -> Change:
    """One slip of the fingers in a long word, which spares its first letter."""
    names = " ".join([*books.tokens("account"), *books.payees])
    taken = plain() | roles() | {*stems(names), *words(names.lower())}

    def misspelt(word: str) -> bool:
        """A second slip would be more than the one thing that a variant changes."""
        return word not in taken and any(OSA.distance(word, each) == 1 for each in taken)

    def reword(question: str, chance: Random) -> str | None:
        if not (long := [w for w in _LONG_WORD.finditer(question) if not misspelt(stem(w[0]))]):
            return None
        word = chance.choice(long)
        slips = _slips(word[0], chance.randrange(1, len(word[0]) - 1), chance)
        slip = _another(word[0], [each for each in slips if stem(each) not in taken], chance)
        return question[: word.start()] + slip + question[word.end() :]

    return of_question(reword)


def _slips(word: str, at: int, chance: Random) -> list[str]:
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    row = next(row for row in _KEYBOARD if letter in row)
    beside = chance.choice([key for key in row if abs(row.index(key) - row.index(letter)) == 1])
    swapped = head + tail[0] + letter + tail[1:]
    return [head + tail, head + letter * 2 + tail, head + beside + tail, swapped]


def encoding(books: Books, chance: Random) -> Change:
    """As Windows programs save a file: with CRLF, and a byte-order mark or a code page."""

    def saved(text: str) -> bytes:
        text = text.replace("\n", "\r\n")
        try:
            return text.encode(chance.choice(_ENCODINGS))
        except UnicodeEncodeError:
            return text.encode("utf-16")

    def sheet(old: Sheet, chance: Random) -> Sheet:
        return replace(old, encoding=_another(old.encoding, _ENCODINGS, chance), newline="\r\n")

    return Change({name: saved(text) for name, text in books.texts.items()}, sheet=sheet)


def separator(books: Books, chance: Random) -> Change:
    def sheet(old: Sheet, chance: Random) -> Sheet:
        return replace(old, separator=_another(old.separator, [",", ";", "\t", "|"], chance))

    return Change(sheet=sheet)


def _another(old: str, options: list[str] | tuple[str, ...], chance: Random) -> str:
    return chance.choice([option for option in options if option != old] or [old])
