"""Runs the pairing, and gives its trail the proof, the findings and a verdict."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from beanchain.chain import Finish, Trail
from beanchain.chain.number_text import trimmed
from beanchain.chain.trail import Check, Exhibit
from beanchain.errors import Declined, Problem
from beanchain.planners.replay import Replay
from beanchain.reconcile.account import guess_account
from beanchain.reconcile.brief import brief_of
from beanchain.reconcile.findings import Finding, Money, find
from beanchain.reconcile.leftovers import Leftover, read_leftovers
from beanchain.reconcile.pairing import Pairing
from beanchain.reconcile.proof import Proof, prove
from beanchain.store import Column, Row
from beanchain.tables import Signs
from beanchain.workspace import Workspace

_PROOF_COLUMNS = (
    Column("item", "text"),
    *(Column(name, "decimal", "currency") for name in ("statement", "ledger", "difference")),
    Column("currency", "text"),
)
_FINDING_COLUMNS = (Column("kind", "text"), Column("finding", "text"))


@dataclass(frozen=True)
class Reconciliation:
    pairing: Pairing
    trail: Trail
    proof: Proof
    leftovers: list[Leftover]
    findings: list[Finding]
    paired: str  # the table that the match step made


def reconcile(workspace: Workspace, pairing: Pairing) -> Reconciliation:
    planner = Replay(pairing.operations, Finish(pairing.reading), "reconcile")
    trail = workspace.run(f"Reconcile {pairing.statement.name} with {pairing.account}", planner)
    if trail.answer is None:
        raise Problem(trail.reason, trail.hint)
    places = workspace.catalog.places.get(pairing.book.currency, 2)
    money = partial(_money, places, pairing.book.currency)
    paired = trail.steps[-2].name
    proof, leftovers = prove(pairing, paired), read_leftovers(pairing, paired)
    findings = find(pairing, paired, leftovers, proof, money)
    faults = list(_faults(pairing, proof, money))
    agrees = not (leftovers or faults or pairing.statement.faults)
    faults += _other_account(workspace, pairing, leftovers)
    first = trail.steps[0]
    notes = tuple(Check("reading", note, "note") for note in pairing.statement.notes)
    text = _summary(pairing, proof, leftovers, agrees, money)
    exhibits = proved, found = _exhibits(proof, findings, places, pairing.book.currency)
    every_row = workspace.preview_rows is None
    trail = replace(
        trail,
        answer=replace(trail.answer, text=text),
        steps=(replace(first, checks=notes + first.checks), *trail.steps[1:]),
        assumptions=(*pairing.assumptions, *trail.assumptions),
        warnings=(*trail.warnings, *pairing.warnings, *faults),
        attention=trail.attention or not agrees,
        exhibits=exhibits,
        brief=brief_of(trail.answer, found, proved, with_matched=every_row),
    )
    return Reconciliation(pairing, trail, proof, leftovers, findings, paired)


def _money(places: int, currency: str, amount: Decimal) -> str:
    return f"{trimmed(amount, places):,f} {currency}"


def _faults(pairing: Pairing, proof: Proof, money: Money) -> Iterator[str]:
    if proof.statement.gap:
        yield (
            f"{pairing.statement.name} does not add up: its closing balance is "
            f"{money(proof.statement.gap)} from its opening balance plus its lines."
        )
    if proof.opening_difference:
        yield (
            f"The statement and the ledger already differ by {money(proof.opening_difference)} "
            f"before {pairing.period.start}. Look for it in the statement before this one."
        )


def _other_account(workspace: Workspace, pairing: Pairing, leftovers: list[Leftover]) -> list[str]:
    """When most lines are missing, the likeliest cause is the wrong --account."""
    statement = pairing.statement
    if sum(row.status == "only_in_statement" for row in leftovers) * 2 > len(statement.lines) > 2:
        with suppress(Declined):
            other = guess_account(workspace.database, workspace.catalog, statement).name
            if other not in pairing.book.names:
                return [f"Most amounts of {statement.name} are in {other}. Is that its account?"]
    return []


def _summary(
    pairing: Pairing, proof: Proof, leftovers: list[Leftover], agrees: bool, money: Money
) -> str:
    counts = Counter(row.status for row in leftovers)
    lines = len(pairing.statement.lines)
    matched = lines - counts["only_in_statement"] - counts["amount_differs"]
    parts = [f"{matched:,} of {lines:,} {'line' if lines == 1 else 'lines'} matched"]
    for status, words in (
        ("amount_differs", "with another amount"),
        ("only_in_statement", "only in the statement"),
        ("only_in_ledger", "only in the ledger"),
    ):
        if counts[status]:
            parts.append(f"{counts[status]:,} {words}")
    closing = proof.statement.closing
    if not proof.difference:
        end = "The statement has no balance to check"
        end = end if closing is None else f"Both close at {money(closing)}"
    else:
        what = "movements" if closing is None else "closing balances"
        end = f"The {what} differ by {money(proof.difference)}"
        end += ", only because of postings dated outside the period" if agrees else ""
    if pairing.statement.signs is Signs.ASSUMED:
        end += ". This assumes that every line is money in, which nothing confirms"
    return f"{'Reconciled' if agrees else 'Not reconciled'}: {', '.join(parts)}. {end}."


def _exhibits(
    proof: Proof, findings: list[Finding], places: int, currency: str
) -> tuple[Exhibit, Exhibit]:
    rows: list[Row] = [
        (
            item,
            *(None if figure is None else trimmed(figure, places) for figure in figures),
            currency,
        )
        for item, *figures in proof.rows()
    ]
    found = tuple((finding.kind, finding.text) for finding in findings)
    return (
        Exhibit("proof", "Proof", _PROOF_COLUMNS, tuple(rows)),
        Exhibit("findings", "To look at", _FINDING_COLUMNS, found),
    )
