"""What a text outside the transactions announces: a balance, a total, the period or a currency."""

import re
from functools import cache
from typing import Literal, NamedTuple

from beanchain.tables.statement.tabular.headings import UNITS
from beanchain.tables.words import TOTAL, folded, terms

Topic = Literal[
    "opening", "closing", "balance", "total", "turnover", "period", "start", "end", "currency",
    "aside",
]  # fmt: skip


def _any_of(words: str) -> str:
    return "|".join(terms(words))


_BALANCE = r"(?:balance|bal|saldo|solde|kontostand|kontosaldo|buchsaldo|guthaben)"
_OPENING = (
    "algsaldo, alkusaldo, ingaende saldo, inngaende saldo, likutis pradziai, pradinis likutis,"
    "sakuma atlikums, saldo poczatkowe, pocatecni zustatek, nyito egyenleg, входящий остаток,"
    "sold initial,"
    "期初余额, 期初餘額, 上期余额, 前月繰越, 前期繰越, 繰越, 繰越残高"
)
_CLOSING = (
    "loppsaldo, loppusaldo, utgaende saldo, likutis pabaigai, galutinis likutis, beigu atlikums,"
    "saldo koncowe, konecny zustatek, zaro egyenleg, исходящий остаток, 期末余额, 期末餘額,"
    "sold final,"
    "次月繰越, 次期繰越"
)
# "Amount due from the previous statement", as a card's statement begins.
_CARRIED = (
    rf"(?:{_BALANCE}|amount (?:due?|owed)|(?:skyldig )?(?:beløp|beløb|belopp)|ubertrag|report)"
    r" (?:(?:from|of|on|the|fra|fran|aus|der|von|du|van|del) )*"
    r"(?:previous|last|prior|forrige|foregaende|letzte[rn]?|vorherige[rn]?|vorige?|dernier)"
    r" (?:statement|invoice|bill|month|faktura|abrechnung|rechnung|afschrift|releve)"
)
_TURNOVER = (
    "turnover, turnovers, debit turnover, credit turnover, apyvarta, kaive, apgrozijums,"
    "debeta apgrozijums, kredita apgrozijums, obroty, obrat, forgalom, оборот, обороты,"
    "合计金额, 合計金額, 人民币合计, 收入合计, 支出合计, 本页合计"
)
_TOPICS: tuple[tuple[Topic, str], ...] = (
    ("opening", _CARRIED),
    ("aside", r"(?:available|verfugbar\w*|disponible|limit|minimum|pending|vorgemerkt\w*|due)"),
    (
        "opening",
        rf"(?:opening|beginning|starting|start|begin|previous|prior|initial|old|alter|ancien|vorig"
        rf"|oud) (?:\w+ )?{_BALANCE}|(?:anfangs|eroffnungs|start|begin|vor)(?:saldo|bestand)"
        rf"|{_BALANCE} (?:initial|inicial|iniziale|anterior|precedent|alt|(?:de |en )?debut"
        rf"|(?:brought )?forward|b f)|brought forward|saldovortrag|{_any_of(_OPENING)}",
    ),
    (
        "closing",
        rf"(?:closing|ending|end|final|new|neuer|nouveau|nieuw|statement) (?:\w+ )?{_BALANCE}"
        rf"|(?:end|schluss|eind|abschluss)(?:saldo|bestand)|{_any_of(_CLOSING)}"
        rf"|{_BALANCE} (?:finale?|neu|(?:de |en )?fin|carried forward|c f)|carried forward",
    ),
    ("balance", rf"(?:(?:account|current|ledger|aktuller|letzter|huidig) )?{_BALANCE}"),
    ("turnover", rf"(?:total )?(?:{_any_of(_TURNOVER)})(?: (?:debit|credit)s?)?"),
    ("total", TOTAL),
    ("period", r"(?:\w*zeitraum|periode?|periodo|date range|statement dates|from to|照会期間)"),
    ("start", r"^(?:(?:date|datum) )?(?:from|von|vom|du|desde|van|start date|date de debut)$"),
    ("end", r"^(?:(?:date|datum) )?(?:to|bis|au|hasta|tot|end date|date de fin)$"),
    ("currency", r"(?:currency|\w*wahrung|devise|divisa|moneda|muntsoort|bewertet in|币种|幣別)"),
)
_CONNECTING = UNITS | set(terms("as, of, at, on, am, vom, per, zum, au, le, al, a, de, op, in"))
# A part of each word for a balance or a total, as it is written. Most rows have none.
_HINT = re.compile(
    "previous|forrige|föregående|übertrag|last |bal|sald|sold|stand|forward|"
    "tota|sum|somme|gesamt|guthaben|turnover|likut|atlik|apyv|apgro"
    "|k[aä]ive|obr[ao]t|statek|egyenleg|forgalom|остат|оборот|итого|计|計|余额|餘額|繰越"
)


class Labelled(NamedTuple):
    """`bare` says that the text is the label and nothing more, but for a date or a currency."""

    label: Topic
    bare: bool


def label_of(text: str) -> Labelled | None:
    words = folded(text)
    for topic, pattern in _patterns():
        if found := pattern.search(words):
            others = (words[: found.start()] + words[found.end() :]).split()
            return Labelled(topic, all(word in _CONNECTING or word.isdigit() for word in others))
    return None


def may_name_a_figure(cells: list[str]) -> bool:
    """A quick test, which spares most rows the search for a label."""
    return bool(_HINT.search("".join(cells).lower()))


@cache
def _patterns() -> list[tuple[Topic, re.Pattern[str]]]:
    return [(topic, re.compile(rf"\b(?:{words})\b")) for topic, words in _TOPICS]
