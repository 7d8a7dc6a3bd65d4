"""The words with which banks tell a booked line from one that is pending or has failed."""

import re
from functools import lru_cache

from beanchain.tables.words import folded, terms

_YES = frozenset(terms("true, yes, y, 1, ja, oui"))
_NOT_BOOKED = frozenset(
    terms(
        "pending, authorized, authorised, authorization, processing, hold, declined, failed,"
        "reverted, cancelled, canceled, denied, rejected, memo, vorgemerkt, umsatz vorgemerkt,"
        "offen, ausstehend, abgelehnt, en attente, en cours, refuse, pendiente, rechazado,"
        "in behandeling, in afwachting, autorizzato, non contabilizzato, in attesa, annullato,"
        "pendente, oczekujaca, blokada, blokace, в обработке, отклонено, reserverat, reserveret,"
        "reservert, 交易关闭, 交易失败, 支付失败, 已关闭, 已取消, 等待付款, 处理中, 未入账,"
        "待支付, 待付款, 未支付, 未付款, 已撤销, 交易撤销, 交易取消, 未確定, 取消, 処理中, 失敗,"
        "fuggo tetel"
    )
)
_BOOKED = frozenset(
    terms(
        "posted, booked, completed, complete, approved, accepted, executed, processed, settled,"
        "confirmed, success, successful, succeeded, done, ok, gebucht, umsatz gebucht, ausgefuhrt,"
        "abgeschlossen, comptabilise, effectue, execute, termine, completado, contabilizado,"
        "contabilizzato, eseguito, completato, geboekt, voltooid, bokford, bokfort, bogfort,"
        "utfort, 交易成功, 支付成功, 已入账"
    )
)
# These say how far a line has got in the user's own books or bills, so "not" changes nothing.
_HARMLESS = frozenset(terms("cleared, reconciled, billed, unbilled, paid, refunded, abgerechnet"))
# A Chinese wallet has many states. Paid lines say "success", "already" or "awaiting delivery".
_DONE = re.compile("成功|完成|发货|收货|已(?!冲正|冻结)")
_NEGATIONS = frozenset(terms("not, no, non, nicht, niet, ej, ikke, nao"))


@lru_cache(maxsize=4096)
def is_not_booked(cell: str, heading: str) -> bool:
    """By its own word, by "not" before a booked line's, or by "yes" under one such as "Pending"."""
    word = folded(cell)
    first, _, rest = word.partition(" ")
    if first in _NEGATIONS and rest in _BOOKED:
        return True
    return (folded(heading).removeprefix("is ") if word in _YES else word) in _NOT_BOOKED


def unknown_states(cells: set[str]) -> set[str]:
    """Those that stand beside a word for "booked", and so may mean something else."""
    words = {cell: folded(cell) for cell in cells if cell}
    if _BOOKED.isdisjoint(words.values()):
        return set()
    others = {cell for cell, word in words.items() if word not in _BOOKED | _NOT_BOOKED}
    others = {cell for cell in others if not _DONE.search(cell)}
    return {cell for cell in others if _HARMLESS.isdisjoint(words[cell].split())}
