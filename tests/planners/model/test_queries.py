"""A model's whole query runs only if it fits the question."""

import re
from dataclasses import replace
from decimal import Decimal

import msgspec
import pytest

from beanchain.language.senses import Cue, Sense
from beanchain.planners.model import ModelPlanner, schemas
from beanchain.planners.model.queries.examples import QUERY_EXAMPLES
from beanchain.planners.model.queries.phrases import _senses
from beanchain.planners.model.queries.planner import Asking
from beanchain.query.measures import Measure

MOORING = "net expenses in Expenses:Mooring"
SAILS = "net expenses in Expenses:Sails"
DECLINE = {"move": "decline", "say": "No."}


def query(text, cites=None, **more):
    listed = [{"words": words, "part": part} for words, part in (cites or {}).items()]
    return {"query": text, "cites": listed, **more}


@pytest.fixture
def ask(boat, scripted):
    """Returns the trail and the requests."""

    def run(question, *replies, readings=(), **settings):
        workspace = replace(boat, settings=msgspec.structs.replace(boat.settings, **settings))
        model = scripted(*replies)
        trail = workspace.run(question, ModelPlanner(question, workspace, model, readings))
        assert model.replies == [], trail.reason
        return trail, model.requests

    return run


@pytest.fixture
def checks_alone(monkeypatch):
    """As if the built-in planner could read no question."""
    monkeypatch.setattr(Asking, "_read_alike", lambda *_: None)


def test_one_call_answers_with_the_canonical_text(ask):
    trail, _ = ask("What did mooring cost in 2021?", query(f"{MOORING}, 2021"))
    assert trail.answer.rows == ((Decimal("863.91"), "NOK"),)
    assert (trail.reading, trail.usage.calls) == ("Net expenses in Expenses:Mooring, 2021", 1)
    assert (trail.query["period"], trail.warnings) == ("2021", ())


@pytest.mark.parametrize("question", QUERY_EXAMPLES)
def test_the_prompts_examples_pass(ask, question):
    reply = QUERY_EXAMPLES[question]
    trail, _ = ask(question, schemas.spelled_out(reply))
    assert trail.status == ("answered" if reply.query else "declined")


def test_parts_may_stand_in_any_order(ask):
    trail, _ = ask("mooring by year", query("Net expenses, by year, in Expenses:Mooring"))
    assert trail.reading == "Net expenses in Expenses:Mooring, by year, to date"


@pytest.mark.parametrize(
    ("question", "right", "wrong", "told"),
    [
        ("What did mooring cost in 2021?", f"{MOORING}, 2021", f"{SAILS}, 2021", '"mooring"'),
        ("What did mooring cost in 2021?", f"{MOORING}, 2021", f"{MOORING}, 2020", '"2021"'),
        ("What did mooring cost in 2021?", f"{MOORING}, 2021", f"{MOORING}, to date", '"2021"'),
        ("What did mooring cost?", MOORING, f"{MOORING}, 2021", "asks for: 2021"),
        ("What did mooring cost?", MOORING, f"{MOORING}, by year", "asks for: by year"),
        ("What did mooring cost?", MOORING, "net expenses in Expenses:Berth", "no account"),
        ("What did we spend?", "net expenses", MOORING, "asks for: in Expenses:Mooring"),
        ("What did we earn?", "income", "net expenses", '"earn"'),
        ("What is our net income?", "net income", "income", '"net income"'),
        (
            "What percent of our spending was sails?",
            f"{SAILS}, to date; as a percentage of net expenses, to date",
            SAILS,
            '"percent"',
        ),
        ("Which sails did we buy?", f"{SAILS}, by account", SAILS, "asks which"),
        ("What went into the bank?", "debits in Assets:Bank", "debits", "no account"),
        ("Show mooring by month", f"{MOORING}, by month", MOORING, "month"),
        ("List mooring payments", f"{MOORING}, by transaction", MOORING, '"List"'),
        ("Spending except sails", "net expenses not in Expenses:Sails", "net expenses", "except"),
        ("Spending except sails", "net expenses not in Expenses:Sails", SAILS, "except sails"),
        (
            "Mooring except at Marina Quolby",
            f'{MOORING}, not for payee "Marina Quolby"',
            'net expenses not in Expenses:Mooring, for payee "Marina Quolby"',
            "Mooring",
        ),
        (
            "Top 2 payees by spending",
            "net expenses by payee, to date, the 2 highest",
            "net expenses by payee, to date, the 3 highest",
            '"2"',
        ),
        (
            "Spending on purchases over 800",
            "net expenses of amounts over 800",
            "net expenses of amounts under 800",
            "test under",
        ),
        (
            "Average monthly mooring in 2021",
            f"{MOORING}, 2021, averaged per month",
            f"{MOORING}, by month, 2021",
            "Average",
        ),
        (
            "How did mooring change from 2020 to 2021?",
            f"{MOORING}, 2020; and {MOORING}, 2021; the second minus the first",
            f"{MOORING}, 2020; and {MOORING}, 2021; the first minus the second",
            "later figure minus",
        ),
        (
            "Mooring in 2020 versus 2021",
            f"{MOORING}, 2020; and {MOORING}, 2021; side by side",
            f"{MOORING}, 2020; and net expenses, 2021; side by side",
            "lacks a filter",
        ),
        (
            "Did we spend over 900 on sails?",
            f"{SAILS}, to date; yes if every row is over 900",
            f"{SAILS}, of amounts over 900",
            "a yes or a no",
        ),
    ],
)
def test_a_small_models_mistake_is_sent_back(ask, checks_alone, question, right, wrong, told):
    cites = {question: wrong}  # citing everything for a part proves nothing
    trail, requests = ask(question, query(wrong, cites), query(right))
    assert (trail.status, len(trail.rejections)) == ("answered", 1)
    assert told in requests[1].user


