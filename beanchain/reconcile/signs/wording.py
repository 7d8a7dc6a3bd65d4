"""The words with which a line says by itself which way its money went."""

import re

# On a card or a loan.
REPAYMENT = re.compile(
    r"(?i)payment.{0,20}(?:thank|received)|\b(?:refund|einzahlung|remboursement|reembolso|rimborso"
    r"|terugbetaling|inn?betaling|inbetalning|ihre zahlung|votre paiement|uw betaling|su pago)\b"
    r"|(?:gutschrift|erstattung)\b|habenzins|还款|退款|退货"
)
# On an asset.
RECEIPT = re.compile(
    r"(?i)\b(?:deposit|dividend|interest(?! charge)|transfer from|gutschrift|habenzinsen)\b|利息"
)
