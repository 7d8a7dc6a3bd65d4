"""A question cut into words, numbers, signs and names that are spelled out."""

import re
import unicodedata
from dataclasses import dataclass

from beanchain.books.words import Words, stems
from beanchain.language.en.spelling import ABBREVIATION, SIGN_WORDS, SPELLED_OUT

_PLAIN = str.maketrans("’‘`´“”„«»–—−×", '\'\'\'\'"""""---x')
_TOKEN = re.compile(
    r"""
      (?P<quoted>"[^"]+"|(?<!\w)'[^\W\d][^']*'(?!\w))
    | (?P<account>[^\W\d_][\w-]*(?::[^\W_][\w-]*)+)
    | (?P<tag>(?<!\w)[#:][^\W_](?:[\w/.-]*\w)?)
    | (?P<link>\^\w(?:[\w/.-]*\w)?)
    | (?P<number>\d+(?:[.,]\d+|(?<!\d{4})(?<![^\W\d]\d)['\ ]\d{3}(?!\d))*(?![\w(]|[.,]\d))
    | (?P<word>\d+\([a-zA-Z]\)|[^\W_]+(?:['.,](?<=\d.)\d\w*|'[^\W\d]+)*)
    | (?P<sign>[<>]=?|[$€£¥₹%&+=@*!≥≤#])
    | (?P<picture>[\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\U0001f000-\U0001faff]+)
    | (?P<stop>[.?;]+(?=\ |$)|\?)
    | (?P<pause>[,:()]|(?<=\ )-+(?=\ )|--+)
    | (?P<minus>(?<![\w)])-(?=[\d$€£]))
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int
    end: int
    words: Words


def tidy(question: str) -> str:
    """One line of plain punctuation, which keeps its length in lower case."""
    text = unicodedata.normalize("NFC", question).translate(_PLAIN)
    text = "".join(c if c.isprintable() and len(c.lower()) == 1 else " " for c in text)
    for pattern, plain in SPELLED_OUT.items():
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    text = " ".join(text.split())
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text


def tokens(text: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(text):
        kind, written = str(match.lastgroup), match[0]
        if written == "." and re.search(ABBREVIATION, text[: match.start()].lower()):
            continue
        if written == "!" and text[match.start() - 1 : match.start()] not in ("", " ", "'", "("):
            kind = "stop"
        words: Words = stems(SIGN_WORDS.get(written, written))
        if kind == "picture":
            words = (written,)
        elif kind == "sign":
            kind, words = ("word", words) if written in SIGN_WORDS else (kind, (written,))
        found.append(Token(kind, written, match.start(), match.end(), words))
    return found
