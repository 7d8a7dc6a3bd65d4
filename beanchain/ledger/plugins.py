"""Running a ledger's plugins, and noting what their result depends on."""

import contextlib
import os
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from beancount import loader
from beancount.core import data

from beanchain.errors import Problem
from beanchain.ledger.inputs import Inputs, digest
from beanchain.ledger.parsing import Options

_OUTSIDE_WORLD = {"socket.connect", "subprocess.Popen", "os.system", "sqlite3.connect"}
_FAILURE = re.compile(r'Error (?:importing|applying plugin) "(.*?)"')
_INSTALLED = tuple(
    sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib", "purelib", "platlib")
)
_watching: ContextVar[Inputs | None] = ContextVar("watching", default=None)


def run_plugins(
    entries: list[data.Directive], errors: list[Any], options: Options, inputs: Inputs
) -> tuple[list[data.Directive], list[Any]]:
    """Beancount's own steps (documents, pads, balance checks) and the ledger's plugins."""
    for folder in options["documents"]:
        root = os.path.normpath(Path(options["filename"]).parent / folder)
        inputs.note("exists", root)
        inputs.note("tree", root)
    for entry in entries:
        if isinstance(entry, data.Document):
            inputs.note("exists", entry.filename)

    foreign = {name.partition(".")[0] for name, _ in options["plugin"]} - {"beancount"}
    watch = _watched(foreign, options["pythonpath"], inputs)
    try:
        with watch if foreign else contextlib.nullcontext():
            entries, errors = loader.run_transformations(entries, errors, options, None)
    except SystemExit as stop:
        raise Problem(
            f"A plugin of the ledger stopped the load ({stop.code}).", "Run bean-check on it."
        ) from stop
    if any(failed_plugin(error) for error in errors):
        inputs.cacheable = False  # what would mend it, such as an install, cannot be watched
    return entries, errors


def failed_plugin(error: object) -> str | None:
    """The plugin that an error says could not be imported or run."""
    found = _FAILURE.match(error.message) if isinstance(error, loader.LoadError) else None
    return found[1] if found else None


@contextlib.contextmanager
def _watched(packages: set[str], folders: list[str], inputs: Inputs) -> Iterator[None]:
    inputs.note("day", "")
    inputs.note("variable", "PYTHONPATH")
    _install_audit_hook()
    finder = _FreshFinder(packages, inputs)
    saved_path, saved_bytecode = list(sys.path), sys.dont_write_bytecode
    sys.path[:0], sys.dont_write_bytecode = folders, True
    sys.meta_path.insert(0, finder)
    for folder in folders:
        sys.path_importer_cache.pop(folder, None)
    token = _watching.set(inputs)
    try:
        with _printing_to_stderr():
            yield
    finally:
        _watching.reset(token)
        sys.meta_path.remove(finder)
        sys.path[:], sys.dont_write_bytecode = saved_path, saved_bytecode
        for name in finder.found:  # so that the shell's next load runs the plugin as it is then
            sys.modules.pop(name, None)


@contextlib.contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Stdout is for the answer. The descriptor is moved too, for the programs a plugin runs."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        with contextlib.suppress(OSError):  # either may be closed
            stdout = os.dup(1)
            stack.callback(os.close, stdout)
            stack.callback(os.dup2, stdout, 1)
            os.dup2(2, 1)
        yield


class _FreshFinder:
    """Has plugins, and the user's modules that they import, compiled from their source.

    Python trusts a `.pyc` whose source has the same size and second, which an edit can keep.
    """

    def __init__(self, packages: set[str], inputs: Inputs) -> None:
        self._packages = packages
        self._inputs = inputs
        self.found: list[str] = []

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package = name.partition(".")[0]
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
        if spec is None or package == "beancount":
            return spec
        if spec.origin is None:
            self.found.append(name)
        elif isinstance(spec.loader, SourceFileLoader) and (
            package in self._packages or not _is_installed(spec.origin)
        ):
            source = Path(spec.origin).read_bytes()
            self._inputs.note("file", spec.origin, digest(source))
            spec.loader = _FreshLoader(name, spec.origin, source)
            self.found.append(name)
        return spec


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
        importing = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
        token = _watching.set(None)  # noting a file opens it too
        try:
            path = Path(os.fsdecode(arguments[0] or "."))
            if not (writes or importing or _is_installed(str(path))):
                inputs.note("file" if event == "open" else "folder", str(path))
        finally:
            _watching.reset(token)
