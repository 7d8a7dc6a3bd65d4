"""What there is to ask about, in each format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from beanchain.chain.trail import Answer, Exhibit, Trail
from beanchain.periods import FiscalYear
from beanchain.render import Format, View, render
from beanchain.render.aligned import table_lines
from beanchain.render.fitting import GAP
from beanchain.render.grid import grid_of
from beanchain.render.lines import Line, Span, padded, prose, visible, width_of, wrapped
from beanchain.store import Column, Table, quote
from beanchain.store.database import SQL_TYPES

_INDENT = 2
_MOST_SPELLINGS = 3
_SIGILS = {"tags": "#"}
_NAMES_ALONE = ("payees", "tags", "currencies")


@dataclass(frozen=True)
class Overview:
    title: str
    summary: str
    today: date
    first_date: date | None
    last_date: date | None
    tables: tuple[Table, ...]
    lists: tuple[Exhibit, ...]  # the first column of each holds the names
    fiscal_year: FiscalYear
    examples: tuple[str, ...]
    warnings: tuple[str, ...]


def render_overview(overview: Overview, format: Format, view: View) -> str:
    match format:
        case "text":
            return view.screen.paint(overview_lines(overview, view))
        case "json":
            return _json(overview)
        case "sql":
            return "".join(map(_definition, overview.tables))
        case "csv":
            return render([_as_one_table(overview)], format, view)
    return render([_as_report(overview, view)], format, view)


def overview_lines(overview: Overview, view: View) -> list[Line]:
    width = view.screen.width
    lines = [*prose(overview.title, "bold", width), *prose(overview.summary, "", width)]
    if overview.fiscal_year.source:
        said = str(overview.fiscal_year)
        lines += prose(said[0].upper() + said[1:], "", width)
    sections = [] if view.quiet else [("Tables", _table_lines(overview.tables, width))]
    sections += [
        (f"{names.title} ({len(names.rows):,})", _list_lines(names, width))
        for names in _in_brief(overview.lists)
    ]
    if not view.quiet:
        sections.append(("Try asking", [prose(text)[0] for text in overview.examples]))
    for title, body in sections:
        if body:
            lines += [[], [Span(title, "bold cyan")]]
            lines += [[Span(" " * _INDENT), *line] for line in body]
    return lines


def _in_brief(lists: Sequence[Exhibit]) -> Iterator[Exhibit]:
    """For people, merchants stand for the payees, and only a few of their spellings are shown."""
    merchants = next((names.rows for names in lists if names.name == "merchants"), ())
    for names in lists:
        if names.name == "payees":
            yield replace(names, rows=merchants)
        elif names.name == "merchants":
            merged = [
                (name, found)
                for name, _, found in merchants
                if isinstance(found, list) and found != [name]
            ]
            rows = tuple((name, len(found), found[:_MOST_SPELLINGS]) for name, found in merged)
            columns = (
                Column("name", "text"),
                Column("spellings", "integer"),
                Column("such as", "list"),
            )
            yield Exhibit(names.name, "Payees with other spellings", columns, rows)
        else:
            yield names


def _table_lines(tables: Sequence[Table], width: int | None) -> list[Line]:
    heads = [f"{table.name} ({table.row_count:,})" for table in tables]
    margin = max(map(width_of, heads), default=0) + GAP
    return [
        [Span(padded("" if index else head, margin)), Span(part, "dim")]
        for head, table in zip(heads, tables, strict=True)
        for index, part in enumerate(
            wrapped(visible(", ".join(table.names)), width and width - margin - _INDENT)
        )
    ]


def _list_lines(names: Exhibit, width: int | None) -> list[Line]:
    """On a terminal, short names run across it; in a pipe each has a line, for grep."""
    if not names.rows:
        return []
    if names.name not in _NAMES_ALONE:
        fields = [field for field in grid_of(names.columns, names.rows) if any(field.cells)]
        return list(table_lines(fields, width and width - _INDENT))
    texts = [_SIGILS.get(names.name, "") + visible(str(row[0])) for row in names.rows]
    texts = sorted(texts, key=str.casefold) if names.name != "currencies" else texts
    step = max(map(width_of, texts)) + GAP
    across = max((width - _INDENT + GAP) // step, 1) if width else 1
    down = -(-len(texts) // across)
    return [[Span(padded(text, step)) for text in texts[row::down]] for row in range(down)]


def _json(overview: Overview) -> str:
    from beanchain.render.as_json import VERSION, dumps

    lists = {
        names.name: [
            {column.name: cell for column, cell in zip(names.columns, row, strict=True)}
            for row in names.rows
        ]
        for names in overview.lists
    }
    tables = [
        {
            "name": table.name,
            "row_count": table.row_count,
            "columns": [{"name": column.name, "type": column.type} for column in table.columns],
        }
        for table in overview.tables
    ]
    dates = {"first_date": overview.first_date, "last_date": overview.last_date}
    fiscal = overview.fiscal_year
    year = {"fiscal_year_start": f"{fiscal.month:02}-{fiscal.day:02}" if fiscal.source else None}
    head = {
        "version": VERSION,
        "title": overview.title,
        **dates,
        **year,
        "warnings": overview.warnings,
    }
    return dumps({**head, "tables": tables, **lists, "examples": overview.examples})


def _definition(table: Table) -> str:
    types = [
        "MAP(VARCHAR, VARCHAR)" if (c.name, c.type) == ("meta", "list") else SQL_TYPES[c.type]
        for c in table.columns
    ]
    columns = [f"  {visible(quote(n))} {t}" for n, t in zip(table.names, types, strict=True)]
    return f"CREATE TABLE {quote(table.name)} (\n" + ",\n".join(columns) + "\n);\n"


def _as_one_table(overview: Overview) -> Trail:
    rows = [("columns", f"{t.name}.{name}") for t in overview.tables for name in t.names]
    rows += [(names.name, str(row[0])) for names in overview.lists for row in names.rows]
    answer = Answer("", (Column("list", "text"), Column("name", "text")), tuple(rows))
    return Trail("answered", "", "", overview.today, answer=answer)


def _as_report(overview: Overview, view: View) -> Trail:
    tables = Exhibit(
        "tables",
        "Tables",
        (Column("table", "text"), Column("rows", "integer"), Column("columns", "list")),
        tuple((table.name, table.row_count, table.names) for table in overview.tables),
    )
    lists = tuple(_in_brief(overview.lists))
    questions = tuple((text,) for text in overview.examples)
    examples = Exhibit("examples", "Try asking", (Column("question", "text"),), questions)
    return Trail(
        status="answered",
        question=overview.title,
        planner="",
        today=overview.today,
        answer=Answer(overview.summary, (), ()),
        warnings=overview.warnings,
        exhibits=lists if view.quiet else (tables, *lists, examples),
    )
