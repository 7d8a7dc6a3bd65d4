import json
from decimal import Decimal

import jsonschema
import pytest

from beanchain import limits
from beanchain.cli.app import run

FOOD = "Net expenses in Expenses:Food, held in USD, by subcategory, 2024"
GROCERIES = {
    "type": "query",
    "measure": "net expenses",
    "filters": [{"type": "accounts", "names": ["Expenses:Food:Groceries"]}],
    "period": "last month",
}
TOTAL = {"op": "group_by", "aggregates": [{"name": "total", "function": "sum", "of": "amount"}]}


def test_every_tool_only_reads_and_has_a_sound_schema(assistant):
    tools = {tool.name: tool for tool in assistant.portal.call(assistant.client.list_tools).tools}
    assert list(tools) == [
        "ask",
        "describe_books",
        "find_names",
        "run_query",
        "run_operations",
        "explain_row",
        "run_report",
    ]
    for tool in tools.values():
        assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (True, False)
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
    jsonschema.validate({"query": GROCERIES}, tools["run_query"].input_schema)
    jsonschema.validate({"operations": [TOTAL]}, tools["run_operations"].input_schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            {"query": GROCERIES | {"measure": "x"}}, tools["run_query"].input_schema
        )


def test_ask_gives_the_json_of_the_command_line_and_it_verifies(
    assistant, fixtures, capsys, tmp_path
):
    ledger, question = str(fixtures / "household/main.beancount"), "groceries last month"
    run(["ask", ledger, question, "--today", "2025-11-14", "-f", "json", "--rows", "0"])
    printed = json.loads(capsys.readouterr().out)
    result = assistant.call("ask", question=question)
    (tmp_path / "result.json").write_text(json.dumps(result))
    assert run(["verify", ledger, str(tmp_path / "result.json")]) == 0
    assert result["answer"]["rows"] == [["782.19", "USD"]]
    assert (result.pop("cut"), result["answer"].pop("row_count")) == ([], 1)
    assert result.pop("result_id")
    assert result == printed


def test_a_declined_question_has_a_reason_and_no_figure(assistant):
    result = assistant.call("ask", question="how much did I spend on zorbles?")
    assert (result["status"], result["answer"], result["result_id"]) == ("declined", None, None)
    assert "zorbles" in result["reason"]


def test_the_books_are_described(assistant):
    books = assistant.call("describe_books")
    assert (books["today"], books["main_currency"], books["cut"]) == ("2025-11-14", "USD", [])
    assert {a["name"]: a["role"] for a in books["accounts"]}["Assets:Bank:Checking"] == "cash"
    second = assistant.call("describe_books", section="accounts", offset=1, limit=1)
    assert second["accounts"] == books["accounts"][1:2]
    assert second["cut"][0].endswith('call again with section "accounts" and offset 2.')


@pytest.mark.parametrize(
    ("words", "name", "match"),
    [
        ("grocery", "Expenses:Food:Groceries", "same"),
        ("supermarket", "Expenses:Food:Groceries", "same meaning"),
        ("resturants", "Expenses:Food:Restaurants", "similar spelling"),
        ("COSTCO", "Costco", "same"),
    ],
)
def test_names_are_found(assistant, words, name, match):
    first = assistant.call("find_names", words=words)["names"][0]
    assert (first["name"], first["match"]) == (name, match)


@pytest.mark.parametrize(
    ("kind", "words"),
    [("account", "food"), ("payee", "costco"), ("tag", "trip"), ("currency", "usd")],
)
def test_a_found_name_has_a_filter_that_selects_its_postings(assistant, kind, words):
    found = assistant.call("find_names", words=words, kind=kind)["names"][0]
    query = {"type": "query", "measure": "debits", "filters": [found["filter"]]}
    result = assistant.call("run_query", query=query)
    assert found["name"] in result["reading"]
    assert Decimal(result["answer"]["rows"][0][0]) > 0


def test_a_query_is_checked_and_run(assistant):
    assert assistant.rows("run_query", query=GROCERIES) == [["782.19", "USD"]]
    misspelt = GROCERIES | {"filters": [{"type": "accounts", "names": ["Expenses:Food:Grocery"]}]}
    result = assistant.call("run_query", query=misspelt)
    assert result["status"] == "declined"
    assert result["hint"].startswith("Nearest: Expenses:Food")


