"""Measure accuracy and error propagation anew, and write both into docs/accuracy.md.

Run from the repository's root: python -m benchmarks.accuracy [--seed N]
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path("docs/accuracy.md")
CASES = ["fixtures/cases.jsonl", "fixtures/traps", "fixtures/statements.json"]
SEED = 11  # CI's variants, from which faults are mended, have seed 0


def start(*options: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "beanchain", "eval", *CASES, "--planner=builtin", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def spliced(page: str, name: str, report: str) -> str:
    between = re.compile(rf"(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)", re.DOTALL)
    return between.sub(lambda _: f"\n{report}\n", page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    seed = f"--seed={parser.parse_args().seed}"
    folder = Path("build/accuracy")
    folder.mkdir(parents=True, exist_ok=True)
    options = {
        "accuracy": ["--vary=all", "-o", str(folder / "accuracy.json")],
        "faults": ["--faults", "-o", str(PAGE.with_name("faults.svg"))],
    }
    runs = {name: start(seed, *own, "-o", f"{folder / name}.md") for name, own in options.items()}
    for run in runs.values():
        print(run.communicate()[0])
    if any(run.returncode for run in runs.values()):
        sys.exit(f"A run failed, so {PAGE} is as it was.")
    page = PAGE.read_text("utf-8")
    for name in runs:
        page = spliced(page, name, (folder / f"{name}.md").read_text("utf-8"))
    PAGE.write_text(page, "utf-8")
    print(f"Wrote {PAGE}. Each result, with the command that repeats it, is in {folder}.")


if __name__ == "__main__":
    main()
