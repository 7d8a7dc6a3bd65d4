"""Forms of words that work both ways: each writes a value as text, and reads that text back.

One grammar is made of these (see `text`), so what is printed cannot drift from what is read.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from beanchain.periods import Calendar

Reading = tuple[Any, int]  # a value, and where its text ends
_PIECE = re.compile(r"\{(\w+)\}|([^{]+)")


@dataclass
class Source:
    """A text that is being read. Each form reads each place once."""

    text: str
    calendar: Calendar
    _known: dict[tuple[int, int], list[Reading]] = field(default_factory=dict)

    def readings(self, form: "Form", at: int) -> list[Reading]:
        if (id(form), at) not in self._known:
            self._known[id(form), at] = list(form.read(self, at))
        return self._known[id(form), at]

    @property
    def furthest(self) -> int:
        """How far any form has got, which is about where a faulty text goes wrong."""
        return max((end for found in self._known.values() for _, end in found), default=0)

    def past(self, words: str, at: int) -> int | None:
        """Where the words end, if they stand here in any letter case."""
        end = at + len(words)
        return end if self.text[at:end].lower() == words.lower() else None


class Form:
    def write(self, value: Any, calendar: Calendar | None) -> str | None:
        """None if the value has no such form. With no calendar, periods get no dates."""
        raise NotImplementedError

    def read(self, source: Source, at: int) -> Iterable[Reading]:
        """Every way in which the form starts here."""
        raise NotImplementedError


@dataclass(eq=False)
class Words(Form):
    """Fixed words for each of a few values."""

    words: Mapping[Any, str]

    def write(self, value: Any, calendar: Calendar | None) -> str | None:
        return self.words.get(value)

    def read(self, source: Source, at: int) -> Iterator[Reading]:
        for value, words in self.words.items():
            if (end := source.past(words, at)) is not None:
                yield value, end


@dataclass(eq=False)
class Token(Form):
    """A name or a number, which is read by a regular expression."""

    pattern: str
    parsed: Callable[[str], Any] = str
    written: Callable[[Any], str] = str
    of: type = str

    def write(self, value: Any, calendar: Calendar | None) -> str | None:
        text = self.written(value) if isinstance(value, self.of) else None
        return text if text is not None and re.fullmatch(self.pattern, text) else None

    def read(self, source: Source, at: int) -> Iterator[Reading]:
        if found := re.compile(self.pattern).match(source.text, at):
            yield self.parsed(found[0]), found.end()


@dataclass(eq=False)
class Several(Form):
    """One or more values, with a joint between them."""

    item: Form
    joint: str

    def write(self, value: Any, calendar: Calendar | None) -> str | None:
        texts = [self.item.write(item, calendar) for item in value]
        return self.joint.join(map(str, texts)) if texts and None not in texts else None

    def read(self, source: Source, at: int) -> Iterator[Reading]:
        waiting: list[tuple[tuple[Any, ...], int]] = [((), at)]
        reached = set()
        while waiting:
            items, start = waiting.pop()
            for item, end in source.readings(self.item, start):
                if end not in reached:
                    reached.add(end)
                    yield (*items, item), end
                    if (following := source.past(self.joint, end)) is not None:
                        waiting.append(((*items, item), following))


class Choice(Form):
    """The first of several forms that fits. They may be added later, so that forms can nest."""

    def __init__(self, *forms: Form) -> None:
        self.forms = list(forms)

    def write(self, value: Any, calendar: Calendar | None) -> str | None:
        texts = (form.write(value, calendar) for form in self.forms)
        return next((text for text in texts if text is not None), None)

    def read(self, source: Source, at: int) -> Iterator[Reading]:
        for form in self.forms:
            yield from source.readings(form, at)


class _Segment(NamedTuple):
    pieces: list[tuple[str, str]]  # a field's name, or else words
    optional: bool


class Phrase(Form):
    """A struct, by a template such as "over {value}[ {currency}]".

    Each keyword gives a field's form, or the one value that it has in this phrase. A part in
    square brackets is left out where its field has its default, which any other field must have.
    """

    def __init__(
        self,
        of: type[msgspec.Struct],
        template: str,
        when: Callable[[Any], object] = bool,
        /,
        **fields: Any,
    ) -> None:
        self._of, self.template, self._when = of, template, when
        self.forms = {name: form for name, form in fields.items() if isinstance(form, Form)}
        self._fixed = {name: value for name, value in fields.items() if name not in self.forms}

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        names, defaults = self._of.__struct_fields__, self._of.__struct_defaults__
        return dict(zip(reversed(names), reversed(defaults), strict=False))

    @cached_property
    def _segments(self) -> list[_Segment]:
        parts = re.split(r"[\[\]]", self.template)
        return [_Segment(_PIECE.findall(p), i % 2 == 1) for i, p in enumerate(parts) if p]

    def write(self, value: Any, calendar: Calendar | None) -> str | None:
        if type(value) is not self._of or not self._when(value):
            return None
        defaults = self._defaults
        for name in value.__struct_fields__:
            held = getattr(value, name)
            if f"{{{name}}}" not in self.template and held != (defaults | self._fixed).get(name):
                return None
        texts = []
        for pieces, optional in self._segments:
            names = [name for name, _ in pieces if name]
            if not optional or any(getattr(value, name) != defaults[name] for name in names):
                for name, words in pieces:
                    text = words or self.forms[name].write(getattr(value, name), calendar)
                    if text is None:  # at once, or each level of nesting would double the work
                        return None
                    texts.append(text)
        return "".join(texts)

    def read(self, source: Source, at: int) -> Iterator[Reading]:
        reached: dict[int, dict[str, Any]] = {at: self._fixed}  # the fields so far, by place
        for pieces, optional in self._segments:
            further = reached
            for name, words in pieces:
                further = dict(self._past_piece(further, name, words, source))
            reached = further | reached if optional else further
        for end, fields in reached.items():
            if self._when(value := self._of(**fields)):
                yield value, end

    def _past_piece(
        self, reached: dict[int, dict[str, Any]], name: str, words: str, source: Source
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        for start, fields in reached.items():
            if name:  # in reverse, so that the first reading of a place is the one that is kept
                for value, end in reversed(source.readings(self.forms[name], start)):
                    yield end, fields | {name: value}
            elif (past := source.past(words, start)) is not None:
                yield past, fields
