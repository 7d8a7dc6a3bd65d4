"""A chain by its path, or a ready-made one by its name."""

from pathlib import Path

from beanchain import limits
from beanchain.decoding import read_text
from beanchain.errors import Problem, nearest
from beanchain.saved_chains.saved import SavedChain, read_chain


def ready_made() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).with_name("ready").glob("*.toml"))}


def ready_made_chains() -> dict[str, SavedChain]:
    return {name: read_chain(path.read_text("utf-8"), name) for name, path in ready_made().items()}


def chain_path(name: str) -> Path:
    """A file of that name comes before a ready-made chain."""
    path, shipped = Path(name), ready_made()
    if name in shipped and not path.is_file():
        return shipped[name]
    if not path.exists() and not path.suffix and path.name == name:
        hint = f"Nearest: {', '.join(nearest(name, shipped))}. See them all: beanchain run --list"
        raise Problem(f'No file or ready-made chain is called "{name}".', hint)
    return path


def find_chain(name: str) -> SavedChain:
    return read_chain(read_text(chain_path(name), "chain", limits.CHAIN_FILE_BYTES).text, name)
