"""The peak memory of listing every posting, in each format, beside bean-query's."""

import argparse
import tempfile
from pathlib import Path

import tomli_w

from benchmarks.harness import Contender, installed, print_header, print_row, run
from benchmarks.ledgers import generate

_COLUMNS = ["date", "flag", "payee", "narration", "account", "number", "currency", "tags"]
_FORMATS = ("csv", "json", "text", "markdown", "html")


def compare(size: int, folder: Path) -> None:
    ledger, chain, listing = generate(size, folder).main, folder / "all.toml", folder / "listing"
    steps = [{"op": "select_column", "columns": _COLUMNS}]
    chain.write_text(tomli_w.dumps({"version": 1, "steps": steps}), encoding="utf-8")
    environment = {
        "BEANCHAIN_CACHE_DIR": str(folder / "cache"),
        "BEANCHAIN_MEMORY_MIB": "512",
        "BEANCOUNT_LOAD_CACHE_FILENAME": str(folder / "picklecache"),
    }

    def mib_of(program: str, *arguments: str | Path) -> float:
        return run(Contender(program, [installed(program), *arguments], environment)).mib

    def lines_written() -> int:
        with listing.open("rb") as file:
            return sum(1 for _ in file)

    mib_of("beanchain", "schema", ledger)  # these two fill the caches
    mib_of("bean-check", ledger)
    peer = mib_of("bean-query", "-f", "csv", "-o", listing, ledger, f"SELECT {', '.join(_COLUMNS)}")
    rows = lines_written() - 1
    print_header(f"{rows:,} rows", "Peak MiB", "Over bean-query")
    print_row(["bean-query, csv", f"{peer:,.0f}", ""])
    for format in _FORMATS:
        ours = mib_of("beanchain", "run", ledger, chain, "-f", format, "-o", listing)
        if lines_written() <= rows:
            raise RuntimeError(f"The listing as {format} has fewer rows than bean-query's.")
        print_row([f"Beanchain, {format}", f"{ours:,.0f}", f"{ours / peer:.2f}"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=100_000, help="in transactions")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.size, Path(scratch))
