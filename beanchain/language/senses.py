"""Everything that a word can mean. A language's lexicon maps its words to these."""

from enum import Enum


class Sense(Enum):
    """A key of the lexicon such as "verb.spent" is the member SPENT of the family Verb."""

    __hash__ = object.__hash__  # much faster than the hash of its name


class Ask(Sense):
    WHAT = "what"
    WHICH = "which"
    WHO = "who"
    WHERE = "where"
    WHEN = "when"
    AMOUNT = "how much"
    DURATION = "how long"
    SHOW = "show"
    FIND = "find"


class Verb(Sense):
    """What happened to money, whether a verb or a noun says it. It bears on the measure."""

    SPENT = "spent"
    PAID = "paid"
    EARNED = "earned"
    GOT = "got"
    PROFIT = "profit"
    SAVED = "saved"
    SAVINGS_RATE = "savings rate"
    MARGIN = "profit margin"
    BALANCE = "balance"
    HELD = "held"
    OWED = "owed"
    RECEIVABLE = "owed to us"
    WORTH = "worth"
    NET_WORTH = "net worth"
    COST_BASIS = "cost basis"
    GAIN = "unrealised gain"
    GAINED = "gained"
    DEBITS = "debits"
    CREDITS = "credits"
    INFLOW = "money in"
    OUTFLOW = "money out"
    MOVEMENT = "movement"
    CASH_FLOW = "cash flow"
    REFUNDS = "refunds"
    PURCHASES = "before refunds"
    TRANSFER = "transferred"
    SENT = "sent"
    REPAID = "repaid"
    INVESTED = "invested"
    INVOICED = "invoiced"
    BILLED_US = "billed us"
    OPEN = "unpaid"
    SETTLED = "settled"
    PRICE = "price"
    TAKE_HOME = "take-home pay"


class Hint(Sense):
    """A shade of a word that has a sense of its own too. It settles close calls."""

    BUYING = "of goods, and not of a debt"
    PAYING = "either side may do it"
    CHARGING = "tax may be charged"
    COLLECTING = "of what was invoiced"
    LEFT = "of a debt: what is still owed"
    COSTLY = "a judgement of price"
    SPECIFIC = "a kind of purchase, which needs a name beside it"
    SHOPPING = "a shop, or a visit to one"
    USING = "a card is used, and so is petrol"
    PERSON = "a pronoun that stands for someone"
    CUSTOMER = "one who pays us"
    SUPPLIER = "one whom we pay"
    BOTH = "each of two"
    IN_THE_BOOKS = "a value as it was booked"
    HEADS = "people, whom a ledger knows only if they paid or were paid"
    ALSO_A_PAYEE = "a name that is a word for payees too, as an account Clients is"
    DEEPER = "a breakdown of the last answer"
    STILL = "it has not stopped"
    OF_MANY = "before a plural, it is about their number"
    AVAILABLE = "of a card: its limit less its debt"
    AFTER_TAX = "only pay has such a figure"
    SOME = "anything, as against everything"
    IN_FULL = "of a debt: all of it"
    PASSIVE = "got paid, which its subject may be the one to do"
    OF_THE_LEDGER = "money in or out, which needs no account"
    RECEIPT = "a word for what a list shows"
    CROSSED = "rows against columns"
    JOURNEY = "a trip, which may be to a shop"
    TAX_RETURN = "the form that reports a period's sales tax"
    RECLAIMING = "of sales tax on purchases"
    REMITTING = "of sales tax that is paid to the authority"
    LENDING = "it may only say which money is meant"
    PRINCIPAL = "the part of an instalment that is no interest"
    REIMBURSING = "of money that was laid out for someone else"


class Noun(Sense):
    """What rows can be."""

    CATEGORY = "category"
    SUBCATEGORY = "subcategory"
    ACCOUNT = "account"
    PAYEE = "payee"
    TAG = "tag"
    TRIP = "trip"
    LINK = "link"
    CURRENCY = "currency"
    HOLDING = "holding"
    WEEKDAY = "weekday"
    KEY = "key of metadata"


class Row(Sense):
    """Words for one transaction."""

    TRANSACTION = "transaction"
    OCCASION = "occasion"
    PAYMENT = "payment"
    INVOICE = "invoice"
    BILL = "bill"


class Unit(Sense):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"
    FISCAL_YEAR = "fiscal year"


class Stat(Sense):
    TOTAL = "total"
    COUNT = "count"
    AVERAGE = "average"
    MEDIAN = "median"
    SHARE = "share"
    RATIO = "ratio"
    LIST = "list"
    RUNNING = "running total"
    PIVOT = "table"
    BREAKDOWN = "breakdown"
    TREND = "trend"


class Extreme(Sense):
    MOST = "most"
    TOP = "top"
    LEAST = "least"
    BEST = "best"
    WORST = "worst"
    LATEST = "latest"
    EARLIEST = "earliest"


class Order(Sense):
    DOWN = "highest first"
    UP = "lowest first"


class Prep(Sense):
    AT = "at"
    TO = "to"
    INTO = "into"
    FROM = "from"
    OUT_OF = "out of"
    WITH = "with"
    USING = "paid with"
    ON = "on"
    IN = "in"
    ACROSS = "across"
    OF = "of"
    FOR = "for"
    BY = "by"


class Join(Sense):
    AND = "and"
    ALSO = "and also"
    OR = "or"
    BUT = "but"
    MINUS = "minus"
    OVER = "divided by"


class Mark(Sense):
    PAUSE = "comma"
    BRACKET = "opening bracket"
    STOP = "full stop"
    QUESTION = "question mark"


