"""Where built ledgers are kept between commands: one private folder for each ledger.

A folder holds a database under a name that is never used twice, and a manifest that names it.
The manifest is moved into place last, so a reader finds a whole build or none.
"""

import contextlib
import os
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from beanchain.ledger.inputs import digest

_KEY_LENGTH = 32
_PATIENCE_SECONDS = 300


def cache_folder() -> Path | None:
    """None when there is no home folder to keep it in."""
    if named := os.environ.get("BEANCHAIN_CACHE_DIR"):
        return Path(os.path.expanduser(named)).absolute() / "ledgers"  # noqa: PTH111 (never raises)
    try:
        folder = user_cache_path("beanchain") / "ledgers"
    except (RuntimeError, KeyError):
        return None
    return folder if folder.is_absolute() else None


@dataclass(frozen=True)
class Slot:
    """One ledger's folder in the cache."""

    folder: Path

    @classmethod
    def of(cls, main: Path) -> "Slot | None":
        root = cache_folder()
        return cls(root / digest(os.fsencode(main))[:_KEY_LENGTH]) if root else None

    @property
    def manifest(self) -> Path:
        return self.folder / "manifest"

    def is_private(self) -> bool:
        """Figures are taken only from a folder that nobody else can have written to."""
        status = self.folder.stat()
        return sys.platform == "win32" or (
            status.st_uid == os.geteuid() and not status.st_mode & 0o077
        )

    def sources(self) -> list[Path]:
        """The files whose contents it may hold, the main one first."""
        try:
            names = (self.folder / "sources").read_bytes().split(b"\0")
        except OSError:
            return []
        return [Path(os.fsdecode(name)) for name in names]

    def note_sources(self, paths: Iterable[Path]) -> None:
        self.write(self.folder / "sources", b"\0".join(map(os.fsencode, paths)))

    def ledger(self) -> Path | None:
        return next(iter(self.sources()), None)

    def is_wanted(self) -> bool:
        """A finished build, none of whose files was deleted or encrypted since."""
        from beanchain.ledger.sources import is_clear_text  # a cached answer does without it

        sources = self.sources()
        return bool(self.last_used() and sources and all(map(is_clear_text, sources)))

    def prepare(self) -> None:
        root = self.folder.parent
        root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (root, self.folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        if not self.is_private():
            self.folder.chmod(0o700)
            self.empty()

    def fresh_path(self, suffix: str) -> Path:
        return self.folder / f"{os.urandom(8).hex()}{suffix}"

    def write(self, path: Path, content: bytes) -> None:
        draft = self.fresh_path(".draft")
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        draft.replace(path)

    def empty(self, keep: tuple[Path, ...] = ()) -> None:
        """Commands that have a database open can go on reading it."""
        for path in self._files():
            if path.name not in ("lock", "sources") and path not in keep:
                with contextlib.suppress(OSError):
                    path.unlink()

    def remove(self) -> None:
        for path in self._files():
            path.unlink(missing_ok=True)
        with contextlib.suppress(FileNotFoundError):
            self.folder.rmdir()

    def size(self) -> int:
        total = 0
        for path in self._files():
            with contextlib.suppress(OSError):
                total += path.stat().st_size
        return total

    def last_used(self) -> float:
        """Zero for what a killed build left behind."""
        try:
            return self.manifest.stat().st_mtime
        except OSError:
            return 0

    @contextlib.contextmanager
    def locked(self, patience: float = _PATIENCE_SECONDS) -> Iterator[bool]:
        """Let one command build while the others wait. Yields whether the lock was got.

        The system frees the lock of a killed command. Only time is lost without it.
        """
        descriptor = os.open(self.folder / "lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            deadline = time.monotonic() + patience
            while not (got := _try_lock(descriptor)) and time.monotonic() < deadline:
                time.sleep(0.05)
            yield got
        finally:
            os.close(descriptor)

    def _files(self) -> list[Path]:
        try:
            return list(self.folder.iterdir())
        except OSError:
            return []


def slots() -> list[Slot]:
    """Every ledger in the cache, the one used last first."""
    root = cache_folder()
    found = root.glob("[0-9a-f]" * _KEY_LENGTH) if root else ()
    return sorted(map(Slot, found), key=Slot.last_used, reverse=True)


@contextlib.contextmanager
def claimed(slot: Slot | None, limit: int | None) -> Iterator[Slot | None]:
    """The slot, once no other command is building in it; None if it cannot be written to.

    Afterwards, even with no slot or after a failed load, the whole cache is trimmed.
    """
    with contextlib.ExitStack() as stack:
        ours = None
        stack.callback(_trim, limit)
        if slot:
            with contextlib.suppress(OSError):
                slot.prepare()
                ours = slot if stack.enter_context(slot.locked()) else None
        yield ours


def _trim(limit: int | None) -> None:
    """Drop what is not wanted, and the ledgers unused for longest until the rest fit in `limit`."""
    total = 0
    for slot in slots():
        size = slot.size()
        if slot.is_wanted() and (limit is None or total + size <= limit):
            total += size
            continue
        with contextlib.suppress(OSError), slot.locked(patience=0) as idle:
            if idle:
                slot.remove()


def _try_lock(descriptor: int) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:  # some network file systems have no locks
            return True
    return True
