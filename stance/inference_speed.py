"""Time the neural models against plain transformers in float32, on the pairs that real commands send them.

    python stance/inference_speed.py DATA

The pairs come from `evidence` on SciFact's dev claims, `stance` on the IBM test claims, and `check` on
papers that cite each other. Nothing that is timed is remembered from earlier runs.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from citance import Library, StanceQuery, judge_claims
from citance.core.chunks import chunks
from citance.evaluation.claims import read_claims
from citance.evaluation.reports import markdown_table
from citance.evaluation.stance_data import read_stance_topics
from citance.formats.models import model_or_shipped
from citance.resources import neural
from citance.resources.hub import NLI, RERANKER, Model
from citance.resources.memo import Inputs
from citance.stance.verdicts import judge
from citance.workflows.evaluate_evidence import read_cases


class Plain:
    """The usual way to call transformers, in batches of 16."""

    def __init__(self, model: Model) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(model.folder())
        self._model = AutoModelForSequenceClassification.from_pretrained(model.folder(), dtype=torch.float32)

    def __call__(self, pairs: Inputs) -> Any:
        options = {"padding": True, "truncation": True, "max_length": 512, "return_tensors": "pt"}
        batches = (
            self._tokenizer(*map(list, zip(*batch, strict=True)), **options) for batch in chunks(pairs, 16)
        )
        with torch.inference_mode():
            return np.concatenate([self._model(**batch).logits for batch in batches])


def pairs_sent(work: Callable[[], object]) -> dict[Model, list[tuple[str, ...]]]:
    sent: defaultdict[Model, list[tuple[str, ...]]] = defaultdict(list)
    with patch.object(neural, "outputs", wraps=neural.outputs) as spy:
        work()
    for call in spy.call_args_list:
        sent[call.args[0]] += call.args[1]
    return {model: list(dict.fromkeys(pairs)) for model, pairs in sent.items()}


def seconds(run: Callable[[Model, Inputs], object], sent: dict[Model, list[tuple[str, ...]]]) -> float:
    started = time.perf_counter()
    for model, pairs in sent.items():
        run(model, pairs)
    return time.perf_counter() - started


def speed(name: str, work: Callable[[], object], plain: dict[Model, Plain]) -> list[object]:
    sent = pairs_sent(work)
    ours = seconds(lambda model, pairs: neural.outputs(model, pairs, ""), sent)
    given = seconds(lambda model, pairs: plain[model](pairs), sent)
    ordered = seconds(lambda model, pairs: plain[model](sorted(pairs, key=lambda p: len("".join(p)))), sent)
    counts = " + ".join(str(len(sent.get(model, ()))) for model in (NLI, RERANKER))
    return [name, counts, f"{ours:.1f} s", f"{given / ours:.1f}×", f"{ordered / ours:.1f}×"]


def unchanged(name: str, decide: Callable[[], Sequence[object]]) -> list[object]:
    quick = decide()
    with patch.dict(os.environ, CITANCE_PRECISION="float32"):
        exact = decide()
    return [name, len(exact), float(np.mean([a == b for a, b in zip(quick, exact, strict=True)]))]


def main(data: Path) -> None:
    topics = read_stance_topics(data / "claim-stance", "test")
    stances = [StanceQuery(topic.text, claim.text) for topic in topics for claim in topic.claims]
    claims = [claim.text for claim in read_claims(data / "scifact", "dev")]
    state = model_or_shipped(None, "evidence")

    def verdicts(folder: str) -> list[str]:
        return [verdict for verdict, _ in judge(state, read_cases(data / folder, "dev").cases)]

    with tempfile.TemporaryDirectory() as folder, Library.open(folder, create=True) as library:
        library.add(data / "scifact/corpus.jsonl", data / "papers/jats")
        manuscripts = sorted((data / "papers/jats").glob("PMC*"))
        plain = {model: Plain(model) for model in (NLI, RERANKER)}
        with patch.dict(os.environ, CITANCE_MEMO_ROWS="0"):
            rows = [
                speed("`evidence`", lambda: library.evidence(claims[::30]), plain),
                speed("`stance`", lambda: judge_claims(stances[::25]), plain),
                speed("`check`", lambda: [library.check(path) for path in manuscripts], plain),
            ]
    print(
        markdown_table(("pairs of", "NLI + re-ranking", "ours", "plain", "plain, sorted by length"), rows),
        flush=True,
    )
    rows = [
        unchanged("verdicts, SciFact dev", lambda: verdicts("scifact")),
        unchanged("verdicts, Citation-Integrity dev", lambda: verdicts("citation-integrity")),
        unchanged(
            "stances, every third test claim", lambda: [row.stance for row in judge_claims(stances[::3])]
        ),
    ]
    print(markdown_table(("decisions", "count", "as in float32"), rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
