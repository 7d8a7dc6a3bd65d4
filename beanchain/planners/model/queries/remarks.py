"""Which words a model may set aside as small talk."""

import re
from collections.abc import Sequence

from beanchain.language.en.periods import THE_PRESENT
from beanchain.language.senses import Hint
from beanchain.planners.model.queries.phrases import Phrase, Phrases

_SHAPING = ("by", "per", "split_by", "only")
_SPEAKING = ("we", "the", "aux", "request", "courtesy", "stance", "inverted", "light", "hearsay")


def idle_in(remark: Sequence[Phrase], aside: Sequence[Phrase], phrases: Phrases) -> list[Phrase]:
    """Those of its phrases that need no part. `aside` has the phrases of all the remarks."""
    words = [phrase for phrase in remark if not phrase.ends_a_clause]
    rest = [p for p in phrases if p not in aside and not p.ends_a_clause]
    if not words or not rest:
        return []
    # Of a sentence before the question, the rest may name what the question is about.
    sentence = phrases.sentence_of(words[0])
    later = [phrase for phrase in rest if phrase.start > sentence[-1].start]
    if any(phrase.can_be("ask", "stat.count", "inverted") for phrase in later):
        rest = later
    elif not _stands_apart(words, aside, phrases):
        return []
    meant = _meant(words, rest, [p for p in phrases if p not in rest and p not in aside])
    if meant is None:
        return []
    return [p for p in remark if p not in meant and not _counts(p, words, rest, meant)]


def _meant(
    remark: Sequence[Phrase], question: Sequence[Phrase], others: Sequence[Phrase]
) -> list[Phrase] | None:
    """The remark's names that the question leans on: "The yacht is dear. What did it cost?"

    None if it leans on something that is no name.
    """
    pronouns = [phrase for phrase in question if phrase.category.startswith("back")]
    named_elsewhere = any(phrase.is_a_name or not phrase.meanings for phrase in others)
    if not pronouns or named_elsewhere or any(phrase.is_a_name for phrase in question):
        return []
    named = [phrase for phrase in remark if phrase.is_a_sure_name]
    if any(Hint.PERSON in term.hints for pronoun in pronouns for term in pronoun.terms) and named:
        return named[:1]  # "Sam needs it for his taxes. What did we pay him?" is about Sam alone
    has_a_subject = any(phrase.is_a_name for phrase in remark) or any(
        phrase.can_be("ask.who") for phrase in question
    )
    return named if has_a_subject else None


def _stands_apart(words: Sequence[Phrase], aside: Sequence[Phrase], phrases: Phrases) -> bool:
    """It opens the text, or is a clause. A few words that are tacked on may narrow the question."""
    # A remark may name what the question is about: "Acme is dear, what did we pay them?"
    before, after = (
        next((p for p in side if p.ends_a_clause or not (p.is_a_name or p in aside)), None)
        for side in (phrases.before(words[0]), phrases.after(words[-1]))
    )
    closes = after is None or after.ends_a_clause
    speaks = any(phrase.can_be(*_SPEAKING) for phrase in words)
    if before is None:
        return after is not None and (closes or speaks or after.can_be("ask", "request"))
    opens = before.ends_a_clause and (speaks or not before.can_be("mark.pause"))
    return opens and closes


def _counts(
    phrase: Phrase, remark: Sequence[Phrase], rest: Sequence[Phrase], meant: Sequence[Phrase]
) -> bool:
    """In a remark, a name or a period may be the question's, unless that has its own."""
    is_a_sentence = any(not p.meanings or p.can_be(*_SPEAKING) for p in remark)
    if phrase.is_a_name:
        return phrase.is_a_sure_name and not is_a_sentence
    if phrase.category == "period":
        is_no_past = re.match(rf"{THE_PRESENT}|next ", phrase.text, re.IGNORECASE)
        return not is_no_past and not any(other.category == "period" for other in rest)
    if phrase.negates:
        denied = (other for other in remark if other.start > phrase.start and other not in meant)
        asked = {each.text.lower() for each in rest}  # as in "I buy no fish. Did I buy fish?"
        return any(other.is_a_sure_name and other.text.lower() not in asked for other in denied)
    return phrase.category in ("ly", "currency", *_SHAPING) and not is_a_sentence
