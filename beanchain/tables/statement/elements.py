"""The elements of a camt or OFX file, each with its line, and the values that they hold."""

import re
from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from beanchain import limits
from beanchain.errors import Problem
from beanchain.tables.dates import read_day
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.descriptions import tidy

LINE = "line"  # the attribute with an element's line; those from the file are in capitals


def parse_xml(text: str, name: str) -> Element:
    """A tree whose names are in capitals and without namespaces. Entities are never expanded."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.XML_DEPTH:
            raise Problem(f"{name} is nested too deeply for a statement.", "Download it again.")
        given = {key.upper(): value for key, value in attributes.items()}
        builder.start(_local(tag), given | {LINE: str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(tag))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    if re.search("<!(DOCTYPE|ENTITY)", text, re.IGNORECASE):
        reason = f"{name} has a document type or entities, as no bank's statement does."
        raise Problem(reason, "Download it again.")
    # The text is decoded by now, and a root of our own takes documents that were joined end to end.
    body = re.sub(r"<\?xml[^<>\n]*>", "", text, flags=re.IGNORECASE)
    try:
        parser.Parse(f"<FILE>{body}</FILE>", True)
    except expat.ExpatError as error:
        reason = f"Line {error.lineno} of {name} is not XML: {expat.ErrorString(error.code)}."
        raise Problem(reason, "The file may be cut off. Download it again.") from error
    return builder.close()


def line_of(element: Element) -> int:
    return int(element.attrib[LINE])


def text_at(element: Element, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    return next(filter(None, (tidy(element.findtext(path) or "") for path in paths)), "")


def day_at(element: Element, *paths: str) -> date | None:
    """The day as the bank wrote it. Moving it to UTC would shift evening purchases."""
    found = re.match(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})", text_at(element, *paths))
    day = read_day("-".join(found.groups())) if found else None
    return day.ymd if day else None


def amount_at(element: Element, *paths: str) -> Decimal | None:
    """The standards have no thousands marks, so a lone point or comma is the decimal mark."""
    number = read_number(text := text_at(element, *paths).removesuffix("."))
    if number is None or number.side or number.percent:
        return None
    if number.ambiguous:
        return number.with_comma if "," in text else number.with_point
    return number.with_comma if number.with_point is None else number.with_point


def _local(tag: str) -> str:
    return tag.rpartition(":")[2].upper()
