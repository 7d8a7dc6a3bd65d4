"""Which postings of sales tax were charged on sales, paid on purchases, or settle a return."""

from beanchain.books import Role
from beanchain.books.naming import concepts_by_word, part_words
from beanchain.ops import Aggregate, GroupBy, Join
from beanchain.query.lowering.bench import Bench, Steps, add, keep
from beanchain.query.lowering.conditions import is_among
from beanchain.query.measures import TaxSide
from beanchain.store import Table

_IS_TAX = is_among("role", [Role.SALES_TAX])
_OF_A_TRANSACTION = [
    Aggregate("tax", "sum", "abs(number)", _IS_TAX),
    Aggregate("size", "sum", "abs(number)"),
    Aggregate("sales", "count", where=f"kind = 'income' OR {is_among('role', [Role.RECEIVABLE])}"),
    Aggregate("flows", "count", where="kind IN ('income', 'expenses')"),
    Aggregate("equity", "count", where="kind = 'equity'"),
]
# Tax is half or more of the postings that settle a return, and under a fifth of a sale's.
_SETTLES = "tax * 3 > size"


def on_sides(rows: Table, sides: tuple[TaxSide, ...], bench: Bench) -> Steps[Table]:
    """An account's name tells its side. Where one account takes both, the transaction does."""
    rows = yield from bench.only(rows, _IS_TAX)
    whole = yield Join(rows.name, "semi", ["txn_id"], source=bench.postings.name)
    whole = yield GroupBy(["txn_id"], _OF_A_TRANSACTION, source=whole.name)
    rows = yield Join(whole.name, "inner", ["txn_id"], source=rows.name)
    cases = {"equity > 0 AND flows = 0": "opening"}
    named = {side: _accounts_of(side, bench) for side in ("input", "output")}
    if named["input"]:  # tax on an import is paid by itself
        cases[f"{is_among('account', named['input'])} AND number = tax"] = "input"
    cases[_SETTLES] = "settlement"
    cases |= {is_among("account", names): side for side, names in named.items() if names}
    cases["sales > 0"] = "output"
    tests = " ".join(f"WHEN {test} THEN '{side}'" for test, side in cases.items())
    rows = yield add(rows, "tax_side", f"CASE {tests} ELSE 'input' END")
    if "settlement" not in sides and bench.has_rows(rows, "tax_side = 'settlement'"):
        bench.note("entries that settle a tax return are left out")
    return (yield keep(rows, is_among("tax_side", sides)))


def _accounts_of(side: str, bench: Bench) -> list[str]:
    def concepts(account: str) -> set[str]:
        words = tuple(word for part in account.split(":")[1:] for word in part_words(part))
        return set().union(*concepts_by_word(words, {}))

    accounts = bench.workspace.catalog.books.having(Role.SALES_TAX)
    inputs = [name for name in accounts if "=input_vat" in concepts(name)]
    # A ledger's only tax account takes both sides, though it be called "VAT payable".
    outputs = [name for name in accounts if inputs and "=output_vat" in concepts(name)]
    return inputs if side == "input" else outputs