class Change(Sense):
    ANY = "changed"
    UP = "rose"
    DOWN = "fell"


class Compare(Sense):
    MORE = "more"
    LESS = "less"
    SAME = "as much"
    EQUAL = "the same"


class State(Sense):
    DUPLICATE = "entered twice"
    SAME = "the same in payee, day or amount"
    UNPAIRED = "without an opposite leg"
    DEARER = "dearer than before"
    OVERDUE = "overdue"
    NOT_DUE = "not yet due"
    PART_PAID = "partly paid"
    PENDING = "pending"
    CLEARED = "cleared"
    FOREIGN = "in foreign money"
    FUTURE = "dated ahead"
    UNINVESTED = "waiting at a broker"
    UNTAGGED = "without a tag"


class Sign(Sense):
    POSITIVE = "above zero"
    NEGATIVE = "below zero"
    ZERO = "zero"


class Tax(Sense):
    WITH = "sales tax included"
    WITHOUT = "sales tax left out"


class Back(Sense):
    """A word that points back at something."""

    THING = "it"
    THERE = "there"
    ELSEWHERE = "elsewhere"
    REST = "the rest"
    PERIOD = "that year"
    DAY = "that day"


class Previous(Sense):
    YEAR = "a year earlier"
    PERIOD = "one period earlier"


class Since(Sense):
    """How dates stand to the day of an event. The values are those of the query's `Relation`."""

    SINCE = "since"
    AFTER = "after"
    BEFORE = "before"
    UNTIL = "through"
    DAY = "on"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


class Bank(Sense):
    STATEMENT = "statement"
    MISSING = "missing from"
    ONLY = "only on"
    DIFFERING = "with another amount"
    MATCHED = "matched"


class Beyond(Sense):
    """What a ledger cannot say or do, with the reason that is given."""

    ADVICE = "That asks for advice, which a ledger cannot give."
    FUTURE = "That asks about the future, which a ledger cannot know."
    RULE = "That depends on which accounts count, and the ledger does not say."
    CAUSE = "That asks for a cause or a what-if, which a ledger does not record."
    PROMPTNESS = "I cannot tell which invoices were paid on time."
    DUTY = "That asks what should be paid, and a ledger records what was."
    CREDIT_LIMIT = "A ledger does not know a card's limit."
    REFUNDING = "A ledger does not mark the refunds that you gave."
    SEASON = "That time has no fixed days."
    EDIT = "That asks to change the ledger, and I only read it."


class Cue(Sense):
    """Senses with no family. In the lexicon, what follows a dot is the term's `value`."""

    NAME = "a name in the ledger"
    TEXT = "words to look for"
    NUMBERED = "accounts by their numbers"
    PERIOD = "a period"
    NUMBER = "a number"
    CURRENCY = "a currency"
    LIMIT = "a test against a number"
    AGE = "more than so many days old"
    FACTOR = "a multiple"
    MEASURE = "the measure of the last question"
    GLOSSED = "an unknown word that brackets explain"
    FILTER = "a filter that is already made"
    NOT = "its inner terms are left out"
    BUT_THE_TOP = "the rows that its inner terms rank first are left out"
    INCLUDING = "its inner terms are kept in"
    DENIAL = "the sentence is negated"
    ONLY = "only, where it is not tied to a phrase"
    ALWAYS = "always"
    ANY = "any"
    ALL = "all"
    EVERYTHING = "everything"
    EACH = "each"
    TOGETHER = "together"
    DISTINCT = "different"
    INDIVIDUAL = "individual"
    UNITS = "shares or units"
    EDGE = "the end of"
    NTH = "second or third"
    DAYS = "days of the week"
    BOOKKEEPING = "closing entries and their like"
    TOPIC = "a figure that is asked for by name, or a word that only such a figure has a use for"
    NOW = "now"
    SO_FAR = "so far"
    EVER = "ever"
    LIFELONG = "over the years"
    CONVERT = "converted"
    DENOMINATED = "denominated"
    OWN_TRANSFERS = "transfers between our own accounts are left out"
    OBLIGED = "must or should be"
    ALLOTTED = "booked to something, or budgeted for it"
    GROSS = "gross"
    NET = "net"
    ROUGHLY = "roughly"
    THAN = "than"
    BOUND = "over or under"
    BETWEEN = "between"
    VERSUS = "versus"
    COMPARISON = "compare"
    CLAIM = "a yes or a no is asked for"
    INVERTED = "the clause opens as a yes-or-no question does"
    HABIT = "the present tense of what is usually done"
    RELATIVE = "a clause about the noun before it begins"
    AXIS = "a side of a table"
    TAGGED = "has some tag"
    PARTICLE = "the loose half of a verb"
    TAKES = "a verb that may have a loose half"
    LIKEWISE = "the text goes on from the last question"


class Role(Enum):
    """The job that the grammar gave to a noun, or to a number."""

    __hash__ = object.__hash__

    BY = "by month"
    PER = "per month"
    EACH = "each month"
    EVERY = "every month"
    LY = "monthly"
    RATE = "a month"
    WHICH = "which month"
    RANKED = "the dearest month"
    COUNTED = "how many months"
    AVERAGED = "the average month"
    ANY = "any month"
    ALL = "all the months"
    ONLY = "only groceries"
    HOW_MANY = "the three months"
    OF_ROWS = "purchases over 100"
    TIMES = "more than three times"
    LACKED = "without fuel"
    OTHERS = "against everywhere else"
    DENIED = "was not paid by card"
