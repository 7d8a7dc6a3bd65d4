"""Which payees and narrations of a ledger are one merchant."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beanchain.books.merchants import Sighting, find_merchants


def seen(
    payee: str | None, narration: str = "", accounts: str = "Expenses:Shop", link: str = ""
) -> Sighting:
    return Sighting(payee, narration, 1, frozenset(accounts.split()), frozenset(link.split()))


def names(*sightings: Sighting | str, stated: dict[str, str] | None = None) -> list[str | None]:
    """Each one's merchant. A text is a payee, and all such are in one account."""
    ledger = [seen(each) if isinstance(each, str) else each for each in sightings]
    found = find_merchants(ledger, stated or {})
    return [found.get((each.payee, each.narration)) for each in ledger]


# The first of each is the display name.
ONE_MERCHANT = [
    "Quillo | QUILLO #0412 | QUILLO MKT 0412 OAKBURY | quillo | Quillo.com | Quillo Ltd",
    "Quillo | QUILLO EXPRESS | Quillo Wholesale | QUILLO UK | QUILLO Rentals",
    "Quillo | QUILLO*WIRELESS | QUILLOCOM 800-555-0100",
    "Quillo | QUILLO-STORES-3012 | QUILLO S/MKTS | QUILLO 3012 | QUILLO ELMSBY",
    "Quillo | QUILLO *RIDE SUN 4PM | QUILLO * HMQRSTVWXZ | QUILLO * HMBCDFGHJK",
    "Zenda Air Lines | ZENDA AIR 0062345678901",
    "Elm National Bank | ELM NATL BANK",
    "Quillo | ZAPPAY *QUILLO",
    "Bolinar | BLNR Mktp US*ZTB | BOLINAR.COM*2K4 BLNR.COM/BILL",
    "Quillo Hardware | QUILLO HDWE 0091 | QUILLO HARDW | QUILLOHARDWARE",
    "Quillo Home Loans | QUILLO HOME LN ACH PMT",
    "Wren Lane Estates | WREN LANE EST SO",
    "Brindle Foods | BRINDLEFDS #10",
    "Marrowgate Silkscreening | MARROWGATE SILKSCR | PAYPAL *MARROWGATES",
    "Fern & Flint | Fern and Flint | SQ *FERN & FLINT COFFEE",
    "Odell's | Odells | ODELLS 22145 | Odell",
    "Bäckerei Münz | Backerei Munz | BAECKEREI MUENZ GMBH",
    "Ines Varga | SO I VARGA | VARGA I | VARGA INES | Varga, Ines | MRS INES VARGA | I. Varga",
    "Ines M Varga | Zelle payment from INES VARGA 1234567",
    "Tenon 10 | Tenon10",
    "蓝鲸面包 | 蓝鲸面包(西湖店) | 财付通-蓝鲸面包 | 蓝鲸面包滨江路店 | 蓝鲸面包有限公司",
    "Quillo | Quillo 🍕",
]
DIFFERENT_MERCHANTS = [
    "Oakbury | Oakbury County | Oakbury Food Pantry | Oakbury Family Medicine",
    "OAKBURY COUNTY | OAKBURY FOOD PANTRY | OAKBURY DENTAL | Oakbury",
    "Zenda Air Lines | Zenda Dental | ZENDA INSURANCE CA",
    "Quillo | Quillo Eats | Quillo Web Services",
    "Quillo | QUILLO *EATS | POS QUILLO WEB SERVICES WA",
    "Ines Varga | Tomas Varga | Ines Moreno | Ines | Varga",
    "INES VARGA | INES MORENO | TOMAS VARGA | TOMAS MORENO | Ines | Tomas",
    "Ines Varga | Ivo Varga | SO I VARGA",
    "Ines A Varga | Ines B Varga | Ines Varga",
    "INES BERG | Ines Bergman | JAN VARGA | Jana Varga | Ines Berg Jr",
    "Mr Varga | Mrs Varga | MR I MORENO | MRS I MORENO",
    "Oakbury | Oakbury 24/7 Gym | Oakbury 24/7 Vet | OAKBURY DENTAL1234 | OAKBURY BAKERY1234",
    "Martin Oliver | Oliver Martin",
    "INES VARGA MD | INES MORENO MD",
    "SQ *WREN BAKERY | SQ *FLINT BAKERY | PAYPAL *12345678 | PAYPAL *87654321",
    "Zappay | ZAPPAY *WRENS | ZAPPAY *FLINTS | ZAP PAY NOW*ONE | ZAP PAY NOW*TWO",
    "Gallery 54 | Gallery 21 | GALLERY 33 | Gallery",
    "FLAT 101 | FLAT 102 | Customer 0041 | Customer 0042 | Expo2024 | Expo2025",
    "1234567 Yukon Inc | 7654321 Yukon Inc | 12 Elm St LLC | 14 Elm St LLC",
    "CHECK 2291 | CHECK 2292 | Check #17 | Check #18 | Invoice #1 Wren | Invoice #2 Flint",
    "Loan 00123 | Loan 00456 | RADIO FRANCE | RADIO CANADA",
    "SQ * # WREN | Wren Lane",
    "The Paint Company | Paint Ltd",
    "CITY OF OAKBURY CA | CITY OF ELMSBY CA",
    "BLUE HERON CA | BLUE MOON CA",
    "Transfer to Savings | Transfer from Savings",
    "蓝鲸 | 蓝鲸书店 | 蓝鲸酒店 | 蓝** | 蓝**店 | 王五(房东) | 王五(同事)",
    "ハト | バト | 🍕 | 🍵",
]


