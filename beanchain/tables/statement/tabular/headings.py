"""What banks call their columns, in many languages.

Within a list of headings, the earlier is preferred when a file has several.
"""

import re
from functools import lru_cache
from typing import Literal

from beanchain.tables.currencies import CODES
from beanchain.tables.words import folded, terms

Role = Literal[
    "date", "posted", "value_date", "amount", "debit", "credit", "direction", "fee", "balance",
    "currency", "payee", "payer", "description", "memo", "details", "type", "check", "status",
    "account",
]  # fmt: skip

# The currency that an amount was booked in, as opposed to the one that a purchase was made in.
_BILLING_CURRENCY = terms(
    "account currency, billing currency, billed currency, kontowahrung, buchungswahrung,"
    "валюта счета, валюта платежа, 入账币种, 入账货币, 记账币种, 结算币种"
)
HEADINGS: dict[Role, tuple[str, ...]] = {
    "date": terms(
        "transaction date, trans date, txn date, tran date, date of transaction, purchase date,"
        "belegdatum, kaufdatum, einkaufsdatum, umsatzdatum, umsatztag, transaktionsdatum,"
        "abschlussdatum, date operation, date d operation, date de l operation, dateop,"
        "date de transaction, fecha operacion, fecha de operacion, f operacion, f operativa,"
        "transactiedatum, data operazione, started date, date started, trade date, date, datum,"
        "fecha, data, tag, day, jour, dia, dag, date time, timestamp, created, dato,"
        "transaktionsdato, transaktionsdag, kopdatum, maksupaiva, paivamaara, data operacji,"
        "data transakcji, datum provedeni, datum transakce, tranzakcio datuma, kuupaev, datums,"
        "tranzakcio idopontja,"
        "tarih, islem tarihi, дата операции, дата, 交易日期, 交易日, 交易时间, 交易時間,"
        "交易创建时间, 消費日, 日期, 时间, 取引日, お取引日, ご利用日, 利用日, 利用年月日,"
        "ご利用年月日, 取扱日, 年月日, 日付, 日時, 거래일시, 거래일자, 거래일, 이용일, 날짜,"
        "tanggal, ngay, ημερομηνια, תאריך, תאריך עסקה, วันที่"
    ),
    "posted": terms(
        "posting date, post date, posted date, date posted, posted, booking date, book date,"
        "booked, entry date, completed date, date completed, clearing date, cleared date,"
        "processed date, date processed, process date, run date, buchungstag, buchungsdatum,"
        "buchung, gebucht am, date comptable, date de comptabilisation, fecha contable,"
        "f contable, boekdatum, boekingsdatum, data contabile, data registrazione, дата обработки,"
        "data mov, data lancamento, bokforingsdag, bokforingsdatum, bokford, bokfort,"
        "bokfort dato, bokforingsdato, bogfort, bogforingsdato, kirjauspaiva, data ksiegowania,"
        "datum zauctovani, konyveles datuma, дата проводки, 记账日期, 记账日, 入账日期, 入账日,"
        "入帳日, 帳務日期, 勘定日"
    ),
    "value_date": terms(
        "value date, effective date, settlement date, interest date, wertstellung, valuta,"
        "valutadatum, wertstellungsdatum, wert, date de valeur, date valeur, dateval, valeur,"
        "fecha valor, f valor, rentedatum, data valuta, data valor,"
        "valutadag, rentedato, arvopaiva, data waluty, erteknap, 起息日, 起算日"
    ),
    "amount": terms(
        "net, net amount, amount in account currency, в валюте счета, в валюту счета, netto,"
        "billing amount, billed amount, amount, transaction amount, betrag, umsatz,"
        "buchungsbetrag, montant, importe, monto, cantidad, bedrag, transactiebedrag, mutatie,"
        "importo, montante, valor, value, gross, brutto, wert, somme, sum, summe, amt, movement,"
        "total, belopp, belob, beløb, beløp, maara, summa, suma, kwota, kwota operacji,"
        "zauctovana castka, castka, ciastka, objem, osszeg, tutar, сумма в валюте счета,"
        "сумма платежа, сумма, 入账金额, 入账币种 金额, 记账金额, 结算金额, 清算金额, 人民币金额,"
        "入帳金額, 实付金额, 发生金额, 发生额, 交易金额, 交易金額, 金额, 入出金, 入出金額,"
        "取引金額, ご利用金額, 利用金額, 金額, 거래금액, 이용금액, 금액,"
        "iznos, znesek, jumlah, so tien, сума, ποσο, סכום חיוב, סכום, จำนวนเงิน"
    ),
    "debit": terms(
        "debit, debits, debit amount, amount debit, paid out, money out, withdrawal, withdrawals,"
        "withdrawal amount, outflow, outgoing, funds out, out, spent, charge, charges, expense,"
        "dr, soll, belastung, belastungen, lastschrift, ausgang, ausgaben, ausgabe, abgang,"
        "auszahlung, abbuchung, retrait, retraits, sortie, depense, depenses, cargo, cargos, debe,"
        "debito, debitos, retiro, retiros, gastos, af, debet, uit, uitgaven, afschrijving,"
        "addebiti, addebito, uscite, dare, saida, saidas, uttag, ut, ut fra konto, ut av konto,"
        "hævet, obciazenia, terheles, borc, расход, дебет, списание, 记账金额 支出, 支出金额,"
        "支出金額, 支出, 取出金额, 转出金额, 借方金额, 借方发生额, 借方, 提款, 提出, 出金, 出金額,"
        "出金金額, お引出し, お引出金額, 引出額, 支払い金額, お支払金額, お支払い金額, 支払金額,"
        "払出金額, 출금, 출금액, 찾으신금액,"
        "isplata, duguje, breme, v breme, χρεωση, חובה"
    ),
    "credit": terms(
        "credit, credits, credit amount, amount credit, paid in, money in, deposit, deposits,"
        "deposit amount, inflow, incoming, funds in, in, received, receipts, income, cr, haben,"
        "gutschrift, gutschriften, eingang, einnahmen, einnahme, zugang, einzahlung, depot,"
        "entree, recette, recettes, versement, abono, abonos, haber, credito, creditos, deposito,"
        "depositos, ingreso, ingresos, bij, inkomsten, bijschrijving, accrediti, accredito,"
        "entrate, avere, entrada, entradas, insattning, inn, inn pa konto, indsat, kredit,"
        "uznania, jovairas, alacak, приход, кредит, зачисление, 记账金额 收入, 收入金额, 收入金額,"
        "收入, 存入金额, 存入金額, 存入, 转入金额, 贷方金额, 贷方发生额, 贷方, 入金, 入金額,"
        "入金金額, お預入れ, お預り金額, お預かり金額, 預かり金額, 預入金額, 預入額, 受入金額,"
        "입금, 입금액, 맡기신금액,"
        "uplata, potrazuje, dobro, v dobro, πιστωση, זכות"
    ),
    "direction": terms(
        "debit credit, credit debit, debit or credit, credit or debit, credit debit indicator,"
        "debit credit indicator, dr cr, cr dr, d c, c d, dc, direction, in out, sign, soll haben,"
        "haben soll, s h, soll haben kennzeichen, kennzeichen, sens, debe haber, d h, cargo abono,"
        "signo, af bij, bij af, debet credit, credit debet, cdtdbtind, d k, k d, debet kredit,"
        "debit kredit, deebet kreedit, income expense, 收支, 收支类型, 借贷, 借贷标志, 借贷方向,"
        "借貸, 资金流向, 入払区分, 入出金区分, 受払区分, 입출금구분"
    ),
    "fee": terms("fee, fees, gebuhr, gebuhren, frais, comision, kosten, 手续费, 手数料"),
    "balance": terms(
        "running balance, running bal, balance, account balance, ledger balance, closing balance,"
        "ending balance, bal, saldo nach buchung, saldo, kontostand, guthaben, solde, eindsaldo,"
        "endsaldo, saldo na mutatie, saldo na trn, available balance, disponible,"
        "saldo po operacji, zustatek, egyenleg, likutis, atlikums, bakiye, остаток, 余额, 账户余额,"
        "餘額, 結餘, 残高, 差引残高, 現在高, 잔액,"
        "stanje, so du, залишок, υπολοιπο, יתרה, ยอดคงเหลือ"
    ),
    "currency": _BILLING_CURRENCY
    + terms(
        "currency, ccy, curr, wahrung, whg, devise, monnaie, divisa, moneda, munt, muntsoort,"
        "valuta, moeda, waluta, mena, valiuta, valuutta, devizanem, валюта, 币种, 币别, 货币, 幣別,"
        "通貨, 통화, penznem"
    ),
    "payee": terms(
        "payee, payee name, merchant, merchant name, counterparty, counter party, partner name,"
        "name, beneficiary, recipient, vendor, other party, begunstigter, zahlungsempfanger,"
        "empfanger, name zahlungsbeteiligter, zahlungsbeteiligter, partnername, handler,"
        "gegenpartei, zahlungspartner, beneficiaire, tiers, contrepartie, commercant,"
        "beneficiario, comercio, naam tegenpartij, naam omschrijving, naam, tegenpartij,"
        "tegenrekeninghouder, mottagare, mottaker, modtager, saaja, saaja maksaja, odbiorca,"
        "kontrahent, nazev protiuctu, partner neve, gavejas, получатель, 交易对方, 对方户名,"
        "对方账户名, 对方名称, 对手信息, 交易对手名称, 商户名称, 商户, 交易场所, ご利用店名,"
        "利用店名, ご利用先, 利用先, 取引先, 가맹점명"
    ),
    "payer": terms(
        "payer, payer name, sender, zahlungspflichtige r, zahlungspflichtiger, auftraggeber,"
        "emetteur, ordenante"
    ),
    "description": terms(
        "description, desc, transaction description, narrative, narration, particulars,"
        "verwendungszweck, beschreibung, zahlungszweck, avisierungstext, libelle, intitule, label,"
        "concepto, descripcion, omschrijving, descrizione, descricao, causale, historico,"
        "beskrivning, beskrivelse, forklaring, rubrik, selitys, opis, opis operacji, tytul, popis,"
        "kozlemeny, aciklama, описание, назначение платежа, 交易说明, 交易描述, 交易摘要, 摘要,"
        "商品说明, 商品名称, 商品, 订单标题, 交易名称, 說明, 摘要内容, お取引内容, お取り扱い内容,"
        "取引内容, 入出金内容, 内容, 적요, 내용,"
        "keterangan, descriere, опис, περιγραφη, תיאור, รายละเอียด"
    ),
    "memo": terms(
        "memo, payment reference, mededelingen, mededeling, mitteilung, mitteilungen,"
        "communication, motif, observaciones, informations complementaires, mas datos,"
        "viesti, meddelande, 附言, 交易附言, メモ"
    ),
    "details": terms(
        "details, transaction details, detail, buchungstext, text, texte, umsatztext,"
        "buchungsdetails, transaction, transactions, operation, nature de l operation, detalle,"
        "movimiento, transaction ref, reference,"
        "tekst, 交易详情, 詳細"
    ),
    "type": terms(
        "type, transaction type, umsatzart, umsatztyp, buchungsart, vorgang, art, typ,"
        "type operation, tipo, mutatiesoort, soort, notes, note, remarks, comment,"
        "交易类型, 交易分类, 备注, 備註, 備考, 区分, 取引区分, 구분"
    ),
    "check": terms(
        "check number, check no, check num, check, check or slip, cheque number, cheque no, cheque,"
        "chq no, chq, chk, serial number, schecknummer, scheck nr, scheck, numero de cheque,"
        "n de cheque, no de cheque"
    ),
    "status": terms(
        "status, state, transaction status, info, statut, etat, estado, pending, is pending,"
        "stato, stato operazione, situacao, stav, tila, durum, balance impact, статус, 交易状态,"
        "当前状态, 状态, 状態, ステータス"
    ),
    "account": terms(
        "account number, iban bban, iban auftragskonto, auftragskonto, rekeningnummer, rekening,"
        "accountnum, numero de compte, account name, szamlaszam"
    ),
}

