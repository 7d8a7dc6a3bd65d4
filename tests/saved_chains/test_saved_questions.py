"""A question is saved as its query, and lowered anew at each run."""

import json
import tomllib

import pytest

from beanchain import saved_chains
from beanchain.cli.app import run
from beanchain.errors import Problem
from beanchain.ops import SelectRow
from beanchain.planners.choice import ask

LEDGER = """
option "operating_currency" "USD"
2024-03-05 * "Tolliver Hardware" "$5 off $name" #home
  Expenses:Repairs  60.00 USD
  Assets:Bank
2024-08-03 * "Grocer" ""
  Expenses:Food  7.00 USD
  Assets:Bank
2025-10-05 * "Tolliver Hardware" ""
  Expenses:Repairs  30.00 USD
  Assets:Bank
"""
BUDGET = """
version = 2
[parameters]
period = "last month"
account = "Repairs"
least = 5.5
limit = 25
[query]
type = "query"
measure = "net expenses"
filters = [
  { type = "accounts", names = ["Expenses:$account"] },
  { type = "sized", tests = [{ operator = ">", value = "$least" }] },
]
period = "$period"
[alert]
where = "amount > $limit"
message = "{$account} is over {$limit}, {days: $period}"
"""


@pytest.fixture
def chain(tmp_path):
    return tmp_path / "saved.toml"


@pytest.fixture
def command(write_ledger, capsys):
    def call(name, *words, ledger=LEDGER, today="2025-11-14"):
        dated = [] if name == "verify" else ["--today", today]
        code = run([name, str(write_ledger(ledger)), *map(str, words), *dated, "--no-cache"])
        out, err = capsys.readouterr()
        return code, out, " ".join(err.split())

    return call


@pytest.fixture
def figures(command, chain):
    def of_a_run(*words, **keywords):
        code, out, err = command("run", chain, "-f", "csv", *words, **keywords)
        assert code == 0, err
        return out.splitlines()[1:]

    return of_a_run


def test_next_month_new_spellings_and_currencies_count(command, chain, figures):
    command("ask", 'Net expenses for payee "Tolliver Hardware", last month', "--save", chain)
    assert '\n# Net expenses for payee "Tolliver Hardware", last month\n' in chain.read_text()
    later = f"""{LEDGER}
2025-11-20 * "TOLLIVER HARDWARE #0412" ""
  Expenses:Garden  12.00 CAD
  Assets:Bank
"""
    assert figures(ledger=later, today="2025-12-02") == ["12.00,CAD"]


def test_a_new_payee_that_may_be_the_saved_one_is_named(command, chain):
    command("ask", 'Net expenses for payee "Grocer", to date', "--save", chain)
    later = f'{LEDGER}2025-11-01 * "Grocer Brown Tyres" ""\n  Expenses:Car  5 USD\n  Assets:Bank\n'
    out = command("run", chain, "-q", ledger=later)[1]
    assert "\n7.00 USD\n" in out
    assert "not counted as Grocer: Grocer Brown Tyres" in out


@pytest.mark.parametrize(
    ("question", "parameters"),
    [
        ("Net expenses, to date", {"period": "to date"}),
        ("Balance in Assets:Bank, now", {"period": "now"}),
        ("Net worth by year, to date", {"period": "to date"}),
        ('Net expenses with "$5 off $name" in the narration, 2024', {"period": "2024"}),
        (
            "Net expenses, Q1 a year earlier; and net expenses, Q1; and income, May; side by side",
            {"period": "Q1", "period_2": "May"},
        ),
        (
            "Net expenses for each payee found by (net expenses by payee, 2024, the highest),"
            " to date; yes if any row is over 80",
            {"period": "2024", "period_2": "to date"},
        ),
    ],
)
def test_a_saved_question_gives_the_same_query_and_answer(books, question, parameters):
    workspace = books(LEDGER)
    asked = ask(workspace, question)
    saved = saved_chains.read_chain(saved_chains.chain_text(asked), "saved.toml")
    again = saved_chains.run_saved(workspace, saved)
    assert (saved.steps, saved.parameters) == ((), parameters)
    assert (again.reading, again.query, again.answer) == (asked.reading, asked.query, asked.answer)


def test_a_question_with_no_period_can_be_given_one(command, chain, figures):
    command("ask", "Balance in Assets:Bank, now", "--save", chain)
    assert figures("--set", "period=March 2024") == ["-60.00,USD"]


def test_a_flag_comes_before_the_file_and_the_file_before_the_settings(
    command, chain, figures, monkeypatch
):
    command("ask", "Net expenses, FY2024", "--fiscal-year-start", "4", "--save", chain)
    monkeypatch.setenv("BEANCHAIN_FISCAL_YEAR_START", "2")
    assert figures() == ["60.00,USD"]
    assert figures("--fiscal-year-start", "9") == ["67.00,USD"]