def test_after_two_send_backs_it_is_declined_and_the_conversation_only_grows(ask):
    replies = [query(f"{MOORING}, {year}") for year in (2018, 2019, 2020)]
    trail, requests = ask("What did mooring cost in 2021?", *replies)
    assert (trail.status, trail.answer, trail.steps) == ("declined", None, ())
    assert requests[2].earlier[:1] == requests[1].earlier
    assert requests[1].earlier[0][0] == requests[0].user


def test_a_rejected_query_cannot_come_back_as_steps(ask):
    trail, _ = ask("What did mooring cost?", query(SAILS), {"move": "steps"})
    assert trail.status == "declined"


def test_an_unknown_verb_may_be_cited_and_the_answer_says_so(ask):
    question = "What did we frivol on mooring?"
    trail, requests = ask(question, query(MOORING), query(MOORING, {"frivol": "net expenses"}))
    assert 'No part stands for "frivol"' in requests[1].user
    assert trail.warnings == ('The model read "frivol" as: net expenses.',)


@pytest.mark.parametrize(
    ("question", "text", "cites", "warning"),
    [
        ("Mooring, a line for every twelvemonth", f"{MOORING}, by year",
         {"a line for every twelvemonth": "by year"}, "as: by year"),
        ("We sail next week. What did mooring cost in 2021?", f"{MOORING}, 2021",
         {"We sail next week": "small talk"}, "small talk"),
        ("What did we spend on berthage?", MOORING,
         {"on berthage": "in Expenses:Mooring"}, '"on berthage" as: in Expenses:Mooring'),
        ("Mooring only, not sails", MOORING,
         {"Mooring only": MOORING, "not sails": "small talk"}, "not sails"),
        ("The sails are dear, and I want my facts straight. What did they cost?", SAILS,
         {"The sails": "in Expenses:Sails", "are dear, and I want my facts straight": "small talk"},
         "small talk"),
        ("What did mooring cost through 2021?", f"{MOORING}, 2021", {"through 2021": "2021"},
         "through 2021"),
        ("What did mooring cost in twoonies?", f"{MOORING}, to date, in EUR",
         {"in twoonies": "in EUR"}, "twoonies"),
        ("Pim is asking what mooring cost", MOORING, {"Pim is asking": "small talk"}, "small talk"),
    ],
)  # fmt: skip
def test_a_tight_citation_is_heard_and_repeated(ask, checks_alone, question, text, cites, warning):
    assert warning in ask(question, query(text, cites))[0].warnings[0]
    assert ask(question, query(text), query(text))[0].status == "declined"