# A heading with one of these is about something else, whatever other words it has.
_ASIDE = frozenset(
    terms(
        "foreign, original, orig, local, exchange, rate, fx, tax, vat, id, iban, bic, blz, code,"
        "category, address, limit, ursprunglich, ursprunglicher, ursprungsbetrag, fremdwahrung,"
        "originalbetrag, originalwahrung, kurs, glaubiger, kategorie, konto, origine, categorie,"
        "categoria, oorspr, koers, account, card, initierende, uiteindelijke, beginsaldo, opening,"
        "cardholder, member, holder, purchased, country, city, puvodni"
    )
)
_ASIDE_STARTS = ("ursprung", "original", "fremd", "einzel", "abweichend", "anzahl")
# Chinese, Japanese and Korean join words without spaces, so theirs are looked for inside a heading.
_UNSPACED = re.compile("[\u1100-\u11ff\u3040-\u9fff]")
_ASIDE_WITHIN = terms(
    "原币, 外币, 外幣, 交易地, 汇率, 卡号, 账号, 现地, 現地, 外貨, 換算, 番号, 繰越"
)
_COMPOUND = re.compile(r"(?<=...)(?:betrag|bedrag|datum|saldo|wahrung)$")
UNITS = frozenset((*(code.lower() for code in CODES), *terms("euro, euros, 元, 円, 원")))
_EXACT: dict[str, dict[Role, int]] = {}
for _role, _names in HEADINGS.items():
    for _rank, _name in enumerate(_names):
        _EXACT.setdefault(_name.replace(" ", ""), {}).setdefault(_role, _rank)
