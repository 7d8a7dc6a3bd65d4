"""Noting what a plugin's result depends on: its environment, its modules and what it reads."""

import contextlib
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from beanchain.ledger.inputs import Inputs, digest

_OUTSIDE_WORLD = {"socket.connect", "subprocess.Popen", "os.system", "sqlite3.connect"}
_INSTALLED = tuple(
    sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib", "purelib", "platlib")
)
_watching: ContextVar[Inputs | None] = ContextVar("watching", default=None)
_libraries: set[str] = set()  # the modules that a plugin imported, and that stay imported


@contextlib.contextmanager
def watched(plugins: set[str], folders: list[str], inputs: Inputs) -> Iterator[None]:
    """Around the run of these plugins, which may also be imported from `folders`."""
    inputs.note("day", "")
    inputs.note("python", "")
    for folder in folders:
        inputs.note("modules", folder)
    if not _libraries.isdisjoint(sys.modules):
        inputs.cacheable = False  # they are not read again, and may have changed on disk
    _install_audit_hook()
    finder = _FreshFinder(plugins, inputs)
    saved_path, saved_bytecode = list(sys.path), sys.dont_write_bytecode
    sys.path[:0], sys.dont_write_bytecode = folders, True
    sys.meta_path.insert(0, finder)
    invalidate_caches()  # of the folders' listings
    token = _watching.set(inputs)
    try:
        yield
    finally:
        _watching.reset(token)
        sys.meta_path.remove(finder)
        sys.path[:], sys.dont_write_bytecode = saved_path, saved_bytecode
        for name in finder.fresh:  # so that the shell's next load runs the plugin as it is then
            sys.modules.pop(name, None)


class _FreshFinder:
    """Notes each module that is imported, and has plugins and the user's own compiled anew.

    Python trusts a `.pyc` whose source has the same size and second, which an edit can keep.
    """

    def __init__(self, plugins: set[str], inputs: Inputs) -> None:
        self._plugins = plugins
        self._packages = {name.partition(".")[0] for name in plugins} - {"beancount"}
        self._inputs = inputs
        self.fresh: list[str] = []

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if finder is not self)
        with _unwatched():
            spec = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
            package = name.partition(".")[0]
            is_plugin = name in self._plugins or package in self._packages
            if is_plugin or package not in {"beancount", *sys.stdlib_module_names}:
                for folder in path or ():
                    self._inputs.note("modules", folder)
                if spec:
                    self._take_note(spec, is_plugin)
        return spec

    def _take_note(self, spec: ModuleSpec, is_plugin: bool) -> None:
        if spec.origin is None:
            self.fresh.append(spec.name)
        elif isinstance(spec.loader, SourceFileLoader) and (
            is_plugin or not _is_installed(spec.origin)
        ):
            source = Path(spec.origin).read_bytes()
            self._inputs.note("file", spec.origin, digest(source))
            spec.loader = _FreshLoader(spec.name, spec.origin, source)
            self.fresh.append(spec.name)
        else:
            self._inputs.note("file", getattr(spec.loader, "archive", spec.origin))
            _libraries.add(spec.name)


class _FreshLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, source: bytes) -> None:
        super().__init__(name, path)
        self._source = source

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._source, self.path, "exec", dont_inherit=True)


def _is_installed(path: str) -> bool:
    return path.startswith(_INSTALLED) or f"{os.sep}site-packages{os.sep}" in path


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Note the files and folders that a plugin reads, such as its own rules."""
    if (inputs := _watching.get()) is None:
        return
    if event in _OUTSIDE_WORLD:
        inputs.cacheable = False
    elif event in ("open", "os.listdir", "os.scandir") and not isinstance(arguments[0], int):
        writes = event == "open" and arguments[2] & os.O_WRONLY
        path = Path(os.fsdecode(arguments[0] or "."))
        # The finder notes modules. A package's data is read by the same machinery.
        by_importlib = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
        importing = by_importlib and (event != "open" or path.suffix in (".py", ".pyc"))
        if not (writes or importing):
            with _unwatched():  # noting a file opens it too
                inputs.note("file" if event == "open" else "folder", str(path))


@contextlib.contextmanager
def _unwatched() -> Iterator[None]:
    token = _watching.set(None)
    try:
        yield
    finally:
        _watching.reset(token)