def test_the_order_of_dates_is_kept(command, chain, figures):
    command("ask", "Net expenses, 3/8/2024", "--date-order", "dmy", "--save", chain)
    assert figures() == ["7.00,USD"]
    assert figures("--date-order", "mdy") == ["0.00,USD"]


def test_a_fiscal_year_that_the_ledger_states_stays_with_the_ledger(books):
    option = '2024-01-01 custom "fava-option" "fiscal-year-end" "06-30"\n'
    trail = ask(books(LEDGER + option), "Net expenses, FY2024")
    assert "fiscal_year_start" not in tomllib.loads(saved_chains.chain_text(trail))


def test_steps_keep_the_calendar_too(books, run_steps):
    step = SelectRow("kind = 'expenses' AND during(date, 'FY2024')")
    text = saved_chains.chain_text(run_steps(books(LEDGER, fiscal_year_start="04-06"), step))
    again = saved_chains.run_saved(books(LEDGER), saved_chains.read_chain(text, "steps.toml"))
    assert len(again.answer.rows) == 1


def test_a_result_is_explained_and_verified_on_its_own_calendar(command, chain, tmp_path):
    command("ask", "Net expenses, FY2024", "--fiscal-year-start", "4", "--save", chain)
    command("run", chain, "--why", "1", "-o", tmp_path / "result.json")
    assert len(json.loads((tmp_path / "result.json").read_text())["why"]["rows"]) == 1
    assert command("verify", tmp_path / "result.json")[0] == 0
    assert "2023-04-01" in command("run", chain, "-f", "sql")[1]


def test_parameters_go_anywhere_in_the_query_and_its_alert(command, chain, figures):
    chain.write_text(BUDGET)
    code, out, _ = command("run", chain)
    assert code == 4
    assert "Alert: Repairs is over 25, 2025-10-01 to 2025-10-31" in out
    food = "--set", "account=Food", "--set", "period=to date"
    assert figures(*food) == ["7.00,USD"]
    assert figures(*food, "--set", "least=7") == ["0.00,USD"]


def test_a_title_of_the_file_keeps_the_query_in_sight(books):
    saved = saved_chains.read_chain('reading = "{$account} budget"' + BUDGET, "budget.toml")
    trail = saved_chains.run_saved(books(LEDGER), saved)
    assert trail.reading == "Repairs budget"
    assert any(line.startswith("Net expenses in Expenses:Repairs") for line in trail.assumptions)


@pytest.mark.parametrize(
    ("old", "new"), [("Expenses:Repairs", "Expenses:Repair"), ("home", "house")]
)
def test_a_name_that_is_gone_stops_the_run(command, chain, old, new):
    command("ask", "Net expenses in Expenses:Repairs, tagged #home, 2024", "--save", chain)
    code, _, err = command("run", chain, ledger=LEDGER.replace(old, new))
    assert code == 1
    assert f'"{old}". Nearest: {new}' in err


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("measure =", "mesure =", 'in "query": there is no key "mesure". Did you mean "measure"?'),
        ('"net expenses"', '"costs"', 'in "query: measure": expected one of net expenses, '),
        ('"accounts"', '"account"', 'in "query: filters 1: type": expected one of accounts, '),
        (
            "tests =",
            "test =",
            'in "query: filters 2": there is no key "test". Did you mean "tests"',
        ),
        ('">"', '"over"', 'in "query: filters 2: tests 1: operator": expected one of <, '),
        (
            '["Expenses:$account"]',
            "5",
            'in "query: filters 1: names": expected a list, got a whole',
        ),
        ('type = "query"', "", 'in "query": the key "type" is missing'),
        ('"$least"', '"$most"', 'at "value": the parameter $most has no value'),
        ('"last month"', '"whenever"', "saved.toml, query: "),
        ("version = 2", "version = 1", 'version 1 has no key "query"'),
        ("version = 2", "version = 2\nzero_if_empty = true", "does not go with a [query]"),
        ("version = 2", "version = 2\nfiscal_year_start = 13", 'in "fiscal_year_start": expected'),
        ("version = 2", 'version = 2\ndate_order = "ymd"', "expected one of dmy, mdy"),
    ],
)
def test_a_mistake_names_its_place_and_what_was_expected(command, chain, old, new, said):
    chain.write_text(BUDGET.replace(old, new))
    code, _, err = command("run", chain)
    assert code == 1
    assert said in err


def test_saving_writes_over_a_saved_question_and_no_other_toml(books, chain):
    trail = ask(books(LEDGER), "Net expenses, 2024")
    for _ in range(2):
        saved_chains.save_chain(trail, chain)
    chain.write_text("[query]\ntimeout = 5\n")
    with pytest.raises(Problem, match="is not a chain"):
        saved_chains.save_chain(trail, chain)
    assert chain.read_text() == "[query]\ntimeout = 5\n"
