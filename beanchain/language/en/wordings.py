"""Wordings that settle a close call, where a word's sense alone does not.

Each is a pattern for `Term.says`: it must match all of a term's words, in the singular.
"""

# Asking and pointing
HOW = r"how"
ASKS_HOW = r"how.*"
EITHER_WAY = r"(.* )?or( .*)?"  # "up or down"
BARE_DIRECTION = r"up|down"
BARE_ALL = r"(all|everything)\b.*"
THIS = r"this"
IT = r"it"
DEMONSTRATIVE = r"(that|this|those)\b.*"
MORE = r"more\b.*"
BARE_MOST = r"most|least"
BUSIEST = r"busiest|quietest"

# Times
OCCASIONS = r"(.* )?time"
BARE_TIME = r"time"
YEAR_ON_YEAR = r"(year|yoy)\b.*"
THE_SAME_TIME = r"(.* )?(same|this)( .*)?"
END = r"end"
THROUGH = r"through"
GRAINS = ("month", "quarter", "week")

# Verbs
SPEND = r"(spend|spent)\b.*"
PAY = r"pay"
PAID = r"(.* )?paid( .*)?"
WE_CHARGE = r"(we|i) charge"
BEEN_PAID = r"been paid"
MAKE = r"(make|made)\b.*"
USE = r"(use|used)\b.*"
RAISE = r"rais.*"
BLOW = r"(blow|blew|blown)\b.*"
LOSE = r"los[et]"
HARVEST = r"(.* )?harvest.*"
LEFT = r"left"
LEFT_OVER = r"left.*"
DUE = r"due"
COME_IN = r"(.* )?in"
GO_THROUGH = r"(.* )?through"
FROM_US = r"from\b.*"
MONEY_IN = r"money\b.*"

# Nouns that may be names in the ledger too
ACCOUNT = r"account"
ACTIVITY = r"activity"
BANK = r"bank"
CARD = r"card"
CREDIT_CARD = r"credit\b.*"
CASH = r"cash"
CURRENT_ASSETS = r"current asset"
DIRECTIVE = r"note|document"
EXPENSE = r"expense"
EXPENSE_OF_A_KIND = r"expense\b.*"
FEE = r"fee"
GROSS = r"gross"
PAYEE = r"payee"
PURCHASE = r"purchase"
RETURN = r"return"
SALE = r"sale"
PROCEEDS = r"sale|proceed"
SAVINGS = r"saving"
STORE = r"store\b.*"
DEBTOR = r"(.* )?debtor"
CREDITOR = r"(.* )?creditor"

# Those who pay us, with the concept of the income that makes them so.
PAYERS_OF = {"donor": "charity", "member": "membership"}
