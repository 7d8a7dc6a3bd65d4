"""The words and letters with which banks tell money in from money out."""

from collections.abc import Collection
from functools import lru_cache

from beanchain.tables.words import folded, terms


def _signed(money_out: str, money_in: str) -> dict[str, int]:
    return dict.fromkeys(terms(money_out), -1) | dict.fromkeys(terms(money_in), 1)


# A word for one side implies the other: where only credits are marked, the rest are debits.
_SIDES = _signed(
    "debit, dr, db, dbit, deb, debet, out, outflow, outgoing, money out, paid out, soll, belastung,"
    "ausgang, af, cargo, debe, debito, dare, addebito, uscita, saida, debeto, deebet, debets,"
    "obciazenie, obciazenia, terheles, kiadas, vydaj, odchozi, borc, дебет, расход, списание,"
    "支出, 支, 借, 借方, 转出, 轉出, 出账, 出金, 출금",
    "credit, cr, crdt, cred, in, inflow, incoming, money in, paid in, haben, gutschrift, eingang,"
    "bij, abono, haber, credito, avere, accredito, entrata, entrada, kredit, kreditas, kreedit,"
    "kredits, uznanie, uznania, jovairas, bevetel, prijem, prichozi, alacak, кредит, приход,"
    "зачисление, пополнение, 收入, 收, 贷, 貸, 贷方, 貸方, 转入, 轉入, 入账, 入金, 입금",
)
_KINDS = _signed(
    "withdrawal, purchase, fee, expense, lastschrift, ausgabe, retrait, gasto, uttag, 消费, 消費,"
    "取现, 取款, 支払, 支払い, 引出",
    "deposit, dslip, income, einnahme, ingreso, versement, insattning, 存入, 存款, 預入, 受取",
)
# On a card. For a shop's own account, a sale is money in and a refund is money out.
_ON_A_CARD = _signed(
    "sale, charge, kauf, einkauf, achat, compra, acquisto, aankoop, kop, kjøp, køb, osto",
    "refund, return, innbetaling, inbetalning, indbetaling,"
    "退货, 退款, 还款, 信用卡还款, 返品, 返金",
)
# Money out, then money in. One letter can be in two pairs, so a letter alone says little.
_LETTER_PAIRS = ("dc", "dk", "sh", "dh", "wd", "oi")
_PAIRS_UNDER_A_HEADING = ("ab", "ca")  # Af/Bij and Cargo/Abono, but as likely two cards

_NEUTRAL = frozenset(terms("不计收支, 不計收支, 中性交易, 中性, 其他, neutral"))


def meanings(marks: Collection[str], *, headed: bool, card: bool) -> dict[str, int]:
    """1 or -1 for each known mark. `headed`: the column's heading names it as a direction."""
    words = _SIDES | _KINDS | (_ON_A_CARD if card else {})
    known = {mark: sign for mark in marks if (sign := _sign_in(mark, words))}
    letters = {mark: folded(mark) for mark in marks if len(folded(mark)) == 1 and mark.isascii()}
    for pair in _LETTER_PAIRS + (_PAIRS_UNDER_A_HEADING if headed else ()):
        seen = set(letters.values())
        if seen == set(pair) or (seen < set(pair) and (headed or known)):
            known |= {mark: 1 if letter == pair[1] else -1 for mark, letter in letters.items()}
            break
    if set(marks) - known.keys() == {""} and len(sides := set(known.values())) == 1:
        if all(mark in letters or _sign_in(mark, _SIDES) for mark in known):
            known[""] = -sides.pop()
    return known


def card_meanings(marks: Collection[str]) -> dict[str, int]:
    return {mark: sign for mark in marks if (sign := _sign_in(mark, _ON_A_CARD))}


@lru_cache(maxsize=4096)
def is_direction(cell: str) -> bool:
    """Whether the cell is a mark that could be one."""
    word = folded(cell)
    is_letter = len(word) == 1 and word in "".join(_LETTER_PAIRS)
    return is_letter or any(_sign_in(cell, words) for words in (_SIDES, _KINDS, _ON_A_CARD))


def is_neutral(cell: str) -> bool:
    """Whether the cell is a wallet's mark for a line that is neither income nor spending."""
    return cell == "/" or folded(cell) in _NEUTRAL


def is_debit(cell: str) -> bool:
    """Whether the cell is the short mark that stands beside an overdrawn balance."""
    return folded(cell) in ("d", "s", "dr", "db", "af", "借")


def _sign_in(mark: str, words: dict[str, int]) -> int:
    """A mark may say the same in two languages, as "借 Dr" does."""
    if mark in ("+", "-"):
        return 1 if mark == "+" else -1
    word = folded(mark)
    signs = {words.get(part, 0) for part in word.split()}
    return words.get(word) or (signs.pop() if len(signs) == 1 else 0)
