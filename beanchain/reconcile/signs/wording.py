"""The words with which a line says by itself which way its money went."""

import re

# On a card or a loan.
REPAYMENT = re.compile(
    r"(?i)payment.{0,20}(?:thank|received)|\b(?:refund|einzahlung|remboursement|reembolso|rimborso"
    r"|terugbetaling|inn?betaling|inbetalning|ihre zahlung|votre paiement|uw betaling|su pago)\b"
    r"|(?:gutschrift|erstattung)\b|habenzins|还款|退款|退货"
)
# On a card, these mostly pay its bill. But a shop may call its own charge so too.
COLLECTION = re.compile(
    r"(?i)\b(?:payment|pymt|auto ?pay|direct debit|\w*einzug|lastschrift|ausgleich\w*"
    r"|pr[eé]l[eè]vement|incasso|pagamento|pago|autogiro)\b"
)
# On an asset.
RECEIPT = re.compile(
    r"(?i)\b(?:deposit|dividend|interest(?! charge)|transfer from|gutschrift|habenzinsen)\b|利息"
)

# On a card or a loan, unless it is taken back.
_CHARGE = re.compile(
    r"(?i)\b(?:purchase|cash advance|interest charged?|finance charge|sollzins\w*"
    r"|(?:annual|late|membership|transaction) fee|jahres(?:geb[uü]e?hr|entgelt)|auslandseinsatz\w*"
    r"|achat|compra|aankoop|acquisto|(?:kort|vare)(?:köp|kjøp|køb))\b"
)
_TAKEN_BACK = re.compile(
    r"(?i)\b(?:rever|return|retour|credit|adj|waive|cancel|annul|rebate|reward|cash ?back|storn"
    r"|estorn|devol|r[uü]e?ck)"
)


def is_charge(description: str) -> bool:
    taken_back = _TAKEN_BACK.search(description) or REPAYMENT.search(description)
    return bool(_CHARGE.search(description)) and not taken_back
