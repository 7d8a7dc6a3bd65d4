"""OFX text to a shallow tree, however the bank closes its tags.

Banks close a field, leave it open, or do both in one file, and some leave a transaction open too.
So the tree is built from the aggregates that matter, each at a known depth: one ends where the
next of its depth begins. The fields of any other aggregate belong to the one around it.
"""

import html
import re
from xml.etree.ElementTree import Element, SubElement

from beanchain.errors import Problem
from beanchain.tables.statement.elements import LINE

STATEMENTS = ("STMTRS", "CCSTMTRS", "INVSTMTRS", "LOANSTMTRS")
LISTS = ("BANKTRANLIST", "INVTRANLIST", "LOANTRANLIST")
BANK_LINES = ("STMTTRN", "LOANSTMTTRN")
PURCHASES = ("BUYDEBT", "BUYMF", "BUYOPT", "BUYOTHER", "BUYSTOCK")
SALES = ("SELLDEBT", "SELLMF", "SELLOPT", "SELLOTHER", "SELLSTOCK")
COSTS = ("INVEXPENSE", "MARGININTEREST")
RECEIPTS = ("INCOME", "RETOFCAP")
WITHOUT_CASH = ("REINVEST", "TRANSFER", "SPLIT", "CLOSUREOPT", "JRNLFUND", "JRNLSEC")
TRANSACTIONS = (*BANK_LINES, *PURCHASES, *SALES, *COSTS, *RECEIPTS, *WITHOUT_CASH)

_LEVELS = (
    (*STATEMENTS, "SECLIST"),
    (*LISTS, "BANKTRANLISTP", "LEDGERBAL", "AVAILBAL", "INVBAL", "INVPOSLIST", "INVOOLIST"),
    (*TRANSACTIONS, "STMTTRNP", "SECINFO"),
    ("CURRENCY", "ORIGCURRENCY"),
)
_DEPTHS = {tag: depth for depth, tags in enumerate(_LEVELS, 1) for tag in tags}
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<\?[^<>]*>"
    r"|<(?P<end>/?) ?(?:\w+:)?(?P<tag>[A-Za-z][\w.]*)(?:\s+[\w:]+=[^<>]*?)?\s*(?P<empty>/?)>"
    r"|(?P<text>[^<]+|<)",
    re.DOTALL,
)


def parse_ofx(text: str, name: str) -> Element:
    root = Element("FILE")
    opened: list[Element] = []
    field: Element | None = None
    pieces: dict[Element, list[str]] = {}
    line = 1
    for token in _TOKEN.finditer(text):
        if token["tag"]:
            field = _take_tag(token, line, root, opened)
        elif field is not None:
            pieces.setdefault(field, []).append(token["data"] or _unescaped(token["text"] or ""))
        line += token[0].count("\n")
    if opened:
        raise Problem(f"{name} is cut off before its end.", "Download it again.")
    for element, texts in pieces.items():
        element.text = "".join(texts)
    return root


def _take_tag(
    token: re.Match[str], line: int, root: Element, opened: list[Element]
) -> Element | None:
    """Open or close an aggregate, or return the field that the tag begins."""
    tag = token["tag"].upper()
    depth = _DEPTHS.get(tag)
    if token["end"]:
        tags = [each.tag for each in opened]
        if tag == "OFX" or tag in tags:
            del opened[tags.index(tag) if tag in tags else 0 :]
        return None
    if token["empty"]:
        return None
    while depth and opened and _DEPTHS[opened[-1].tag] >= depth:
        opened.pop()
    element = SubElement(opened[-1] if opened else root, tag, {LINE: str(line)})
    if depth:
        opened.append(element)
    return None if depth else element


def _unescaped(text: str) -> str:
    """Only whole entities: html.unescape alone would also rewrite "B&notes"."""
    return re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), text)