def test_operations_go_on_from_an_earlier_result_whatever_came_between(assistant):
    food = assistant.call("ask", question=FOOD)
    assistant.call("ask", question="income in 2023")
    result = assistant.call("run_operations", result_id=food["result_id"], operations=[TOTAL])
    total = sum(Decimal(amount) for _, amount, _ in food["answer"]["rows"])
    assert result["answer"]["rows"] == [[str(total), "USD"]]
    assert (result["reading"], result["query"]) == (f"{food['reading']} → sum of amount", None)


def test_a_guard_stops_an_operation(assistant):
    operations = [{"op": "select_row", "where": "payee = 'Cotsco'"}]
    result = assistant.call("run_operations", operations=operations)
    assert (result["answer"], result["rejections"][0]["guard"]) == (None, "unknown value")
    assert "Costco" in result["hint"]


def test_the_postings_behind_a_row_add_up_to_it(assistant):
    food = assistant.call("ask", question=FOOD)
    assistant.call("ask", question="income in 2023")
    why = assistant.call("explain_row", result_id=food["result_id"], row=2)["why"]
    place = [column["name"] for column in why["columns"]].index("amount")
    assert str(sum(Decimal(row[place]) for row in why["rows"])) == food["answer"]["rows"][1][1]
    beyond = assistant.call("explain_row", result_id=food["result_id"], row=99)
    assert beyond["reason"] == "The answer has no row 99."


def test_a_report_takes_parameters(assistant, fixtures, capsys):
    ledger = str(fixtures / "household/main.beancount")
    options = ["--set", "period=2024", "--set", "depth=1", "--today", "2025-11-14", "-f", "json"]
    run(["run", ledger, "income-statement", *options])
    printed = json.loads(capsys.readouterr().out)["answer"]["rows"]
    parameters = {"period": "2024", "depth": 1}
    assert assistant.rows("run_report", name="income-statement", parameters=parameters) == printed


def test_a_long_answer_is_cut_and_says_where_to_go_on(assistant):
    everything = {"operations": [{"op": "select_row", "where": "number <> 0"}], "limit": 1000}
    first = assistant.call("run_operations", **everything)
    shown, total = len(first["answer"]["rows"]), first["answer"]["row_count"]
    assert len(json.dumps(first, separators=(",", ":"), ensure_ascii=False)) <= (
        limits.RESULT_CHARACTERS
    )
    assert first["cut"][0] == (
        f"answer: only rows 1 to {shown} of {total:,} are shown."
        f" For more, call again with offset {shown}."
    )
    following = assistant.rows("run_operations", **everything, offset=shown - 1)
    assert following[0] == first["answer"]["rows"][-1]


def test_a_long_text_is_cut(assistant):
    result = assistant.call("ask", question="why " * 50_000)
    assert (result["status"], len(result["question"])) == ("declined", 2_003)
    assert result["cut"] == ["Texts that end in […] are cut at 2,000 characters."]


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("aks", {}, "The tools are: ask, "),
        ("ask", {}, 'the key "question" is missing'),
        ("ask", {"question": "x", "ledger": "other.beancount"}, 'there is no key "ledger"'),
        ("run_query", {"query": GROCERIES | {"measure": "spend"}}, "one of net expenses"),
        ("run_query", {"query": GROCERIES | {"times": 0.1}}, "a decimal as a string"),
        ("run_operations", {"operations": [{"op": "sort"}]}, 'Did you mean "sort_by"?'),
        ("explain_row", {"result_id": "r1"}, "Repeat the call that made it"),
        ("run_report", {"name": "docs/examples/food-budget.toml"}, "balance-sheet, cash"),
        ("run_report", {"name": "income-statement", "parameters": {"depth": "x"}}, "not a number"),
    ],
)
def test_a_wrong_call_is_a_result_with_a_hint(assistant, tool, arguments, said):
    result = assistant.call(tool, **arguments)
    assert result["status"] == "failed"
    assert said in f"{result['reason']} {result['hint']}"


def test_calls_at_the_same_time_get_their_own_answers(assistant):
    questions = [f"Net expenses in Expenses:Food, 2024-{month:02}" for month in range(1, 9)]
    alone = [assistant.rows("ask", question=question) for question in questions]
    calls = [assistant.start("ask", question=question) for question in questions]
    assert [call.result(60).structured_content["answer"]["rows"] for call in calls] == alone
    assert len({rows[0][0] for rows in alone}) == 8
