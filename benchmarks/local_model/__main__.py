"""Fetch a small model, serve it with llama.cpp on loopback, ask it questions, and stop it.

Such a model plans badly. What this shows is that every run still ends in an answer whose steps
replay to the same rows, or in a refusal with a reason; anything else exits with 1.
"""

import argparse
import signal
import sys
from pathlib import Path
from typing import get_args

from msgspec.structs import replace
from platformdirs import user_cache_path

from beanchain.evaluate.public import Method, run_public
from beanchain.settings import Settings
from benchmarks.local_model.questions import ask_questions
from benchmarks.local_model.server import CONTEXT_TOKENS, find_program, serving
from benchmarks.local_model.weights import fetch_as_gguf

_REPLY_TOKENS = 128  # a model this small rambles for as long as it is allowed to
_QUICK_QUESTIONS, _QUICK_CALLS = 2, 3


def main() -> int:
    options = _options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped
    name = f"SmolLM2-{options.size}-Instruct"
    options.folder.mkdir(parents=True, exist_ok=True)
    program, weights = find_program(options.folder), options.folder / f"{name}.gguf"
    if not weights.exists():
        fetch_as_gguf(f"HuggingFaceTB/{name}", weights)
    with serving(program, weights, options.threads, options.folder / "server.log") as url:
        settings = Settings(
            model=f"openai:{name}",
            base_url=url,
            context_tokens=CONTEXT_TOKENS,
            reply_tokens=_REPLY_TOKENS,
            model_seconds=900,
        )
        if options.public:
            return _public_tables(options, settings)
        if options.quick:
            settings, options.sample = replace(settings, max_calls=_QUICK_CALLS), _QUICK_QUESTIONS
        return ask_questions(settings, options.sample, options.folder / "results")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.local_model", description=__doc__)
    add = parser.add_argument
    add("--quick", action="store_true", help="two questions, of three calls each")
    add("--size", choices=["135M", "360M", "1.7B"], default="135M", help="of SmolLM2")
    add("--sample", type=int, default=10, help="how many questions, of each set")
    add("--public", type=Path, nargs="+", metavar="FOLDER", help="benchmarks, not the ledgers")
    add("--journal", type=Path, help="where --public keeps its outcomes, to resume from")
    add("--threads", type=int, default=-1, help="the server's; by default, one a core")
    cache = user_cache_path("beanchain-local-model")
    add("--folder", type=Path, default=cache, help="for the model, and llama.cpp if it is missing")
    return parser.parse_args()


def _public_tables(options: argparse.Namespace, settings: Settings) -> int:
    crashed = 0
    for folder in options.public:
        for method in get_args(Method):
            report = run_public(
                folder, settings, method, sample=options.sample, journal=options.journal
            )
            print(report.as_markdown(), flush=True)
            crashed += report.splits()["all"]["crashed"]
    return int(crashed > 0)


if __name__ == "__main__":
    sys.exit(main())
