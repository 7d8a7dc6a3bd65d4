"""Fava's budget lines, each with the days on which it is in force."""

from beanchain.books.marking import Connection

_EVERY = "replace(regexp_replace(lower(arguments[2]), 'ly$', ''), 'dai', 'day')"  # or "daily"
_LENGTHS = ("day", "week", "month", "quarter", "year")


def list_budgets(connection: Connection) -> None:
    """Fill the table `budgets`. A line holds until the next one of its account and currency.

    Its account need not be open itself: a parent can have a budget.
    """
    connection.execute(
        f"""DELETE FROM budgets;
        INSERT INTO budgets
        SELECT date, lead(date) OVER (PARTITION BY account, currency ORDER BY place) - 1,
            account, kind, every, number, currency, file, line
        FROM (
            SELECT rowid AS place, date, arguments[1] AS account, {_EVERY} AS every,
                TRY_CAST(split_part(arguments[3], ' ', 1) AS DECIMAL(38, 18)) AS number,
                split_part(arguments[3], ' ', 2) AS currency, file, line
            FROM custom_directives WHERE type = 'budget'
        )
        JOIN (SELECT DISTINCT split_part(account, ':', 1) AS root, kind FROM accounts)
            ON root = split_part(account, ':', 1)
        WHERE every IN {_LENGTHS} AND number NOTNULL AND currency <> ''
        ORDER BY place"""
    )