@pytest.mark.parametrize("spellings", ONE_MERCHANT)
def test_spellings_of_one_party_are_one_merchant(spellings: str) -> None:
    payees = spellings.split(" | ")
    assert names(*payees) == [payees[0]] * len(payees)


@pytest.mark.parametrize("spellings", DIFFERENT_MERCHANTS)
def test_different_parties_stay_apart_even_in_one_account(spellings: str) -> None:
    found = names(*spellings.split(" | "))
    assert len(set(found)) == len(found), found


@pytest.mark.parametrize(
    "payee", ["Wren and Co", "Quillo GmbH", "QLO", "蓝鲸有限公司", "CHECK 2291"]
)
def test_one_clean_spelling_is_kept(payee: str) -> None:
    assert names(payee) == [payee]


def test_bank_text_alone_is_cleaned() -> None:
    assert names("POS DEBIT QUILLO #12 OAKBURY IL", "QUILLO #14") == ["QUILLO", "QUILLO"]


def test_an_added_trade_needs_a_shared_account() -> None:
    assert len(set(names("Zenda", seen("ZENDA DENTAL", accounts="Expenses:Teeth")))) == 2


def test_a_catch_all_account_is_no_evidence() -> None:
    ledger = [seen(payee, accounts="Expenses:Uncategorized") for payee in ("Zenda", "ZENDA DENTAL")]
    assert len(set(names(*ledger))) == 2


def test_towns_are_learned_from_other_lines() -> None:
    towns = ["WREN 1234 OAKBURY", "FLINT 5678 OAKBURY", "WREN 1235 ELMSBY", "FLINT 5679 ELMSBY"]
    assert len(set(names("QUILLO OAKBURY", "QUILLO ELMSBY"))) == 2
    assert len(set(names("QUILLO OAKBURY", "QUILLO ELMSBY", *towns)[:2])) == 1


def test_a_surname_is_not_taken_for_the_town_of_that_name() -> None:
    towns = ["WREN 1234 OAKBURY", "FLINT 5678 OAKBURY", "WREN 1235 ELMSBY", "FLINT 5679 ELMSBY"]
    assert len(set(names("FPO INES OAKBURY", "FPO INES ELMSBY", "Ines", *towns)[:3])) == 3


def test_an_unknown_opening_before_a_date_is_learned() -> None:
    lines = [seen("KOEB 12.03 QUILLO"), seen("KOEB 14.03 WREN", accounts="Expenses:Bread")]
    assert names(*lines) == ["QUILLO", "WREN"]


def test_an_unknown_opening_before_known_names_is_learned() -> None:
    shops = ["Quillo", "Wren", "Flint"]
    assert names(*shops, *(f"KOEB {shop.upper()}" for shop in shops)) == shops * 2


def test_a_payment_joins_the_customer_whose_invoice_it_settles() -> None:
    invoice = seen("Wren Valley Growers", "", "Assets:Receivable Income:Sales", "inv-1")
    assert names(invoice, seen("BGC WVG LTD", "", "Assets:Receivable", "inv-1"))[1] == invoice.payee
    assert names(invoice, seen("BGC WVG LTD", "", "Assets:Receivable"))[1] == "WVG"