PARTLY = 100  # added to the rank of a name that is only a part of the heading


@lru_cache(maxsize=4096)
def roles_of(heading: str) -> dict[Role, int]:
    """The roles that a heading can name, each with its rank: lower is surer."""
    words = _words(heading)
    if words[1:] and words[-1] in ("in", "en") and "".join(words) not in _EXACT:
        del words[-1]  # "Betrag in EUR"
    if exact := _EXACT.get(_key(words)):
        return exact
    if not words:
        return {"amount": PARTLY} if folded(heading) in UNITS else {}
    if is_aside(heading) or len(words) > 7 or words[0].startswith(_ASIDE_STARTS):
        return {}
    words = [part for word in words for part in _COMPOUND.sub(r" \g<0>", word).split()]
    found = _named_within(f" {' '.join(words)} ")
    if "debit" in found and "credit" in found:
        return {"direction": PARTLY, "amount": PARTLY}
    if found.keys() & {"debit", "credit", "balance", "fee"}:
        found.pop("amount", None)
    return found


def is_aside(heading: str) -> bool:
    words = folded(heading[:200])
    return not _ASIDE.isdisjoint(words.split()) or any(part in words for part in _ASIDE_WITHIN)


def names_the_billing_currency(heading: str) -> bool:
    return folded(heading) in _BILLING_CURRENCY


def known_headings(text: str) -> int:
    """How many cells at the start of a text are headings, which shows if it is decoded rightly."""
    cells = {cell for cell in re.split(r'[,;|"\t\r\n]', text) if not cell.isascii()}
    return sum(_key(_words(cell)) in _EXACT for cell in cells if "\ufffd" not in cell)


def _words(heading: str) -> list[str]:
    return [word for word in folded(heading[:200]).split() if word not in UNITS]


def _key(words: list[str]) -> str:
    return "".join(words).rstrip("0123456789")


def _is_within(name: str, words: str) -> bool:
    if _UNSPACED.match(name):
        return len(name) > 1 and name in words
    return len(name) > 3 and f" {name} " in words


def _named_within(words: str) -> dict[Role, int]:
    found: dict[Role, int] = {}
    for role, names in HEADINGS.items():
        ranks = (rank for rank, name in enumerate(names) if _is_within(name, words))
        if role not in ("account", "status") and (rank := next(ranks, None)) is not None:
            found[role] = PARTLY + rank
    return found
