"""What banks call things, in English, German, French, Spanish, Dutch, Italian and Portuguese.

Within a list of headings, the earlier is preferred when a file has several.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from beanchain.tables.currencies import CODES
from beanchain.tables.words import TOTAL, folded, terms

Role = Literal[
    "date", "posted", "value_date", "amount", "debit", "credit", "direction", "fee", "balance",
    "currency", "payee", "payer", "description", "memo", "details", "type", "check", "status",
    "account",
]  # fmt: skip

HEADINGS: dict[Role, tuple[str, ...]] = {
    "date": terms(
        "transaction date, trans date, txn date, tran date, date of transaction, purchase date,"
        "belegdatum, kaufdatum, einkaufsdatum, umsatzdatum, umsatztag, transaktionsdatum,"
        "abschlussdatum, date operation, date d operation, date de l operation, dateop,"
        "date de transaction, fecha operacion, fecha de operacion, f operacion, f operativa,"
        "transactiedatum, data operazione, started date, date started, trade date, date, datum,"
        "fecha, data, tag, day, jour, dia, dag, date time, timestamp, created"
    ),
    "posted": terms(
        "posting date, post date, posted date, date posted, posted, booking date, book date,"
        "booked, entry date, completed date, date completed, clearing date, cleared date,"
        "processed date, date processed, process date, run date, buchungstag, buchungsdatum,"
        "buchung, gebucht am, date comptable, date de comptabilisation, fecha contable,"
        "f contable, boekdatum, boekingsdatum, data contabile, data mov"
    ),
    "value_date": terms(
        "value date, effective date, settlement date, interest date, wertstellung, valuta,"
        "valutadatum, wertstellungsdatum, wert, date de valeur, date valeur, dateval, valeur,"
        "fecha valor, f valor, rentedatum, data valuta, data valor"
    ),
    "amount": terms(
        "net, net amount, netto, billing amount, billed amount, amount, transaction amount,"
        "betrag, umsatz, buchungsbetrag, montant, importe, monto, cantidad, bedrag,"
        "transactiebedrag, importo, montante, valor, value, gross, brutto, wert, somme, sum,"
        "summe, amt, movement, total"
    ),
    "debit": terms(
        "debit, debits, debit amount, amount debit, paid out, money out, withdrawal, withdrawals,"
        "withdrawal amount, outflow, outgoing, funds out, out, spent, charge, charges, expense,"
        "dr, soll, belastung, belastungen, lastschrift, ausgang, ausgaben, ausgabe, abgang,"
        "auszahlung, abbuchung, retrait, retraits, sortie, depense, depenses, cargo, cargos, debe,"
        "debito, debitos, retiro, retiros, gastos, af, debet, uit, uitgaven, afschrijving,"
        "addebiti, addebito, uscite, dare"
    ),
    "credit": terms(
        "credit, credits, credit amount, amount credit, paid in, money in, deposit, deposits,"
        "deposit amount, inflow, incoming, funds in, in, received, receipts, income, cr, haben,"
        "gutschrift, gutschriften, eingang, einnahmen, einnahme, zugang, einzahlung, depot,"
        "entree, recette, recettes, versement, abono, abonos, haber, credito, creditos, deposito,"
        "depositos, ingreso, ingresos, bij, inkomsten, bijschrijving, accrediti, accredito,"
        "entrate, avere"
    ),
    "direction": terms(
        "debit credit, credit debit, debit or credit, credit or debit, credit debit indicator,"
        "debit credit indicator, dr cr, cr dr, d c, c d, dc, direction, in out, sign, soll haben,"
        "haben soll, s h, soll haben kennzeichen, kennzeichen, sens, debe haber, d h, cargo abono,"
        "signo, af bij, bij af, debet credit, credit debet, cdtdbtind"
    ),
    "fee": terms("fee, fees, gebuhr, gebuhren, frais, comision, kosten"),
    "balance": terms(
        "running balance, running bal, balance, account balance, ledger balance, closing balance,"
        "ending balance, bal, saldo nach buchung, saldo, kontostand, guthaben, solde, eindsaldo,"
        "endsaldo, saldo na mutatie, saldo na trn, available balance, disponible"
    ),
    "currency": terms(
        "account currency, billing currency, currency, ccy, curr, wahrung, whg, devise, monnaie,"
        "divisa, moneda, munt, muntsoort, valuta, moeda"
    ),
    "payee": terms(
        "payee, payee name, merchant, merchant name, counterparty, counter party, partner name,"
        "name, beneficiary, recipient, vendor, other party, begunstigter, zahlungsempfanger,"
        "empfanger, name zahlungsbeteiligter, zahlungsbeteiligter, partnername, handler,"
        "gegenpartei, zahlungspartner, beneficiaire, tiers, contrepartie, commercant, beneficiario,"
        "comercio, naam tegenpartij, naam omschrijving, naam, tegenpartij, tegenrekeninghouder"
    ),
    "payer": terms(
        "payer, payer name, sender, zahlungspflichtige r, zahlungspflichtiger, auftraggeber,"
        "emetteur, ordenante"
    ),
    "description": terms(
        "description, desc, transaction description, narrative, narration, particulars,"
        "verwendungszweck, beschreibung, zahlungszweck, avisierungstext, libelle, intitule, label,"
        "concepto, descripcion, omschrijving, descrizione, descricao, causale"
    ),
    "memo": terms(
        "memo, payment reference, mededelingen, mededeling, mitteilung, mitteilungen,"
        "communication, motif, observaciones, informations complementaires, mas datos"
    ),
    "details": terms(
        "details, transaction details, detail, buchungstext, text, texte, umsatztext,"
        "buchungsdetails, transaction, transactions, operation, nature de l operation, detalle,"
        "movimiento, transaction ref, reference"
    ),
    "type": terms(
        "type, transaction type, umsatzart, umsatztyp, buchungsart, vorgang, art, typ,"
        "type operation, tipo, mutatiesoort, soort, notes, note, remarks, comment"
    ),
    "check": terms(
        "check number, check no, check num, check, check or slip, cheque number, cheque no, cheque,"
        "chq no, chq, chk, serial number, schecknummer, scheck nr, scheck, numero de cheque,"
        "n de cheque, no de cheque"
    ),
    "status": terms("status, state, transaction status, info, statut, etat, estado"),
    "account": terms(
        "account number, iban bban, iban auftragskonto, auftragskonto, rekeningnummer, rekening,"
        "accountnum, numero de compte"
    ),
}

# A heading with one of these is about something else, whatever other words it has.
_ASIDE = frozenset(
    terms(
        "foreign, original, orig, local, exchange, rate, fx, tax, vat, id, iban, bic, blz, code,"
        "category, address, limit, ursprunglich, ursprunglicher, ursprungsbetrag, fremdwahrung,"
        "originalbetrag, originalwahrung, kurs, glaubiger, kategorie, konto, origine, categorie,"
        "categoria, oorspr, koers, account, card, initierende, uiteindelijke, beginsaldo, opening"
    )
)
_ASIDE_STARTS = ("ursprung", "original", "fremd", "einzel", "abweichend", "anzahl")
_COMPOUND = re.compile(r"(?<=...)(?:betrag|bedrag|datum|saldo|wahrung)$")
_UNITS = frozenset(code.lower() for code in CODES) | {"euro", "euros"}
_EXACT: dict[str, dict[Role, int]] = {}
for _role, _names in HEADINGS.items():
    for _rank, _name in enumerate(_names):
        _EXACT.setdefault(_name.replace(" ", ""), {}).setdefault(_role, _rank)
PARTLY = 100

BLANKS = frozenset(("", "-", "--", "–", "—", "n/a"))
MONEY_OUT = frozenset(
    terms(
        "debit, d, dr, db, dbit, deb, debet, out, withdrawal, charge, purchase, sale, fee, expense,"
        "s, soll, belastung, lastschrift, ausgang, ausgabe, af, cargo, debe, debito, retrait"
    )
)
MONEY_IN = frozenset(
    terms(
        "credit, c, cr, crdt, cred, in, deposit, dslip, refund, return, income, h, haben,"
        "gutschrift, eingang, einnahme, bij, b, abono, haber, ingreso, credito, versement"
    )
)
NOT_BOOKED = frozenset(
    terms(
        "pending, authorized, authorised, authorization, processing, hold, declined, failed,"
        "reverted, cancelled, canceled, denied, vorgemerkt, umsatz vorgemerkt, offen, ausstehend,"
        "abgelehnt, en attente, en cours, refuse, pendiente, rechazado, in behandeling,"
        "in afwachting"
    )
)

Label = Literal[
    "opening", "closing", "balance", "total", "period", "start", "end", "currency", "aside"
]

_BALANCE = r"(?:balance|bal|saldo|solde|kontostand|kontosaldo|buchsaldo|guthaben)"
_LABELS: tuple[tuple[Label, str], ...] = (
    ("aside", r"(?:available|verfugbar\w*|disponible|limit|minimum|pending|vorgemerkt\w*|due)"),
    (
        "opening",
        rf"(?:opening|beginning|starting|start|begin|previous|prior|initial|old|alter|ancien|vorig"
        rf"|oud) (?:\w+ )?{_BALANCE}|(?:anfangs|eroffnungs|start|begin|vor)(?:saldo|bestand)"
        rf"|{_BALANCE} (?:initial|inicial|iniziale|anterior|precedent|alt|(?:de |en )?debut"
        r"|(?:brought )?forward|b f)|brought forward|saldovortrag",
    ),
    (
        "closing",
        rf"(?:closing|ending|end|final|new|neuer|nouveau|nieuw|statement) (?:\w+ )?{_BALANCE}"
        rf"|(?:end|schluss|eind|abschluss)(?:saldo|bestand)"
        rf"|{_BALANCE} (?:finale?|neu|(?:de |en )?fin|carried forward|c f)|carried forward",
    ),
    ("balance", rf"(?:(?:account|current|ledger|aktuller|letzter|huidig) )?{_BALANCE}"),
    ("total", TOTAL),
    ("period", r"(?:\w*zeitraum|periode?|periodo|date range|statement dates|from to)"),
    ("start", r"^(?:(?:date|datum) )?(?:from|von|vom|du|desde|van|start date|date de debut)$"),
    ("end", r"^(?:(?:date|datum) )?(?:to|bis|au|hasta|tot|end date|date de fin)$"),
    ("currency", r"(?:currency|\w*wahrung|devise|divisa|moneda|muntsoort|bewertet in)"),
)
_PATTERNS = tuple((label, re.compile(rf"\b(?:{words})\b")) for label, words in _LABELS)
_CONNECTING = _UNITS | set(terms("as, of, at, on, am, vom, per, zum, au, le, al, a, de, op, in"))


class Labelled(NamedTuple):
    """`bare` says that the text is the label and nothing more, but for a date or a currency."""

    label: Label
    bare: bool


@lru_cache(maxsize=4096)
def roles_of(heading: str) -> dict[Role, int]:
    """The roles that a heading can name, each with its rank: lower is surer."""
    words = [word for word in folded(heading[:200]).split() if word not in _UNITS]
    if words[1:] and words[-1] in ("in", "en") and "".join(words) not in _EXACT:
        del words[-1]  # "Betrag in EUR"
    if exact := _EXACT.get("".join(words).rstrip("0123456789")):
        return exact
    if not words:
        return {"amount": PARTLY} if folded(heading) in _UNITS else {}
    if _ASIDE.intersection(words) or len(words) > 7 or words[0].startswith(_ASIDE_STARTS):
        return {}
    words = [part for word in words for part in _COMPOUND.sub(r" \g<0>", word).split()]
    found = _named_within(f" {' '.join(words)} ")
    if "debit" in found and "credit" in found:
        return {"direction": PARTLY, "amount": PARTLY}
    if found.keys() & {"debit", "credit", "balance", "fee"}:
        found.pop("amount", None)
    return found


def is_aside(heading: str) -> bool:
    return not _ASIDE.isdisjoint(folded(heading[:200]).split())


def label_of(text: str) -> Labelled | None:
    """What a text outside the transactions announces, such as an opening balance or the period."""
    words = folded(text)
    for label, pattern in _PATTERNS:
        if found := pattern.search(words):
            others = (words[: found.start()] + words[found.end() :]).split()
            return Labelled(label, all(word in _CONNECTING or word.isdigit() for word in others))
    return None


def _named_within(words: str) -> dict[Role, int]:
    found: dict[Role, int] = {}
    for role, names in HEADINGS.items():
        ranks = (rank for rank, name in enumerate(names) if len(name) > 3 and f" {name} " in words)
        if role not in ("account", "status") and (rank := next(ranks, None)) is not None:
            found[role] = PARTLY + rank
    return found
