"""An ending that fits the question is not sent back, and leaves no warning."""

import pytest

TOTAL = "group_by", {"aggregates": [{"name": "amount", "function": "sum", "of": "number"}]}
ANSWER = "answer", {"text": "It is {amount}."}


def rows(where):
    return "select_row", {"where": where}


def accepted(trail):
    assert (trail.rejections, trail.warnings) == ((), ())
    return trail.answer.text


@pytest.mark.parametrize(
    ("question", "period", "text"),
    [
        ("Mooring 2021", "2021", "2021 cost 863.91 NOK."),
        ("Mooring last month", "last month", "2025 cost 947.67 NOK."),
    ],
)
def test_the_wording_may_give_the_year_of_the_question(play, question, period, text):
    mooring = rows(f"account = 'Expenses:Mooring' AND during(date, '{period}')")
    trail, _ = play(question, mooring, TOTAL, ("answer", {"text": text[:9] + " {amount}."}))
    assert accepted(trail) == text


def test_or_its_century(play, lighthouses):
    script = rows("lit >= 1900"), ("answer", {"text": "The 1900s saw {name}."})
    trail, _ = play("Which was lit in the 1900s?", *script, on=lighthouses)
    assert trail.answer.text == "The 1900s saw Little Skerry."


def test_a_quantity_that_looks_like_a_year_is_no_figure_of_the_answer(play):
    typed = {"text": "{payee} got 2000."}
    script = rows("account = 'Expenses:Sails' AND number > 2000"), ("answer", typed, typed)
    trail, _ = play("Who got more than 2000 for sails?", *script)
    assert [r.reason for r in trail.rejections] == [
        "The wording has a figure that is in no cell."
    ] * 2


@pytest.mark.parametrize("place", ["San Diego", "San Remo"])
def test_the_start_of_a_name_is_no_negation(play, books, place):
    workspace = books(f'2025-01-05 * "Inn" "{place}"\n  Expenses:Hotel  80 USD\n  Assets:Cash\n')
    there = rows(f"account = 'Expenses:Hotel' AND narration = '{place}'")
    trail, prompts = play(f"Hotel in {place}", there, TOTAL, ANSWER, on=workspace)
    assert accepted(trail) == "It is 80 USD."
    assert "leaves something out" not in prompts[0]


def test_a_name_may_be_reached_by_a_ranking(play, lighthouses):
    tallest = "sort_by", {"keys": [{"column": "height", "descending": True}], "limit": 1}
    verdict = "verdict", {"where": "height > 30", "rows": "all"}
    trail, _ = play("Is the tallest, Gannet Rock, over 30?", tallest, verdict, on=lighthouses)
    assert accepted(trail).startswith("Yes")


def test_or_by_another_filter_but_not_in_private(play):
    script = rows("account = 'Expenses:Gear'"), TOTAL
    trail, _ = play("Gear at Chandlery Vexby", *script, ANSWER)
    assert accepted(trail) == "It is 157.39 NOK."
    private, _ = play("Gear at Chandlery Vexby", *script, *[("answer",)] * 2, private=True)
    assert "No step uses" in private.rejections[0].reason


def test_a_word_may_be_a_heading_as_well_as_a_cell(play, tmp_path, lighthouses):
    (tmp_path / "cup.csv").write_text("Team,Result,Winner\nAsh,winner,Ida\nElm,final,Ola\n")
    cup = type(lighthouses).open(tmp_path / "cup.csv", lighthouses.settings, lighthouses.today)
    script = ("select_column", {"columns": ["winner"]}), ("answer", {"text": "{winner}"})
    trail, _ = play("List each winner", *script, on=cup)
    assert accepted(trail) == "Ida and Ola"


def test_the_letter_case_of_an_enum_does_not_count(play):
    total = "Group_By", {"aggregates": [{"name": "amount", "function": "Sum", "of": "number"}]}
    sails = "select_row", {"where": "account = 'Expenses:Sails'", "source": "Postings"}
    trail, _ = play("Sails", sails, total, ANSWER)
    assert accepted(trail) == "It is 2,417.53 NOK."
