"""BLEU and ROUGE for free-form answers, from the libraries that papers use."""

from collections.abc import Sequence
from importlib.util import find_spec
from statistics import fmean

from beanchain.errors import Problem

_ROUGES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}


def require_libraries() -> None:
    """Asked before a long run, and not after it."""
    if not (find_spec("sacrebleu") and find_spec("rouge_score")):
        hint = "They come with the extra beanchain[metrics]. In the clone: pip install '.[metrics]'"
        raise Problem("BLEU and ROUGE need sacrebleu and rouge-score.", hint)


def overlap(given: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Corpus BLEU from 0 to 100, and each mean ROUGE F-measure from 0 to 1."""
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu.metrics.bleu import BLEU

    scorer = RougeScorer(list(_ROUGES))
    scores = [scorer.score(*pair) for pair in zip(references, given, strict=True)]
    rouges = {name: fmean(s[key].fmeasure for s in scores) for key, name in _ROUGES.items()}
    bleu = BLEU().corpus_score(given, [references]).score
    return {"BLEU": round(bleu, 2)} | {name: round(score, 3) for name, score in rouges.items()}
