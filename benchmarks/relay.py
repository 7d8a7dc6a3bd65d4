"""Measure a model that has no API, by passing it the prompts as files.

A server on loopback writes each request to FOLDER/NNN.request.txt, and waits until a JSON object
is in FOLDER/NNN.reply.json. A system prompt is written once, to the file that the request names.
Several questions are open at a time, so that they can be answered in batches.
"""

import argparse
import hashlib
import itertools
import json
import multiprocessing
import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from beanchain.evaluate.cases import Case, read_cases
from beanchain.evaluate.journal import Journal, key_of
from beanchain.evaluate.scorecard import Report
from beanchain.evaluate.trying import Examiner, Result
from beanchain.planners.choice import PlannerName
from beanchain.settings import Settings

_CHARACTERS_A_TOKEN = 3.5  # there is no tokenizer here; English prose has about 4
_PATIENCE_SECONDS = 7200
_POLL_SECONDS = 0.2


class Relay:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        earlier = (int(file.name.partition(".")[0]) for file in folder.glob("*.request.txt"))
        self._numbers = itertools.count(max(earlier, default=0) + 1)

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        """An OpenAI chat completion, once someone has written its text."""
        number, (system, *turns) = f"{next(self._numbers):03}", request["messages"]
        shared = f"system-{hashlib.sha256(system['content'].encode()).hexdigest()[:8]}.txt"
        self._write(shared, system["content"], number)
        schema = json.dumps(request["response_format"]["json_schema"]["schema"])
        parts = [f"[system]\nSee {shared}", *(f"[{t['role']}]\n{t['content']}" for t in turns)]
        self._write(f"{number}.request.txt", "\n".join([*parts, f"[schema]\n{schema}\n"]), number)
        reply = self._awaited(self._folder / f"{number}.reply.json")
        sent = sum(len(message["content"]) for message in request["messages"]) + len(schema)
        return {
            "choices": [{"message": {"content": reply}, "finish_reason": "stop"}],
            "usage": {
                "prompt_tokens": round(sent / _CHARACTERS_A_TOKEN),
                "completion_tokens": round(len(reply) / _CHARACTERS_A_TOKEN),
            },
        }

    def _write(self, name: str, text: str, number: str) -> None:
        """Whole or not at all, since the folder is being watched."""
        draft = self._folder / f".{number}.tmp"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self._folder / name)

    def _awaited(self, file: Path) -> str:
        """Its text, once that has stopped growing."""
        last = ""
        while True:
            text = file.read_text("utf-8", "replace").strip() if file.exists() else ""
            if text and text == last:
                return text
            last = text
            time.sleep(_POLL_SECONDS)


@contextmanager
def relaying(folder: Path) -> Iterator[str]:
    """Gives the base URL."""
    relay = Relay(folder)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            body = json.dumps(relay.complete(request)).encode()
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def _examine(url: str, planner: PlannerName, case: Case) -> tuple[str, Result]:
    settings = Settings(
        model="openai:relay", base_url=url, model_seconds=_PATIENCE_SECONDS, model_retries=0
    )
    examiner = Examiner(settings, planner)
    try:
        return key_of(planner, case), examiner.examine(case)
    finally:
        examiner.close()


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.relay", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="for the requests and replies")
    add("cases", type=Path, nargs="+", help="files of cases, as for beanchain eval")
    add("--journal", type=Path, help="notes each result; keep it where the model cannot see it")
    add("--planner", choices=["model", "auto"], default="model")
    add("--sample", type=int, help="take so many of the cases")
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=10, help="questions open at a time; each takes a process")
    options = parser.parse_args()
    cases = read_cases(options.cases)
    if options.sample:
        cases = random.Random(options.seed).sample(cases, min(options.sample, len(cases)))
    options.folder.mkdir(parents=True, exist_ok=True)
    journal = Journal(options.journal)
    known = [journal.find(key_of(options.planner, case)) for case in cases]
    waiting = [case for case, result in zip(cases, known, strict=True) if not result]
    results = [result for result in known if result]
    processes = multiprocessing.get_context("spawn")
    with relaying(options.folder) as url, processes.Pool(options.jobs) as pool:
        for key, result in pool.imap_unordered(partial(_examine, url, options.planner), waiting):
            journal.note(key, result)
            results.append(result)
            print(f"{len(results)} of {len(cases)} done", file=sys.stderr, flush=True)
    print(Report("relay", options.seed, results, [], {}).as_text(failures=True))
    print(f"Tokens are estimated, at {_CHARACTERS_A_TOKEN} characters each.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
