import json
import random
import textwrap
from dataclasses import replace
from datetime import date

import pytest

from beanchain import saved_chains
from beanchain.chain import Claim, Finish
from beanchain.cli.app import run
from beanchain.errors import Problem
from beanchain.ops import AddColumn, Aggregate, Convert, GroupBy, Labels, SelectRow
from beanchain.planners.replay import Replay

LEDGER = """
option "operating_currency" "USD"
2024-03-05 * "Grocer" "" #home
  Expenses:Food  60.00 USD
  Assets:Bank
2025-09-05 * "Grocer" ""
  Expenses:Food  7.00 USD
  Assets:Bank
2025-10-05 * "O'Brien" "during(date, 'last month')"
  Expenses:Food  30.00 USD
  Assets:Bank
"""
FOOD = """
version = 1
reading = "Food, {days: $period}"
[parameters]
period = "last month"
limit = 25
[[steps]]
op = "select_row"
where = "under(account, 'Expenses:Food') AND during(date, $period)"
[[steps]]
op = "group_by"
by = ["currency"]
aggregates = [{ name = "amount", function = "sum", of = "number" }]
[alert]
where = "amount > $limit"
message = "Food is over {$limit}"
"""
TOTAL = GroupBy(["currency"], [Aggregate("amount", "sum", "number")])


@pytest.fixture
def command(write_ledger, tmp_path, capsys):
    ledger = write_ledger(LEDGER)

    def call(chain, *more, today="2025-11-14"):
        path = tmp_path / "food.toml"
        path.write_bytes(chain if isinstance(chain, bytes) else textwrap.dedent(chain).encode())
        code = run(["run", str(ledger), str(path), *more, "--today", today, "--no-cache"])
        out, err = capsys.readouterr()
        return code, out, " ".join(err.split())

    return call


def saved(workspace, reading, *steps, **finish):
    trail = workspace.run("asked", Replay(steps, Finish(reading, **finish)))
    assert trail.answer, trail.reason
    return saved_chains.read_chain(saved_chains.chain_text(trail), "saved.toml")


def test_a_saved_period_moves_with_the_day_and_can_be_set(books):
    workspace = books(LEDGER)
    month = SelectRow("kind = 'expenses' AND during(date, 'last month')")
    chain = saved(workspace, "Expenses, 2025-10-01 to 2025-10-31", month, TOTAL)
    assert chain.parameters == {"period": "last month"}
    earlier = saved_chains.run_saved(replace(workspace, today=date(2025, 10, 2)), chain)
    assert (earlier.reading, earlier.answer.text) == (
        "Expenses, 2025-09-01 to 2025-09-30",
        "7.00 USD",
    )
    other = saved_chains.run_saved(workspace, chain, {"period": "last year"})
    assert (other.reading, other.answer.text) == ("Expenses, 2024-01-01 to 2024-12-31", "60.00 USD")
    assert other.question == "saved.toml"


def test_a_balance_stays_a_balance_when_its_period_is_set(books):
    workspace = books(LEDGER)
    held = SelectRow("kind = 'assets' AND during(date, 'through today')")
    chain = saved(
        workspace, "Assets on 2025-11-14", held, TOTAL, Convert("USD", "last_day('today')")
    )
    assert chain.parameters == {"period": "today"}
    trail = saved_chains.run_saved(workspace, chain, {"period": "September"})
    assert (trail.reading, str(trail.answer.rows[0][0])) == ("Assets on 2025-09-30", "-67.00")


def test_periods_that_belong_together_share_a_parameter(books):
    where = "during(date, 'Q1') OR during(date, 'Q1 a year earlier') OR during(date, 'May')"
    assert saved(books(LEDGER), "", SelectRow(where)).parameters == {
        "period": "Q1",
        "period_2": "May",
    }


def test_a_reading_that_could_go_stale_is_not_kept(books):
    workspace = books(LEDGER)
    month = SelectRow("kind = 'expenses' AND during(date, 'last month')")
    chain = saved(workspace, "Expenses in October 2025", month, TOTAL, text="It was 30.")
    trail = saved_chains.run_saved(workspace, chain, {"period": "2024"})
    assert "October" not in trail.reading
    assert trail.reading.endswith("2024-01-01 to 2024-12-31")
    assert trail.answer.text == "60.00 USD"


def test_texts_labels_and_claims_are_kept_as_they_are(books):
    steps = (
        SelectRow("payee = 'O''Brien' AND narration = 'during(date, ''last month'')'"),
        AddColumn("x", labels=Labels("payee", "?", {"O'Brien": '"\n\\', "of": "z" * 100})),
    )
    claim = Claim("any", "number > 0")
    chain = saved(books(LEDGER), "", *steps, claim=claim, zero_if_empty=True)
    assert (chain.steps, chain.claim, chain.zero_if_empty) == (steps, claim, True)


def test_saving_writes_over_a_chain_and_nothing_else(books, run_steps, tmp_path):
    workspace = books(LEDGER)
    trail = run_steps(workspace, SelectRow("kind = 'expenses'"))
    for _ in range(2):
        saved_chains.save_chain(trail, tmp_path / "chain.toml")
    before = workspace.ledger.path.read_bytes()
    with pytest.raises(Problem, match="is not a chain"):
        saved_chains.save_chain(trail, workspace.ledger.path)
    with pytest.raises(Problem, match="Cannot write"):
        saved_chains.save_chain(trail, tmp_path / "missing/chain.toml")
    assert workspace.ledger.path.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chain.toml"]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "json", "sql"])