@pytest.mark.parametrize(
    ("question", "cites"),
    [
        ("What did we spend on sails?", {"on sails": "in Expenses:Mooring"}),
        ("What did we spend at Zanzibob?", {"at Zanzibob": "in Expenses:Mooring"}),
        ("Mooring at Marina Quolby", {"Mooring at": MOORING, "Marina Quolby": MOORING}),
        ("Mooring and sails, please", {"Mooring and sails": MOORING}),
        ("Mooring by month", {"Mooring": MOORING, "by month": "net expenses"}),
        ("Mooring, how much each", {"Mooring": MOORING, "how much each": "net expenses"}),
        ("Mooring over 800", {"Mooring": MOORING, "over 800": "net expenses"}),
        ("Mooring in 2021", {"Mooring": MOORING, "in 2021": "to date"}),
        ("Mooring so far this year", {"Mooring": MOORING, "so far this year": "to date"}),
        ("I am busy. Which mooring was dear?", {"I am busy": "small talk", "was dear": MOORING}),
        ("Everything else but mooring", {"Everything else": "net expenses", "but": MOORING}),
        ("Mooring, not at Marina Quolby", {"not at Marina Quolby": "small talk"}),
        ("Luxury mooring", {"Luxury": "net expenses"}),
        ("What did we spend on mooring abroadish?", {"abroadish": "net expenses"}),
        ("What did we frivol on mooring?", {"What did we frivol on mooring?": MOORING}),
        ("What did we frivol on mooring?", {"frivol": MOORING, "not said": "to date"}),
        ("Mooring, adjusted for inflation", {"adjusted for inflation": "small talk"}),
        ("What did mooring cost by month?", {"What did mooring cost by month?": "small talk"}),
        ("We liked 2021 bigly. What did mooring cost?", {"We liked 2021 bigly": "small talk"}),
    ],
)
def test_no_other_word_can_be_cited_away(ask, question, cites):
    trail, _ = ask(question, query(MOORING, cites), query(MOORING, cites))
    assert (trail.status, trail.answer) == ("declined", None)


def confirmed(text, cites):
    return query(text, cites), query(text, cites, move="confirm")


@pytest.mark.parametrize(
    ("question", "cites"),
    [
        ("What did we pay the people who berth us?", {"the people who berth us": MOORING}),
        ("What did the sails' berthage cost?", {"the sails' berthage": MOORING}),
    ],
)
def test_a_model_may_stand_by_a_disputed_reading_and_the_answer_warns(ask, question, cites):
    trail, requests = ask(question, *confirmed(MOORING, cites))
    assert ('"confirm"' in requests[1].user, "stood by" in trail.warnings[-1]) == (True, True)
    unasked = query(MOORING, cites, move="confirm")
    assert "Rejected" in ask(question, unasked, DECLINE)[1][1].user


@pytest.mark.parametrize(
    ("question", "cites"),
    [
        ("What did we spend on sails?", {"on sails": "in Expenses:Mooring"}),
        ("What did we spend at Zanzibob?", {"at Zanzibob": "in Expenses:Mooring"}),
        ("Costs: mooring at Marina Quolby", {"mooring at Marina Quolby": MOORING}),
        ("Costs: the mooring by month", {"the mooring by month": MOORING}),
        ("Costs: the mooring over 800", {"the mooring over 800": MOORING}),
        ("Costs: the mooring in 2021", {"the mooring in 2021": MOORING}),
        ("Costs: all but mooring", {"all but mooring": MOORING}),
        ("What did we earn on the mooring?", {"earn on the mooring": MOORING}),
        ("Costs: the average mooring", {"the average mooring": MOORING}),
        ("Costs: the biggest mooring", {"the biggest mooring": MOORING}),
    ],
)
def test_what_is_plain_to_see_cannot_be_confirmed_away(ask, question, cites):
    first, second = confirmed(MOORING, cites)
    assert ask(question, first, second, second)[0].status == "declined"


