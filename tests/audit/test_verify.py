import json
import random

import pytest

from beanchain import saved_chains
from beanchain.audit.second_engine import second_opinion
from beanchain.cli.app import run
from beanchain.ops import Aggregate, GroupBy, Select, SelectRow
from tests.sampling import sampled

LEDGER = """
option "operating_currency" "USD"
2025-10-05 * "Grocer" ""
  Expenses:Food  60.00 USD
  Assets:Bank
2025-10-09 * "Cafe" ""
  Expenses:Food  4.00 USD
  Assets:Bank
"""
CHAIN = """
version = 1
[parameters]
period = "last month"
over = 0.5
[[steps]]
op = "select_row"
where = "during(date, $period)"
[[steps]]
op = "select_row"
where = "under(account, 'Expenses:Food') AND number > $over"
[[steps]]
op = "group_by"
by = ["account", "currency"]
aggregates = [{ name = "amount", function = "sum", of = "number" }]
"""
OPENING = 'plugin "beancount.plugins.auto_accounts"\n'


@pytest.fixture(scope="module")
def stored_result(tmp_path_factory):
    """A ledger's path, and the result of the chain on it."""
    folder = tmp_path_factory.mktemp("verify")
    ledger, chain, result = (folder / name for name in ("main.beancount", "chain.toml", "a.json"))
    ledger.write_text(OPENING + LEDGER)
    chain.write_text(CHAIN)
    assert run(["run", str(ledger), str(chain), "--today", "2025-11-14", "-o", str(result)]) == 0
    return ledger, result.read_text()


@pytest.fixture
def verify(stored_result, tmp_path, capsys):
    """Verifies the stored result against a ledger's text, after a change to the result."""
    (ledger, original), result = stored_result, tmp_path / "result.json"

    def call(text=LEDGER, change=lambda stored: None):
        ledger.write_text(OPENING + text)
        stored = json.loads(original)
        change(stored)
        result.write_text(json.dumps(stored))
        capsys.readouterr()
        code = run(["verify", str(ledger), str(result), "-f", "json"])
        out, err = capsys.readouterr()
        return code, json.loads(out) if code in (0, 4) else err

    return call


def test_all_agrees_and_beanquery_too(verify):
    code, result = verify()
    assert (code, result["answer"]["verdict"]) == (0, True)
    assert result["answer"]["rows"][-1][:2] == ["beanquery", "agrees"]
    assert "date >= 2025-10-01" in result["bql"]


def test_an_edit_elsewhere_is_no_difference(verify):
    earlier = '; a comment\n2020-01-01 * "Old"\n  Expenses:Food  1 USD\n  Assets:Bank\n'
    code, result = verify(earlier + LEDGER)
    assert (code, result["answer"]["rows"][0][:2]) == (0, ["ledger", "edited"])


def test_an_edit_names_the_first_step_and_the_movement(verify):
    code, result = verify(LEDGER.replace("60.00", "65.00"))
    assert code == 4
    assert "first to differ is step 1 (select_row): still 4 rows" in result["answer"]["text"]
    assert "went from 64.00 to 69.00, by +5.00" in result["answer"]["text"]
    assert result["moved"]["rows"] == [["Expenses:Food, USD", "amount", "64.00", "69.00", "5.00"]]


def test_a_step_can_differ_while_the_answer_stays(verify):
    code, result = verify(LEDGER + '2025-10-20 * "Move"\n  Assets:Jar  5 USD\n  Assets:Bank\n')
    assert code == 4
    assert "4 rows then, 6 now. The answer has not moved" in result["answer"]["text"]


def test_a_renamed_account_is_named(verify):
    code, result = verify(LEDGER.replace("Food", "Meals"))
    assert code == 4
    assert 'no account "Expenses:Food"' in result["answer"]["rows"][2][2]


def test_a_figure_that_was_changed_in_the_file_differs(verify):
    code, result = verify(change=lambda stored: stored["answer"]["rows"][0].__setitem__(1, "46.00"))
    assert code == 4
    assert "from 46.00 to 64.00" in result["answer"]["text"]


def test_sql_in_the_file_is_never_run(verify):
    def spoil(stored):
        for step in stored["steps"]:
            step["sql"] = "CREATE TEMP TABLE postings AS SELECT error('ran')"

    assert verify(change=spoil)[0] == 0


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda stored: stored.clear(), "is not a result"),
        (lambda stored: stored.update(version=2), "Upgrade"),
        (lambda stored: stored.update(status="declined"), "no answer that can be replayed"),
        (
            lambda stored: stored["steps"][1].update(op="drop"),
            'step 2: there is no operation "drop"',
        ),
        (lambda stored: stored["answer"]["rows"][0].pop(), "does not fit"),
    ],
)
def test_a_file_that_is_no_result(verify, change, said):
    code, err = verify(change=change)
    assert code == 1
    assert said in " ".join(err.split())


