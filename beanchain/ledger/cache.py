"""Where built ledgers are kept between commands: one private folder for each ledger.

A folder holds a database under a name that is never used twice, and a manifest that names it.
The manifest is moved into place last, so a reader finds a whole build or none.
"""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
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

    def ledger(self) -> Path | None:
        try:
            return Path(os.fsdecode((self.folder / "ledger").read_bytes()))
        except OSError:
            return None

    def is_wanted(self) -> bool:
        """A finished build of a ledger that is still there, and was not deleted or encrypted."""
        ledger = self.ledger()
        return bool(self.last_used() and ledger and os.access(ledger, os.F_OK))

    def prepare(self, main: Path) -> None:
        root = self.folder.parent
        root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (root, self.folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        if not self.is_private():
            self.folder.chmod(0o700)
            self.empty()
        if self.ledger() != main:
            self.write(self.folder / "ledger", os.fsencode(main))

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
            if path.name not in ("lock", "ledger") and path not in keep:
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
def claimed(slot: Slot | None, main: Path, limit: int) -> Iterator[Slot | None]:
    """The slot, once no other command is building in it; None if it cannot be written to.

    Afterwards the whole cache is cut down to `limit` bytes.
    """
    with contextlib.ExitStack() as stack:
        ours = None
        if slot:
            stack.callback(_trim, limit)
            with contextlib.suppress(OSError):
                slot.prepare(main)
                ours = slot if stack.enter_context(slot.locked()) else None
        yield ours


def _trim(limit: int) -> None:
    """Drop what is not wanted, and the ledgers unused for longest until the rest fit."""
    total = 0
    for slot in slots():
        size = slot.size()
        if slot.is_wanted() and total + size <= limit:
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