def test_a_remark_may_be_set_aside_in_the_first_reply_only(ask, checks_alone):
    question = "Thinking of selling the sails. What did it cost us?"
    aside = query(SAILS, {"Thinking of selling the sails": "small talk"})
    assert "set aside as small talk" in ask(question, aside)[0].warnings[0]
    assert ask(question, query(SAILS), aside, aside)[0].status == "declined"


def test_a_known_kind_of_account_is_not_taken_for_another(books, scripted):
    text = "2025-01-06 *\n  Expenses:Mortgage  3 USD\n  Assets:Cash\n"
    reply = query("net expenses in Expenses:Mortgage", {"on rent": "in Expenses:Mortgage"})
    workspace, model = books(text), scripted(reply, reply)
    trail = workspace.run("", ModelPlanner("What did we spend on rent?", workspace, model))
    assert (trail.status, trail.answer) == ("declined", None)


@pytest.mark.parametrize(("more", "status"), [("", "answered"), ("Tolls", "declined")])
def test_an_account_stands_for_its_parts_if_they_are_all_of_it(books, scripted, more, status):
    legs = "".join(f"  Expenses:Van:{leaf}  3 USD\n" for leaf in ("Fuel", "Repairs", more) if leaf)
    reply = query("net expenses in Expenses:Van", {"fuel and repairs": "in Expenses:Van"})
    workspace, model = books(f"2025-01-06 *\n{legs}  Assets:Cash\n"), scripted(reply, reply)
    planner = ModelPlanner("What did the van cost, fuel and repairs?", workspace, model)
    assert workspace.run("", planner).status == status


def test_a_lender_only_says_whose_the_loan_is(books, scripted, checks_alone):
    text = (
        "2025-01-06 *\n  Assets:Cash  9 USD\n  Liabilities:Loan\n"
        '2025-02-06 * "Lendco" ""\n  Assets:Cash  -2 USD\n  Liabilities:Loan\n'
    )
    cites = {"Lendco on the loan": "in Liabilities:Loan"}
    workspace, model = books(text), scripted(query("amount owed in Liabilities:Loan, now", cites))
    planner = ModelPlanner("What do we owe Lendco on the loan?", workspace, model)
    assert workspace.run("", planner).answer.rows == ((7, "USD"),)


def test_an_order_to_leave_something_out_asks_for_no_yes_or_no(ask, checks_alone):
    trail, _ = ask("Spending? Dont count sails", query("net expenses not in Expenses:Sails"))
    assert trail.status == "answered"


def test_a_misquotation_voids_the_citations_and_is_named(ask):
    cites = {"frivol": "net expenses", "on boats": "in Expenses:Mooring"}
    _, requests = ask("What did we frivol on mooring?", query(MOORING, cites), DECLINE)
    assert 'does not have the words "on boats"' in requests[1].user


def test_a_slip_in_the_notation_is_pointed_at(ask):
    _, requests = ask("Mooring by boat", query(f"{MOORING}, by boat, to date"), DECLINE)
    assert 'at "by boat' in requests[1].user


def test_a_look_shows_rows_and_leaves_no_step_behind(ask):
    look = query("net expenses by payee, to date", move="look")
    trail, requests = ask("What did sails cost?", look, query(SAILS))
    assert "Chandlery Vexby | 157.39" in requests[1].user
    assert trail.steps == ask("What did sails cost?", query(SAILS))[0].steps
    assert (trail.usage.calls, trail.rejections) == (2, ())


def test_in_private_a_look_shows_nothing(ask):
    look = query("net expenses by payee, to date", move="look")
    _, requests = ask("What did sails cost?", look, query(SAILS), private=True)
    assert not re.search(r"Vexby|157", requests[1].user)


def test_only_the_user_chooses_between_two_names(books, scripted):
    text = "2025-01-06 *\n  Expenses:Car:Gas  3 USD\n  Expenses:Home:Gas  4 USD\n  Assets:Cash\n"
    workspace, model = books(text), scripted(query("net expenses in Expenses:Car:Gas"))
    trail = workspace.run("gas", ModelPlanner("What did gas cost?", workspace, model))
    assert "could mean any of" in trail.reason