def damaged(path, value):
    """A change that puts the value at a dotted path in the stored result."""

    def change(holder):
        *parents, last = (int(key) if key.isdecimal() else key for key in path.split("."))
        for key in parents:
            holder = holder[key]
        holder[last] = value

    return change


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("record.today", "NaN", "today"),
        ("record.date_order", "", "date_order"),
        ("record.fiscal_year_start", -1, "fiscal_year_start"),
        ("record.parameters.over", "NaN", "does not fit its type"),
        ("record.parameters.over", "1.0e999", "does not fit its type"),
        ("record.tables", [], "tables"),
        ("answer", None, "answer"),
        ("answer.rows.0.1", "NaN", "does not fit its type"),
        ("answer.rows.0.1", "1e999", "does not fit its type"),
        ("answer.rows.0.0", {}, "does not fit its type"),
        ("answer.columns.0.type", "", "type"),
        ("steps.0.row_count", 1.5, "row_count"),
        ("steps.0.args.where", None, "step 1"),
        ("steps.2.args.aggregates.0.function", "", "step 3"),
    ],
)
def test_damage_that_cannot_be_read_is_refused_with_its_place(verify, path, value, said):
    code, err = verify(change=damaged(path, value))
    assert (code, "result.json" in err, said in err) == (1, True, True), err


@pytest.mark.parametrize(
    ("path", "value", "differing"),
    [
        ("answer.rows", [], {"answer"}),
        ("answer.rows.0.1", None, {"answer"}),
        ("answer.verdict", True, {"answer"}),
        ("record.tables.t2", "", {"step 2 (select_row)"}),
        ("record.parameters.over", "5", {"step 2 (select_row)", "step 3 (group_by)", "answer"}),
        ("record.ledger", "", set()),
        ("answer.text", "", set()),
        ("steps.0.preview", [], set()),
    ],
)
def test_damage_that_can_be_read_differs_just_where_it_matters(verify, path, value, differing):
    code, result = verify(change=damaged(path, value))
    found = {row[0] for row in result["answer"]["rows"] if row[1] == "differs"}
    assert (code, found) == (4 if differing else 0, differing)


def test_damage_anywhere_is_refused_by_name_or_gives_a_verdict_that_fits_its_rows(verify):
    chance = random.Random(1)

    def damage(stored):
        holder = stored[chance.choice(["record", "answer", "steps"])]
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or not holder[key] or chance.random() < 0.2:
                holder[key] = chance.choice(
                    [None, -1, 1.5, "", "NaN", "1e999", "0001-01-01", [], {}]
                )
                return
            holder = holder[key]

    codes = set()
    for _ in range(25):
        code, said = verify(change=damage)
        codes.add(code)
        if code == 1:
            assert "result.json" in said and "Internal error" not in said
        else:
            differs = any(row[1] == "differs" for row in said["answer"]["rows"])
            assert (code, said["answer"]["verdict"]) == ((4, False) if differs else (0, True))
    assert codes == {0, 1, 4}


class OffByOne(SelectRow, frozen=True, tag="off_by_one"):
    """Stands for a fault in our own SQL, which a replay would only repeat."""

    def select(self, source, scope):
        right = super().select(source, scope)
        return Select(f"{right.sql} OFFSET 1", right.units)


def test_beanquery_notices_a_fault_of_ours(books, run_steps):
    workspace, total = books(LEDGER), GroupBy([], [Aggregate("amount", "sum", "number")])
    opinion = second_opinion(workspace, run_steps(workspace, OffByOne("kind = 'expenses'"), total))
    assert (list(opinion.queries), opinion.agrees) == (["t2"], False)


@pytest.mark.parametrize("name", sampled(saved_chains.ready_made(), every=6))
def test_beanquery_agrees_as_far_as_it_reaches_and_says_where_it_stops(studio, name):
    trail = saved_chains.run_saved(studio, saved_chains.find_chain(name))
    opinion = second_opinion(studio, trail)
    assert opinion.agrees
    assert bool(opinion.obstacle) == (trail.steps[-1].name not in opinion.queries)


def test_a_reconciliation_is_verified_with_the_statement_as_it_was(fixtures, tmp_path):
    ledger, result = str(fixtures / "household/main.beancount"), str(tmp_path / "result.json")
    statement = str(fixtures / "household/checking-2025-10.csv")
    run(["reconcile", ledger, statement, "--account", "Assets:Bank:Checking", "-o", result])
    assert run(["verify", ledger, result]) == 0
