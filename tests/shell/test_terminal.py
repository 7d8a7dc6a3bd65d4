"""The program on a real pseudo-terminal, as a terminal emulator shows it."""

import os
import re
import signal
import socket
import sys
import time

import pexpect
import pyte
import pytest

PROMPT = "beanchain>"


class Terminal:
    def __init__(self, arguments, variables):
        self.screen, self.raw = pyte.Screen(80, 200), ""
        self.stream = pyte.Stream(self.screen)
        command = ["-m", "beanchain", *map(str, arguments), "--today", "2025-11-14"]
        self.child = pexpect.spawn(
            sys.executable,
            command,
            env=variables,
            dimensions=(200, 80),
            encoding="utf-8",
            # A background job ignores Ctrl-C, and its children would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.screen.write_process_input = self.child.send  # to say where the cursor is

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def wait_for(self, pattern):
        deadline = time.monotonic() + 30
        while not re.search(pattern, self.text, re.DOTALL):
            assert time.monotonic() < deadline, self.text
            self._read()

    def type(self, keys, then):
        self.child.send(keys)
        self.wait_for(then)

    def say(self, line, then):
        self.type(f"{line}\r", rf"{then}.*\n{PROMPT}$")

    def exit_code(self):
        with pytest.raises(pexpect.EOF):
            self.wait_for("(?!)")
        self.child.close()
        return self.child.exitstatus

    def _read(self):
        try:
            data = self.child.read_nonblocking(65536, timeout=1)
        except pexpect.TIMEOUT:
            return
        self.raw += data
        self.stream.feed(data)


@pytest.fixture
def start(tmp_path):
    started = []

    def call(*arguments, **variables):
        usual = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        ours = {"TERM": "xterm", "HOME": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
        started.append(Terminal(arguments, usual | ours | variables))
        if arguments[0] == "shell":
            started[-1].wait_for(f"{PROMPT}$")
        return started[-1]

    yield call
    for terminal in started:
        terminal.child.close(force=True)


def test_a_conversation_follows_edits_to_the_ledger(start, ledger):
    shell = start("shell", ledger, "-q")
    shell.say("food this year", r"92\.50 USD")
    shell.say("and last year?", r"\n7\.00 USD")
    ledger.write_text(ledger.read_text().replace("7.00", "8.00"))
    shell.say(".why", r"read again.*answer has changed.*\n8\.00 USD")
    kept = ledger.read_text()
    ledger.unlink()
    shell.say("rent this year", r"rent this year\nThere is no ledger at")
    assert "900.00" not in shell.text
    ledger.write_text(kept)
    shell.say("rent this year", r"900\.00 USD")
    shell.child.sendeof()
    assert shell.exit_code() == 0


def test_one_key_picks_a_suggestion(start, ledger):
    ask = start("ask", ledger, "organic food this year", "-q")
    ask.wait_for(r"1  Net expenses in Expenses:Food, this year.*Enter for none:$")
    ask.type("1", r"92\.50 USD")
    assert ask.exit_code() == 0


def test_tab_completes_accounts_payees_tags_and_commands(start, ledger):
    shell = start("shell", ledger)
    shell.type("Expenses:F\t", "> Expenses:Food$")
    shell.type(" at corner g\t", "Food at Corner Grocer")
    shell.type(" #p\t", "Grocer #picnic$")
    shell.type("\x15.und\t", r"> \.undo$")


def test_history_outlives_the_shell_and_is_private(start, ledger, tmp_path):
    first = start("shell", ledger, "-q")
    first.say("food this year", r"92\.50")
    first.child.sendeof()
    assert first.exit_code() == 0
    start("shell", ledger).type("\x1b[A", "> food this year$")
    [history] = tmp_path.rglob("history")
    assert history.stat().st_mode & 0o077 == 0


def test_ctrl_c_stops_the_question_and_not_the_shell(start, ledger):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        model = "--planner", "model", "--model", "openai:slow", "--base-url", url
        shell = start("shell", ledger, "-q", *model)
        shell.child.send("food this year\r")
        with silent.accept()[0]:
            shell.type("\x03", rf"Stopped\..*{PROMPT}$")
    shell.type("half a thou\x03", rf"half a thou\n+{PROMPT}$")
    shell.say(".select_row number = 900", "Landlord")


def test_ctrl_c_stops_a_heavy_step(start, fixtures):
    shell = start("shell", fixtures / "household" / "main.beancount")
    endless = '.join other = "postings", how = "semi", where = "number / other.number = 1.2345"'
    shell.type(f"{endless}\r", '2345"$')
    time.sleep(1)  # nothing on screen tells that the step has begun
    shell.type("\x03", rf"Stopped\..*{PROMPT}$")
    shell.say(".select_row number > 0", r"… [\d,]+ more; `\.step 1 all` shows them")


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_progress_bars_and_colour_unless_refused(start, ledger, no_colour):
    asking = start("ask", ledger, "expenses by account", NO_COLOR=no_colour)
    assert asking.exit_code() == 0
    assert "Loading main.beancount" in asking.raw and "Loading" not in asking.text
    assert re.search(r"Expenses:Rent +900\.00 USD +█+", asking.text)
    assert bool(re.search(r"\x1b\[(\d+;)*3\dm", asking.raw)) != bool(no_colour)


def test_a_terminal_that_is_not_utf_8_gets_plain_marks(start, ledger):
    asking = start("ask", ledger, "expenses by account", PYTHONIOENCODING="latin-1")
    assert asking.exit_code() == 0
    assert re.search(r"Answer -+\n.*900\.00 USD +#+", asking.text, re.DOTALL)


def test_an_ambiguous_name_is_put_to_the_person(start, write_ledger):
    entry = '2025-01-01 * ""\n  Assets:{}:Savings {} USD\n  Equity:Opening\n'
    path = write_ledger(entry.format("North", 11) + entry.format("South", 22))
    asking = start("ask", path, "balance of the savings account", "-q")
    asking.wait_for("2  Assets:South:Savings.*none:$")
    asking.type("2\r", r"Remember that.*\[y/N\]$")
    asking.type("y\r", "\n22 USD")
    assert asking.exit_code() == 0
    again = start("ask", path, "balance of the savings account", "-q")
    again.wait_for("\n22 USD")
    assert again.exit_code() == 0
