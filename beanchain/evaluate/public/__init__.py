"""The paper's benchmarks (WikiTableQuestions, TabFact, FeTaQA), and two baselines for any model."""

from beanchain.evaluate.public.cases import is_public_folder
from beanchain.evaluate.public.methods import Method
from beanchain.evaluate.public.running import run_public
from beanchain.evaluate.public.scores import Report

__all__ = ["Method", "Report", "is_public_folder", "run_public"]