def test_conditions_that_never_meet_go_back_but_a_quiet_period_is_zero(ask):
    never = query(f'{SAILS}, for payee "Marina Quolby"')
    trail, requests = ask("Sails at Marina Quolby", never, DECLINE)
    assert (trail.steps, "No posting fits" in requests[1].user) == ((), True)
    assert ask("Sails in 2020", query(f"{SAILS}, 2020"))[0].answer.rows == ((0, "NOK"),)


GERMAN = "Was kostete der Liegeplatz 2021 ohne Marina Quolby?"
ENGLISH = "What did mooring cost in 2021 without Marina Quolby?"
WITHOUT = f'{MOORING}, not for payee "Marina Quolby", 2021'


@pytest.mark.parametrize(
    ("say", "text"),
    [
        ("Er kostete {answer}.", "Er kostete 863.91 NOK."),
        ("Etwa 900, genau {answer}.", "863.91 NOK"),
        ("Er kostete -{answer}.", "863.91 NOK"),
    ],
)
def test_another_language_is_checked_in_english_and_answered_in_its_own(ask, say, text):
    trail, _ = ask(GERMAN, query(WITHOUT, english=ENGLISH, say=say))
    assert trail.answer.text == text
    assert trail.reading.startswith("Net expenses in Expenses:Mooring")
    assert f'The model translated the question as: "{ENGLISH}"' in trail.assumptions


def test_a_verdict_is_given_in_that_language_too(ask):
    reply = query(
        f"{SAILS}, to date; yes if every row is over 9000",
        english="Did we spend over 9000 on sails?",
        say="Oui|Non",
    )
    trail, _ = ask("Avons-nous dépensé plus de 9000 en voiles ?", reply)
    assert trail.answer.text.startswith("No (Non): ")


@pytest.mark.parametrize(
    ("english", "lost"),
    [
        ("What did mooring cost without Marina Quolby?", "2021"),
        ("What did mooring cost in 2021?", "Marina Quolby"),
        ("What did mooring cost in 2021 at Marina Quolby?", "ohne"),
    ],
)
def test_a_translation_may_not_lose_a_number_a_name_or_an_exclusion(ask, english, lost):
    _, requests = ask(GERMAN, query(MOORING, english=english), DECLINE)
    assert lost in requests[1].user


def test_an_english_question_cannot_be_translated_into_an_easier_one(ask):
    easier = query(MOORING, english="What did mooring cost?")
    assert ask("What did luxury mooring cost?", easier, easier)[0].status == "declined"


def test_the_prompts_start_is_shared_small_and_made_of_the_definitions(ask):
    [first], [second] = (ask(question, DECLINE)[1] for question in ("Sails in 2021", "Income?"))
    assert (first.system, first.schema) == (second.system, second.schema)
    assert (len(first.system) < 14_000, len(first.user) < 300) == (True, True)
    assert all(f"{m.words} = {m.meaning}" in first.system for m in Measure)
    assert '"Sails": in Expenses:Sails' in first.user
    assert "anyOf" not in str(first.schema)


def test_in_private_names_are_stand_ins_and_errors_quote_nothing(ask):
    guess = 'Net expenses for payee "Havnvik Council", tagged #salvage, to date'
    trail, requests = ask(
        "How much at o'klewe?",
        query('net expenses for payee "Havnwik"'),
        query('net expenses for payee "<payee 2>"'),
        query('net expenses for payee "<payee 1>"'),
        readings=[guess],
        private=True,
    )
    assert trail.answer.rows == ((Decimal("2417.53"), "NOK"),)
    last = requests[-1]
    sent = " ".join([last.system.partition("THIS LEDGER")[2], last.user, str(last.earlier)])
    assert not re.search(r"Sailmakers|Havnvik|salvage|\d\.\d", sent)


@pytest.mark.parametrize("table", ["needs", "allows"])
def test_each_key_of_the_table_of_senses_is_a_sense(table):
    families = {family.__name__.lower(): family for family in Sense.__subclasses__()}
    for key in _senses()[table]:
        first, _, second = key.upper().partition(".")
        family = families.get(first.lower())
        assert first in Cue.__members__ or (family and (not second or second in family.__members__))
