"""Bank lines that hold the name in a field of their own, and not at their start."""

import re

# Each has a text to look for first, which spares most lines the pattern. The name is group 1.
_LAYOUTS = (
    ("NAME:", r"ORIG CO NAME: ?(.+?) *(?:ORIG ID|CO ENTRY|$)"),
    ("DES:", r"^PAYPAL +DES:INST XFER +ID:(.+?) *(?:INDN|$)"),
    ("DES:", r"^(.+?) +DES:"),
    ("SEC:", r"^(.+?) *SEC:"),
    (" ID:", r"^(.+?) +(?:(?:WEB|PPD|CCD|TEL|CO) )?ID:"),
    ("/NAME/", r"/NAME/([^/]+)"),
    ("Naam:", r"Naam: ?(.+?) *(?:Omschrijving:|Machtiging:|IBAN:|Kenmerk:|$)"),
    ("Einkauf bei", r"Ihr Einkauf bei ([^,]+)"),
    (" sagt ", r"^(.+?) sagt [Dd]anke"),
    ("/DE", r"/DE:? ([^/]+)"),
    ("UPI", r"^UPI[-/](?:(?:DR|CR|P2[AM]|\d+)[-/])*([^-/]+)"),
)
# What a bank writes beside "PAYPAL" when it draws the money. Whatever else is there is the shop.
_PAYPAL_DRAWS = r"(?i)\b(?:(?:IAT|INST XFER) PAYPAL|PAYPAL (?:INST XFER|IAT))\b"


def name_field(text: str) -> str:
    """The part of the line that names the party: all of it, if the layout is not known."""
    if ":" in text or "/" in text or "UPI" in text or " bei " in text or " sagt " in text:
        for sign, pattern in _LAYOUTS:
            if sign in text and (field := re.search(pattern, text)):
                text = field[1]
                break
    if "PAYPAL" in text:
        parts = re.split(_PAYPAL_DRAWS, text, maxsplit=1)
        if len(parts) == 2:
            before, after = parts
            named_after = any(piece.isalpha() or "." in piece for piece in after.split())
            return f"PAYPAL * {after}" if named_after else f"{before} #0 PAYPAL"
    return text
