"""A question in another language is checked in English, and answered in its own."""

import re
from collections.abc import Iterator

from beanchain.chain import Answer
from beanchain.language.linking.link import Fit
from beanchain.planners.model.numerals import numbers_in
from beanchain.planners.model.queries.phrases import Phrases

_SLOT = "{answer}"
_LONGEST = 300
# Words that leave something out, and that are seldom anything else.
_EXCLUDING = re.compile(
    r"\b(ohne|außer|ausser|sin|excepto|sans|sauf|hors|senza|tranne|sem|exceto|zonder|behalve"
    r"|utan|uden|bez|oprócz|hariç|без|кроме)\b|不包括|不含|除了|以外|除く|除いて|제외",
    re.IGNORECASE,
)


def lost(original: Phrases, english: Phrases) -> Iterator[str]:
    """What can be seen in any language, and is not in the translation."""
    for number in sorted(_written_numbers(original.text) - _written_numbers(english.text)):
        if number > 12 and number not in numbers_in(english.text):  # a month may become its name
            yield f"The translation lacks the number {number}."
    linked = {link.filter for phrase in english for term in phrase.terms for link in term.links}
    for phrase in original:
        links = [link for term in phrase.terms for link in term.links if link.fit >= Fit.WHOLE]
        proper = phrase.category in ("name", "label") and not phrase.text.islower()
        if proper and links and not any(link.filter in linked for link in links):
            yield f'The translation lacks the name "{phrase.text}".'
    if (word := _EXCLUDING.search(original.text)) and not any(p.negates for p in english):
        yield f'The translation lacks "{word[0]}".'


def _written_numbers(text: str) -> set[int]:
    """Without the marks in them, which differ from language to language."""
    found = re.findall(r"\d+(?:[.,' ]\d{3}(?!\d))*", text)
    return {int(re.sub(r"\D", "", digits)) for digits in found}


def worded(sentence: str, answer: Answer, question: str) -> str | None:
    """The model's sentence around the table's own words. None if it could change a figure."""
    sentence = " ".join(sentence.split())
    digits = set(re.findall(r"\d+", sentence)) - set(re.findall(r"\d+", question))
    if digits or len(sentence) > _LONGEST:
        return None
    if answer.verdict is not None:
        if not re.fullmatch(r"\w+ ?\| ?\w+", sentence):
            return None
        word = sentence.split("|")[0 if answer.verdict else 1].strip()
        english, _, figures = answer.text.partition(": ")
        return f"{english} ({word}): {figures}"
    before, slot, after = sentence.partition(_SLOT)
    joined = re.search(r"[-−\d$€£¥] ?$", before) or re.match(r" ?[\d%$€£¥]|[A-Za-z]|[.,]\d", after)
    if not slot or joined or re.search("[{}]", before + after):
        return None
    return before + answer.text + after
