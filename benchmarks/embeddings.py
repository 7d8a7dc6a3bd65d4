"""Would a small embedding model link the words that nothing else links, and do no harm?

For each question that is declined over an unknown word, the word is made an alias of the account
whose name is nearest in the model's space, and the question is asked again.

Run: pip install onnxruntime "tokenizers>=1"
     python -m benchmarks.embeddings CASES... [--model NAME]
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import numpy
from huggingface_hub import hf_hub_download
from msgspec.structs import replace

from beanchain.books.words import name_stems
from beanchain.errors import Declined
from beanchain.evaluate.cases import Case, read_cases
from beanchain.evaluate.judge import judge
from beanchain.language.context import context_for
from beanchain.language.reader import Reader
from beanchain.planners.builtin import BuiltinPlanner
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from benchmarks.harness import print_header, print_row

THRESHOLDS = (0.4, 0.5, 0.6, 0.7, 0.8)


class Embedder:
    def __init__(self, model: str) -> None:
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json")).compile()
        self._model = InferenceSession(hf_hub_download(model, "onnx/model.onnx"))
        self._known: dict[str, Any] = {}

    def likeness(self, first: str, second: str) -> float:
        return float(self._vector(first) @ self._vector(second))

    def _vector(self, text: str) -> Any:
        if text not in self._known:
            encoded = self._tokenizer.encode(text)
            ids = numpy.array([encoded.ids[: sum(encoded.attention_mask)]])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            mean = self._model.run(None, inputs)[0][0].mean(axis=0)
            self._known[text] = mean / numpy.linalg.norm(mean)
        return self._known[text]


def nearest_accounts(
    case: Case, workspace: Workspace, embedder: Embedder
) -> dict[str, tuple[float, str]]:
    """Each unknown word of the question, with the nearest account and how near that is."""
    context = context_for(workspace)
    try:
        unknown = Reader(case.question, context).cut.unknown()
    except Declined:
        return {}
    leaves = {
        name: " ".join(name_stems(name.rpartition(":")[2]))
        for name in context.linker.accounts.kinds
        if ":" in name
    }
    return {
        term.text: max((embedder.likeness(term.text, leaf), name) for name, leaf in leaves.items())
        for term in unknown
    }


def outcome(case: Case, workspace: Workspace, aliases: dict[str, str]) -> str:
    workspace.settings = replace(workspace.settings, aliases=aliases)
    return judge(case, workspace.run(case.question, BuiltinPlanner(case.question, workspace)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2")
    options = parser.parse_args()
    embedder, cases = Embedder(options.model), read_cases(options.cases)
    workspaces: dict[Path, Workspace] = {}
    gained, candidates = Counter[tuple[float, str]](), 0
    for case in cases:
        path = Path(case.ledger)
        if path not in workspaces:
            workspaces[path] = Workspace.open(path, Settings(), case.today)
        workspace = workspaces[path]
        workspace.today, workspace.settings = case.today, Settings()
        if not (nearest := nearest_accounts(case, workspace, embedder)):
            continue
        candidates += 1
        before = outcome(case, workspace, {})
        for least in THRESHOLDS:
            aliases = {word: name for word, (near, name) in nearest.items() if near >= least}
            if aliases and (after := outcome(case, workspace, aliases)) != before:
                gained[least, after] += 1
    print(f"{options.model}: {candidates} of {len(cases)} questions have an unknown word\n")
    print_header("Least likeness", "Right answers gained", "Wrong answers gained")
    for least in THRESHOLDS:
        print_row([least, gained[least, "right"], gained[least, "wrong"]])


if __name__ == "__main__":
    main()
