"""The standard reports as steps. What counts in each is decided by the measures' own lowering."""

from beanchain.query import statements as s
from beanchain.query.lowering.bench import Bench, Steps
from beanchain.query.lowering.statements.ageing import ageing
from beanchain.query.lowering.statements.balance_sheet import balance_sheet
from beanchain.query.lowering.statements.cash_flow import cash_flow
from beanchain.query.lowering.statements.holdings import holdings
from beanchain.query.lowering.statements.income import income_statement, spending_change
from beanchain.query.lowering.statements.repeats import duplicates, recurring
from beanchain.query.lowering.statements.trial_balance import trial_balance
from beanchain.query.lowering.statements.unsettled import aged_items, unpaired_transfers
from beanchain.store import Table


def statement_steps(statement: s.Statement, bench: Bench) -> Steps[Table]:
    match statement:
        case s.IncomeStatement():
            return income_statement(statement, bench)
        case s.BalanceSheet():
            return balance_sheet(statement, bench)
        case s.CashFlow():
            return cash_flow(statement, bench)
        case s.TrialBalance():
            return trial_balance(statement, bench)
        case s.Ageing():
            return ageing(statement, bench)
        case s.SpendingChange():
            return spending_change(statement, bench)
        case s.Holdings():
            return holdings(statement, bench)
        case s.OpenItems():
            return aged_items(statement, bench)
        case s.Recurring():
            return recurring(statement, bench)
        case s.Duplicates():
            return duplicates(statement, bench)
        case s.UnpairedTransfers():
            return unpaired_transfers(statement, bench)