def test_the_same_ledger_and_day_give_the_same_bytes(command, form):
    assert command(FOOD, "-f", form) == command(FOOD, "-f", form)


def test_an_alert_that_fires_exits_4(command):
    code, out, _ = command(FOOD, "--only-alerts")
    assert code == 4
    assert "Alert: Food is over 25" in out


def test_only_alerts_is_silent_otherwise(command):
    assert command(FOOD, "--only-alerts", "--set", "limit=30.5") == (0, "", "")
    assert command(FOOD, "--only-alerts", "open-items", today="2025-10-14") == (0, "", "")


def test_an_alert_on_a_name_that_is_gone_does_not_stay_silent(command):
    code, _, err = command(FOOD.replace("amount > $limit", "currency = 'USS'"), "--only-alerts")
    assert code == 1
    assert 'alert: The ledger has no currency "USS"' in err


def test_several_chains_make_one_report(command):
    code, out, _ = command(FOOD, "net-worth", "duplicates", "--set", "period=2025-09", "-f", "json")
    assert code == 0
    assert [len(result["answer"]["rows"]) for result in json.loads(out)] == [1, 1, 0]


def test_a_chain_that_fails_does_not_stop_the_others(command):
    code, out, err = command(FOOD.replace("Expenses:Food", "Expenses:Foods"), "net-worth")
    assert code == 1
    assert 'step 1 (select_row): The ledger has no account "Expenses:Foods"' in err
    assert "Nearest: Expenses:Food" in err
    assert "Net worth" in out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(command, encoding):
    chain = FOOD.replace("Food is", "Café is")
    assert command(chain.replace("\n", "\r\n").encode(encoding)) == command(chain)
    assert command(chain.replace("\n", "\r").encode(encoding)) == command(chain)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"select_row"', '"select_rows"', 'step 1: there is no operation "select_rows". Did you'),
        ('op = "group_by"', "", 'step 2: the key "op" must name an operation'),
        ("by = [", "bye = [", 'step 2 (group_by): there is no key "bye". Did you mean "by"?'),
        ('["currency"]', '"currency"', 'step 2 (group_by), in "by": expected a list, got a text'),
        (
            '"sum"',
            '"total"',
            'in "aggregates 1: function": expected one of annual_growth, average, count',
        ),
        ('name = "amount", ', "", 'in "aggregates 1": the key "name" is missing'),
        ('of = "number"', 'of = "numbr"', 'step 2 (group_by): t1 has no column "numbr"'),
        ("$period)", "$span)", "step 1 (select_row): The parameter $span has no value"),
        ('name = "amount"', 'name = ""', "step 2 (group_by): A column's name is empty"),
        ("message", "mesage", 'in "alert": there is no key "mesage"'),
        ("limit = 25", "limit = [25]", 'the parameter "limit"'),
        ("limit = 25", "limit = nan", 'the parameter "limit"'),
        ("version = 1", "", "has no format version"),
        ("version = 1", "version = 3", "newer format"),
        ("[alert]", "[alert", "is not a chain in TOML"),
    ],
)
def test_a_mistake_names_the_step_the_key_and_what_was_expected(command, old, new, said):
    code, _, err = command(FOOD.replace(old, new))
    assert code == 1
    assert said in err


@pytest.mark.parametrize(
    ("more", "code", "said"),
    [
        (["--set", "perod=2024"], 2, "The parameters are: period, limit"),
        (["--set", "limit=lots"], 2, '"lots" is not a number'),
        (["--set", "period=whenever"], 1, "is not a period"),
        (["networth"], 1, "Nearest: net-worth"),
        (["--why", "2"], 2, "the answer has 1 row"),
    ],
)
def test_wrong_arguments(command, more, code, said):
    found, _, err = command(FOOD, *more)
    assert found == code
    assert said in err


def test_ready_made_chains_can_be_listed_and_copied(capsys):
    assert run(["run", "--list", "-f", "csv"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == len(saved_chains.ready_made()) + 1
    assert run(["run", "holdings", "--show"]) == 0
    assert saved_chains.read_chain(capsys.readouterr().out, "holdings") == saved_chains.find_chain(
        "holdings"
    )


@pytest.mark.full  # it takes hundreds of random edits to meet every outcome
def test_any_edit_gives_an_answer_or_a_reason(books):
    workspace, chance, outcomes = books(LEDGER), random.Random(3), set()
    texts = [FOOD, *(path.read_text() for path in saved_chains.ready_made().values())]
    words = " ".join(texts).split()
    for _ in range(400):
        lines = chance.choice(texts).splitlines()
        at = chance.randrange(len(lines))
        parts = lines[at].split(" ")
        parts[chance.randrange(len(parts))] = chance.choice(words)
        lines[at] = chance.choice([" ".join(parts), "", chance.choice(lines)])
        try:
            trail = saved_chains.run_saved(
                workspace, saved_chains.read_chain("\n".join(lines), "edited")
            )
            assert trail.answer or trail.reason.startswith("edited")
            outcomes.add(trail.status)
        except Problem as problem:
            assert problem.reason.startswith("edited")
            outcomes.add("refused")
    assert outcomes == {"answered", "failed", "refused"}
