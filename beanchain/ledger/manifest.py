"""What the cache keeps beside a ledger's tables, and whether it can be trusted."""

import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from beanchain import __version__
from beanchain.ledger.cache import Slot
from beanchain.ledger.catalog import Catalog
from beanchain.ledger.inputs import Input, digest
from beanchain.store.engine import duckdb

_FORMAT = 2
_BLOCK_BYTES = 2**18


class Build(msgspec.Struct, frozen=True, kw_only=True):
    """All that a load gives, other than the tables."""

    inputs: tuple[Input, ...]
    catalog: Catalog
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    checkpoint: bytes = b""  # decoded only when the ledger was edited

    def files(self) -> tuple[Path, ...]:
        """The ledger's own, the main one first."""
        return tuple(Path(each.target) for each in self.inputs if each.kind == "ledger")

    def is_current(self) -> bool:
        return all(each.holds() for each in self.inputs)


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    made_by: str
    database: str
    database_checksum: int
    build: Build


def write_manifest(slot: Slot, database: Path, build: Build) -> None:
    manifest = Manifest(
        format=_FORMAT,
        made_by=_maker(),
        database=database.name,
        database_checksum=_checksum_of(database),
        build=build,
    )
    body = msgspec.msgpack.encode(manifest)
    slot.write(slot.manifest, _checksum(body) + body)


def read_manifest(slot: Slot) -> Manifest | None:
    """None unless it and its database are whole, private, and made by this very program."""
    try:
        content = slot.manifest.read_bytes()
        if content[:4] != _checksum(content[4:]) or not slot.is_private():
            return None
        manifest = msgspec.msgpack.decode(content[4:], type=Manifest)
        untouched = _checksum_of(slot.folder / manifest.database) == manifest.database_checksum
    except (OSError, msgspec.DecodeError):
        return None
    ours = (manifest.format, manifest.made_by) == (_FORMAT, _maker())
    return manifest if ours and untouched else None


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)


def _checksum_of(database: Path) -> int:
    """DuckDB checks a block only when a step reads it, and then it is too late to load instead."""
    checksum = 0
    with database.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum


@cache
def _maker() -> str:
    """The versions that made a build. Beancount's is read without the cost of importing it.

    The source of ledger/ and books/ counts too, as an install from git keeps its version number.
    """
    here = Path(__file__).parent
    books = [*here.with_name("books").glob("*.*"), *here.with_name("books").glob("merchants/*.*")]
    files = sorted([*here.glob("*.py"), *books])
    if (beancount := find_spec("beancount")) and beancount.origin:
        folder = Path(beancount.origin).parent
        files += [path for path in (folder / "VERSION", folder / "loader.py") if path.exists()]
    source = digest(b"".join(path.read_bytes() for path in files))
    return f"beanchain {__version__}, duckdb {duckdb.__version__}, {source}"
