import pytest

from beanchain.planners import choice


@pytest.fixture
def said():
    """The answer to a question in words, or the reason why there is none."""

    def answer(workspace, question):
        trail = choice.ask(workspace, question)
        return trail.answer.text if trail.answer else f"declined: {trail.reason}"

    return answer


@pytest.fixture
def entries():
    """A ledger from lines of "date | payee | narration | to account | amount | from account"."""

    def written(lines):
        text = 'option "operating_currency" "EUR"\n'
        for line in lines.strip().splitlines():
            day, payee, narration, debit, amount, credit = (p.strip() for p in line.split("|"))
            narration, hat, links = narration.partition(" ^")
            who = f'"{payee}" ' if payee else ""
            text += f'{day} * {who}"{narration}"{hat}{links}\n  {debit}  {amount} EUR\n  {credit}\n'
        return text

    return written
