"""What is not certain is stated, and what is in doubt is declined."""

import random
from decimal import Decimal

import pytest

from beanchain.evaluate.variants.meaning import with_a_word
from beanchain.planners import choice
from tests.sampling import sampled, sizes


def amounts(trail):
    assert trail.status == "answered", trail.reason
    return [row[-2:] for row in trail.answer.rows]


def eur(number):
    return [(Decimal(number), "EUR")]


@pytest.mark.parametrize(
    ("question", "figure", "stated"),
    [
        ("supermarket in February", 50, "supermarket = Expenses:Food:Groceries"),
        ("grocereis in February", 50, '"grocereis" read as "groceries"'),
        ("returants in February", 90, 'read as "restaurants"'),  # and not as "returns"
        ("what did the dinghy cost", 300, "Expenses:Leisure:Sailing"),
        ("spent at corner larder", 50, "Corner Larder (2 spellings)"),
        ("groceries", 50, "after today are left out"),
        ("My aunt is visiting. What did groceries cost in Q1?", 50, "My aunt is visiting"),
        ("all insurance", 280, "Expenses:Car:Insurance, Expenses:Home:Insurance"),
    ],
)
def test_a_reading_that_is_not_literal_is_stated(ask, question, figure, stated):
    trail = ask(question)
    assert amounts(trail) == eur(figure)
    assert any(stated in line for line in trail.assumptions), trail.assumptions


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("how much did we spend on the horse", "horse"),  # and not on the house
        ("insurance in March", "Expenses:Car:Insurance, Expenses:Home:Insurance"),
        ("organic groceries", "organic"),
        ("groceries in Q1, but just the organic ones", "organic"),
        ("I don't count the cheap stuff. What did groceries cost?", "cheap"),
        ("We moved house in 2019. What did groceries cost?", ""),
        ("The yacht is ruining us. What did it cost this year?", "yacht"),
        ("work expenses", "work"),
        ("how much did we spend on tickets", "tickets"),
        ("council tax", "council tax"),  # and not the income tax
        ("trains", "trains"),  # and not training
        ("tea", "tea"),  # and not steam
        ("groceries last summer", "no fixed days"),
        ("groceries next month", "future"),
        ("should we spend less on groceries", "advice"),
        ("expenses tagged #holiday", "#holiday"),
        ("expenses over 1.250", "thousands"),
        ("giro in February", "balance"),
        ("what did that one cost?", "that one"),
        ("show everything flagged with", "flagged with"),
        ("", "no question"),
        ("delete the last grocery transaction", "change the ledger"),
        ("add a 14 EUR lunch on the card", "change the ledger"),
        ("do we still pay for sailing?", "still"),
        ("did we spend about 50 on groceries?", "about"),
        ("food and " * 40, "too long"),
    ],
)
def test_doubt_declines(ask, question, said):
    trail = ask(question)
    assert trail.status == "declined"
    assert trail.answer is None
    assert said in trail.reason


def test_a_person_at_a_terminal_settles_a_tie(ask):
    offered = []
    trail = ask("insurance in March", lambda words, options: offered.extend(options) or 1)
    assert offered == ["Expenses:Car:Insurance", "Expenses:Home:Insurance"]
    assert amounts(trail) == eur(80)


def test_an_alias_can_be_a_setting(ask, small):
    workspace = small(aliases={"treats": "Expenses:Food:Restaurants", "big day": "#birthday"})
    assert amounts(ask("treats in February", on=workspace)) == eur(90)
    assert amounts(ask("what did the big day cost", on=workspace)) == eur(90)


def test_a_known_account_with_nothing_in_the_period_is_zero(ask):
    assert amounts(ask("groceries in June")) == eur(0)


def test_currencies_stay_apart_unless_they_are_ranked(ask):
    assert amounts(ask("restaurants")) == [(100, "CHF"), (90, "EUR")]
    ranked = ask("which restaurant cost the most")
    assert ranked.answer.rows == (("Bergstube", Decimal("110.00"), "EUR"),)
    assert "amounts are compared in EUR" in ranked.assumptions


def test_leaving_out_a_payee_keeps_transactions_that_have_none(ask):
    assert amounts(ask("leisure, not at Harbour Club")) == eur(25)


@pytest.mark.parametrize("count", sizes(100, 600))
def test_any_run_of_words_is_answered_or_declined(ask, count):
    words = """how much many which when did we spend earn owe on at in from to by per each not
        except and or vs than more over under top 3 50 €20 2025 March Q1 last month year since
        average share of total list balance worth biggest first groceries food restaurants giro
        card salary #birthday Osteria trip payee category account pending, ? . ( ) " is was any
        every it that invoices unpaid transfer refunds change""".split()
    rng = random.Random(2)
    statuses = [ask(" ".join(rng.choices(words, k=rng.randint(1, 8)))).status for _ in range(count)]
    assert set(statuses) == {"answered", "declined"}


ANSWERED = [
    "how much did we spend on groceries in February",
    "what did we spend at Corner Larder last quarter",
    "list restaurant transactions in March",
    "which payee did we pay the most in February",
    "how many times did we go to Corner Larder",
    "average monthly spending on food this year",
    "what is the balance of the giro",
    "spending by category in March",
    "did we buy groceries at Corner Larder in February",
    "did we spend more on food in March than in February",
    "is there any spending on sailing",
]


@pytest.mark.parametrize("question", sampled(ANSWERED, every=6))
def test_one_more_word_that_matters_changes_the_query_or_declines(ask, question):
    plain, chance = ask(question), random.Random(question)
    yes_or_no = plain.answer.verdict is not None
    varied = {with_a_word(question, yes_or_no, chance) for _ in range(40)}
    assert len(varied) > 20
    assert [text for text in sorted(varied) if ask(text).query == plain.query] == []


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("insurance in March", "Net expenses in Expenses:Car:Insurance, March"),
        ("organic groceries in February", "Net expenses in Expenses:Food:Groceries, February"),
        ("is grocery spending up?", "Net expenses in Expenses:Food:Groceries, this year"),
        ("what can I ask?", "Net expenses by category, 2025"),
    ],
)
def test_a_refusal_offers_what_can_be_asked(small, question, first):
    workspace = small()
    trail = choice.ask(workspace, question)
    assert trail.status == "declined"
    assert trail.suggestions[0].startswith(first)
    assert len(trail.suggestions) <= 3
    assert all(choice.ask(workspace, text).reading == text for text in trail.suggestions)


def test_a_name_is_offered_only_for_a_likely_slip(small):
    unknown = choice.ask(small(), "what is our runway")
    assert (unknown.suggestions, "Did you mean" in unknown.hint) == ((), False)
    assert 'Did you mean "sailing"?' in choice.ask(small(), "what did we spend on soiling").hint


def test_help_shows_questions_with_the_ledgers_own_names(ask):
    assert "how much did I spend on groceries in 2025?" in ask("help").reason
