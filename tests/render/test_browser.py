"""The HTML page in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from beanchain.ops import Aggregate, GroupBy, SelectRow

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = [pytest.mark.full, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")]

LEDGER = """
2025-01-02 * "<script>document.title='run'</script>" ""
  Expenses:Food  300.00 USD
  Assets:Bank
2025-01-09 * "<img src=x>" ""
  Expenses:Food  -100.5 USD
  Assets:Bank
"""
# The page forbids scripts, so it is measured from a frame around it.
PROBE = """<!doctype html><iframe width=900 height=900 src="page.html"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (query) => [...page.querySelectorAll(query)];
  const style = frames[0].getComputedStyle(page.body);
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title, paper: style.backgroundColor, ink: style.color,
    names: all(".answer tbody td:first-child").map((cell) => cell.innerText),
    bars: all(".bar").map((bar) => bar.getBoundingClientRect()),
    sql: all("details pre").map((sql) => sql.checkVisibility()),
    active: all("script, img, link, a").length,
    overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  });
};</script>"""


@pytest.fixture
def page(books, run_steps, shown, tmp_path):
    total = GroupBy(by=["payee", "currency"], aggregates=[Aggregate("amount", "sum", "number")])
    trail = run_steps(books(LEDGER), SelectRow("kind = 'expenses'"), total)
    path = tmp_path / "page.html"
    path.write_text(shown(replace(trail, reading="By payee"), "html"), encoding="ascii")
    return path


def browse(path, *flags):
    quiet = "gpu quic background-networking component-update sync".split()
    command = [CHROMIUM, "--headless", "--no-first-run", *(f"--disable-{what}" for what in quiet)]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    command += [f"--user-data-dir={path.parent / 'profile'}", *flags, path.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour))) / 3


@pytest.mark.parametrize("dark", [False, True])
def test_the_page_shows_the_answer_its_bars_and_folded_steps(page, dark):
    probe = page.with_name("probe.html")
    probe.write_text(PROBE)
    scheme = f"--blink-settings=preferredColorScheme={int(not dark)}"
    dom = browse(probe, "--allow-file-access-from-files", scheme, "--dump-dom")
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom)[1]))

    assert seen["names"] == ["<img src=x>", "<script>document.title='run'</script>"]
    assert (seen["title"], seen["active"], seen["overflow"]) == ("By payee", 0, False)
    assert seen["sql"] == [False, False]
    refund, purchase = seen["bars"]
    assert purchase["width"] / refund["width"] == pytest.approx(300 / 100.5, rel=0.02)
    assert refund["right"] == pytest.approx(purchase["left"], abs=1)
    contrast = brightness(seen["ink"]) - brightness(seen["paper"])
    assert contrast > 150 if dark else contrast < -150


def test_print_unfolds_the_steps(page):
    browse(page, f"--print-to-pdf={page.with_suffix('.pdf')}")
    # The tags of a PDF name what was laid out: the answer's table, and one for each step.
    assert len(re.findall(rb"/S /Table\b", page.with_suffix(".pdf").read_bytes())) == 3
