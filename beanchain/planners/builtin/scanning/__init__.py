"""From a question's text to its terms: periods, amounts, names and the words of the grammar."""

from beanchain.periods import Calendar
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.scanning.scanner import Scanner
from beanchain.planners.builtin.scanning.small_talk import set_aside
from beanchain.planners.builtin.scanning.tokens import tidy
from beanchain.planners.builtin.scanning.typos import mend
from beanchain.planners.builtin.terms import Term


def scan(question: str, linker: Linker, calendar: Calendar, notes: list[str]) -> list[Term]:
    """The terms that matter. What was set aside or mended is added to the notes."""
    text = tidy(question)
    terms = Scanner(text, linker, calendar).terms()
    for revise in (set_aside, mend):
        if (revised := revise(text, terms, linker, notes)) != text:
            text, terms = revised, Scanner(revised, linker, calendar).terms()
    return terms