@pytest.mark.parametrize("payer", ["TOMAS VARGA", "Flint Insurance"])
def test_someone_else_who_pays_an_invoice_stays_apart(payer: str) -> None:
    invoice = seen("Ines Varga", "", "Assets:Receivable Income:Fees", "inv-1")
    assert names(invoice, seen(payer, "", "Assets:Receivable", "inv-1"))[1] == payer


def test_a_shared_link_alone_merges_nothing() -> None:
    trip = [seen(name, "", "Assets:Receivable", "trip") for name in ("Oakbury Inn", "OAKBURY CABS")]
    assert len(set(names(*trip))) == 2


@pytest.mark.parametrize(
    ("narration", "merchant"),
    [
        ("Quillo", "Quillo"),
        ("QUILLO #0412", "Quillo"),
        ("Quillo - milk", "Quillo"),
        ("Quillo Market", "Quillo"),
        ("lunch at Quillo", "Quillo"),
        ("SQ *WREN BAKERY 4471", "WREN BAKERY"),
        ("groceries", None),
        ("GROCERIES", None),
        ("dinner with Ines", None),
        ("DINNER WITH INES", None),
        ("xfer to savings", None),
        ("Bandsaw blade", None),
        ("VAT return", None),
        ("CHECK 2291", None),
    ],
)
def test_a_narration_without_a_payee(narration: str, merchant: str | None) -> None:
    assert names("Quillo", "Ines", seen(None, narration))[2] == merchant


def test_narrations_stand_for_payees_in_a_ledger_without_them() -> None:
    shop = ["Quillo - weekly shop", "Quillo | milk", "QUILLO STORES 3012", "Quillo hose fittings"]
    others = ["Quillo Eats pizza", "Brunch at Wren Lane", "groceries", "Transfer to savings"]
    found = names(*(seen(None, narration) for narration in shop + others))
    assert found == ["Quillo"] * 4 + ["Quillo Eats", "Wren Lane", None, None]


def test_a_wallet_gives_way_to_the_shop_in_the_narration() -> None:
    lines = [seen("PayPal", "Quillo"), seen("POS DEBIT", "WREN #12"), seen("PayPal", "a present")]
    assert names("Quillo", *lines) == ["Quillo", "Quillo", "WREN", "PayPal"]


def test_stated_names_merge() -> None:
    found = names(
        "Quillo",
        "ZXQ #1",
        "ZXQ #2",
        seen(None, "milk"),
        stated={"ZXQ #1": "Quillo", "milk": "Quillo"},
    )
    assert found == ["Quillo"] * 4


@pytest.mark.parametrize(
    ("payee", "given_name"),
    [("QUILLO #1", "Quillo North"), ("Quillo Inc", "Quillo Inc"), ("Quillo Market", "Wren")],
)
def test_stated_names_keep_apart(payee: str, given_name: str) -> None:
    found = names(payee, "Quillo", "QUILLO #2", stated={payee: given_name})
    assert found == [given_name, "Quillo", "Quillo"]


PIECES = (
    "Quillo QUILLO Wren I VARGA Ines POS SQ * #12 0412 54 & - , ( ) LTD The CA EXPRESS a.com 店 at"
)
TEXTS = st.lists(st.sampled_from(PIECES.split()), max_size=5).map(" ".join) | st.text(max_size=8)
LEDGERS = st.lists(
    st.builds(
        seen, TEXTS, TEXTS, st.sampled_from(["", "A", "B", "A B"]), st.sampled_from(["", "x"])
    ),
    unique_by=lambda each: each[:2],
)


@settings(deadline=None)
@given(LEDGERS, st.dictionaries(TEXTS, TEXTS.filter(str.strip), max_size=2))
def test_every_payee_gets_a_distinct_name_in_any_order(
    ledger: list[Sighting], stated: dict[str, str]
) -> None:
    found = find_merchants(ledger, stated)
    assert found == find_merchants(reversed(ledger), stated)
    assert all(found[each[:2]] for each in ledger if each.payee)
    assert len({name.casefold() for name in found.values()}) == len(set(found.values()))
