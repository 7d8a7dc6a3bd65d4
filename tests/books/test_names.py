"""Words find the accounts and merchants that they mean, in books as people keep them."""

import pytest

from beanchain.planners import choice

SHORTENED = """
2025-02-01 | Larder | groceries | Expenses:Food:Grocs | 10 | Assets:Chkg
2025-02-02 | Larder | | Expenses:Food:Grocs | 20 | Assets:Chkg
2025-02-03 | Osteria | | Expenses:Food:Rest | 40 | Assets:Chkg
2025-02-04 | Grid | | Expenses:Utils:Elec | 80 | Assets:Chkg
2025-02-05 | Volts | | Expenses:Shopping:Elec | 160 | Assets:Chkg
2025-02-06 | Lender | | Expenses:Home:MtgInt | 320 | Assets:Chkg
2025-02-07 | Yard | | Expenses:Woodwkg | 640 | Assets:Chkg
2025-02-08 | Gallery | | Expenses:Art | 1 | Assets:Chkg
2025-02-09 | Ines | | Assets:Chkg | 2000 | Income:MemberDues
2025-02-10 | State | | Expenses:Taxes:SocialSecurity | 3 | Assets:Chkg
"""


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("groceries in February", "30 EUR"),
        ("eating out", "40 EUR"),
        ("electricity", "80 EUR"),
        ("utilities", "80 EUR"),
        ("electronics", "160 EUR"),
        ("mortgage interest", "320 EUR"),
        ("woodworking", "640 EUR"),
        ("checking balance", "726 EUR"),
        ("how much did we get in dues", "2,000 EUR"),
    ],
)
def test_shortened_and_joined_names_are_found(books, entries, said, question, answer):
    assert said(books(entries(SHORTENED)), question) == answer


@pytest.mark.parametrize(
    "question", ["spending on artichokes", "my investment return", "securities"]
)
def test_a_likeness_is_no_link(books, entries, said, question):
    assert said(books(entries(SHORTENED)), question).startswith("declined")


def test_a_few_narrations_do_not_answer_for_a_category(books, entries):
    workspace = books(entries(SHORTENED.replace("Food:Grocs", "Living")))
    trail = choice.ask(workspace, "groceries in February")
    assert trail.status == "declined"
    offered = [choice.ask(workspace, text).answer.text for text in trail.suggestions]
    assert sorted(offered) == ["10 EUR", "30 EUR"]


def shop(*payees, account="Expenses:Things"):
    lines = (
        f"2025-02-01 | {p} | | {account} | {2**i} | Assets:Bank\n" for i, p in enumerate(payees)
    )
    return "".join(lines)


def test_no_number_of_spellings_changes_an_answer(books, entries, said):
    lines = (
        f"2025-02-01 | QUILL MKTP*{n:05X}K7 | | Expenses:Things | 1 | Assets:Bank\n"
        for n in range(600)
    )
    workspace = books(entries("".join(lines) + shop("Quill")))
    trail = choice.ask(workspace, "how much did we spend at Quill")
    assert trail.answer.text == "601 EUR"
    assert "Quill = Quill (601 spellings)" in trail.assumptions
    assert said(workspace, "expenses by payee") == "Quill, 601 EUR"


def test_businesses_that_share_a_word_are_offered_apart_and_together(books, entries, said):
    workspace = books(entries(shop("Wexcombe Garage", "Wexcombe Library")))
    offered = choice.ask(workspace, "how much did we spend at Wexcombe").suggestions
    assert [said(workspace, text) for text in offered] == ["3 EUR", "1 EUR", "2 EUR"]
    assert said(workspace, "spent at Wexcombe Library") == "2 EUR"


@pytest.mark.parametrize(
    ("payees", "name"),
    [
        (("BRONDELS WEXCOMBE IL", "BRNDL-OAKHAM 2333"), "Brondels"),
        (("QUILL TOOLS INC", "Offer: Quill"), "Quill"),
        (("青竹茶", "城西青竹茶商业管理有限公司"), "青竹茶"),
    ],
)
def test_a_doubtful_spelling_is_offered_and_never_dropped_in_silence(
    books, entries, said, payees, name
):
    workspace = books(entries(shop(*payees)))
    trail = choice.ask(workspace, f"how much did we spend at {name}")
    answers = (
        [trail.answer.text] if trail.answer else [said(workspace, s) for s in trail.suggestions]
    )
    assert "3 EUR" in answers


def test_a_mention_under_another_payee_is_said(books, entries):
    paid_back = "2025-02-02 | Ines | parts from Quill | Expenses:Things | 9 | Assets:Bank"
    trail = choice.ask(books(entries(shop("Quill") + paid_back)), "spent at Quill")
    assert trail.answer.text == "1 EUR"
    assert any("not 1 more" in line for line in trail.assumptions)


def test_a_payee_that_only_labels_an_account_gives_way_to_it(books, entries, said):
    workspace = books(entries(shop("Tolvas", "Tolvas", "Other", account="Expenses:Tolvas")))
    assert said(workspace, "total tolvas") == "7 EUR"


def test_containing_looks_in_payees_and_narrations(books, entries, said):
    noted = "2025-02-02 | Ines | solder wire | Expenses:Things | 8 | Assets:Bank"
    workspace = books(entries(shop("Soldermate", "Quill") + noted))
    assert said(workspace, "total expenses containing solder") == "9 EUR"


def test_without_payees_narrations_name_the_merchants(books, entries, said):
    lines = "".join(
        f"2025-02-01 | | {text} | Expenses:Things | {2**i} | Assets:Bank\n"
        for i, text in enumerate(["Quillmart - milk", "QUILLMART STORES 3012", "🚲 repair"])
    )
    workspace = books(entries(lines))
    assert said(workspace, "spent at Quillmart") == "3 EUR"
    assert said(workspace, "how much did I spend on 🚲") == "4 EUR"
    assert said(workspace, "how much did I spend on 🚀").startswith("declined")


def test_metadata_says_which_merchant_a_spelling_is(books, entries, said):
    stated = '2025-02-02 * "QM 4471" ""\n  merchant-as: "Quill"\n'
    stated += "  Expenses:Things  8 EUR\n  Assets:Bank\n"
    assert said(books(entries(shop("Quill")) + stated), "spent at Quill") == "9 EUR"
