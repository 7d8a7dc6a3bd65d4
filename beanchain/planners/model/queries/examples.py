"""Worked examples of whole queries, on a made-up ledger. Tests run them."""

from beanchain.planners.model.queries.reply import SMALL_TALK, Citation, Proposal


def _asking(query: str, cites: dict[str, str], english: str = "", say: str = "") -> Proposal:
    return Proposal(english, [Citation(*cite) for cite in cites.items()], query, "query", say)


_MOORING, _SAILS = "in Expenses:Mooring", "in Expenses:Sails"
_CHANGE = "the second minus the first"

QUERY_EXAMPLES = {
    "My partner is curious. What did we fritter on mooring each month in 2021?": _asking(
        f"net expenses {_MOORING}, by month, 2021",
        {"My partner is curious": SMALL_TALK, "What did we fritter": "net expenses",
         "on mooring": _MOORING, "each month": "by month", "in 2021": "2021"},
    ),
    "Who paid us most, leaving out #salvage?": _asking(
        "income not tagged #salvage, by payee, to date, the highest",
        {"Who": "by payee", "paid us": "income", "most": "the highest",
         "leaving out #salvage": "not tagged #salvage"},
    ),
    "Wie hoch war der Kontostand der Bank Ende 2021?": _asking(
        "balance in Assets:Bank, the end of 2021",
        {"What was the balance": "balance", "of the bank": "in Assets:Bank",
         "at the end of 2021": "the end of 2021"},
        english="What was the balance of the bank at the end of 2021?",
        say="Der Kontostand war {answer}.",
    ),
    "How did mooring change from 2020 to 2021?": _asking(
        f"net expenses {_MOORING}, 2020; and net expenses {_MOORING}, 2021; {_CHANGE}",
        {"How did": _CHANGE, "mooring": f"net expenses {_MOORING}", "change": _CHANGE,
         "from 2020": "2020", "to 2021": "2021"},
    ),
    "Mooring in the month we got the new canvas": _asking(
        f"net expenses {_MOORING}, in the same month as the day of (transactions {_SAILS}, "
        "by day, to date, the earliest), to date",
        {"Mooring": f"net expenses {_MOORING}", "in the month we got": "in the same month as",
         "the new canvas": _SAILS},
    ),
    "Should we sell the ketch?": Proposal(move="decline", say="A ledger cannot give advice."),
}  # fmt: skip
