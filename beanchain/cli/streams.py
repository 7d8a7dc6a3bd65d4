"""Standard output for the result, and standard error for all else."""

import codecs
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TextIO

from beanchain.errors import Problem
from beanchain.render.lines import Line, Screen, prose

_PIECES_IN_A_WRITE = 500
_PLAINER = dict(zip("→…─│┤✓✗", ">~-|++x", strict=True))


def prepare() -> None:
    """Make sure that no text can fail to print, whatever the locale."""
    codecs.register_error("nearest", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # ASCII means that nobody chose, as under cron, and what reads the text expects UTF-8.
            unset = codecs.lookup(stream.encoding).name == "ascii"
            keep = stream.isatty() and not unset
            stream.reconfigure(encoding=stream.encoding if keep else "utf-8", errors="nearest")


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """For a terminal that is not UTF-8: one character for one, so that columns still line up."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join("#" if "▀" <= c <= "▟" else _PLAINER.get(c, "?") for c in lacking), error.end


def screen_of(stream: TextIO | None) -> Screen:
    if stream is None or not stream.isatty():
        return Screen()
    try:
        width = os.get_terminal_size(stream.fileno()).columns
    except OSError:
        width = 0
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(max(width or 80, 20), colour)


def is_interactive() -> bool:
    """Whether a person is there to be asked."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def reply_to(prompt: str, one_key: bool = False) -> str:
    """What a person at a terminal types. It is empty for Enter, Escape and the end of input."""
    if not one_key or sys.platform == "win32":
        print(prompt, end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()
    import termios
    import tty

    terminal = sys.stdin.fileno()
    usual = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        print(prompt, end="", file=sys.stderr, flush=True)
        key = os.read(terminal, 8).decode(errors="replace")[:1].strip("\r\n\x04\x1b ")
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, usual)
    print(key if key.isprintable() else "", file=sys.stderr)
    return key


def decoded(typed: bytes) -> str:
    """What came from a script, whose locale may be unset, as under cron, or from another age."""
    try:
        return typed.decode("utf-8-sig")
    except UnicodeDecodeError:
        return typed.decode("cp1252", "replace")


def write(text: str) -> None:
    _send(sys.stdout, text)


def write_all(pieces: Iterable[str]) -> None:
    """Many pieces go out at once, since each write to a terminal or a pipe has a cost."""
    pieces = iter(pieces)
    while some := list(islice(pieces, _PIECES_IN_A_WRITE)):
        write("".join(some))


def show(lines: Iterable[Line]) -> None:
    write_all(screen_of(sys.stdout).painted(lines))


def tell(text: str, style: str = "") -> None:
    """A remark on standard error. Control characters other than newlines are spelled out."""
    screen = screen_of(sys.stderr)
    lines = [line for part in text.split("\n") for line in prose(part, style, screen.width)]
    _send(sys.stderr, screen.paint(lines))


def warn(text: str) -> None:
    tell(f"Warning: {text}", "yellow")


def complain(problem: Problem) -> None:
    tell(str(problem), "red")


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function that starts a spinner with a message; on a terminal only."""
    if not (sys.stderr and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        yield lambda message: None
        return
    spinners: list[Any] = []

    def start(message: str) -> None:
        from rich.console import Console
        from rich.text import Text

        from beanchain.render.lines import visible

        if not spinners:
            spinners.append(Console(stderr=True).status(""))
        spinners[0].update(Text(visible(message)))
        spinners[0].start()

    try:
        yield start
    finally:
        for spinner in spinners:
            spinner.stop()


def _send(stream: TextIO | None, text: str) -> None:
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Python flushes once more at exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError) and stream is sys.stdout:  # `| head` is fine
            raise Problem(f"Cannot write the result: {error.strerror}.", "Try -o FILE.") from error
