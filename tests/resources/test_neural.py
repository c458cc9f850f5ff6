import numpy as np
import pytest

from citance import ResourceError
from citance.resources import memo, neural
from citance.resources.hub import NLI

PAIRS = [
    ("A dog runs.", "An animal moves."),
    ("A dog runs. " * 70, "No animal moves."),
    ("A dog runs.", "It is June."),
]


def test_inference_equals_plain_transformers():
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(NLI.folder())
    model = AutoModelForSequenceClassification.from_pretrained(NLI.folder(), dtype=torch.float32)
    with torch.inference_mode():
        plain = [
            model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(-1)[0].numpy() for pair in PAIRS
        ]
    assert neural.infer(PAIRS) == pytest.approx(np.array(plain), abs=1e-4)
    assert neural.infer(PAIRS[:1])[0] == pytest.approx(plain[0], abs=1e-4)


def test_labels_are_put_in_one_order_whatever_the_model(monkeypatch):
    monkeypatch.setenv(NLI.variable, "cross-encoder/nli-MiniLM2-L6-H768")
    assert neural.infer(PAIRS[:2]).argmax(axis=1).tolist() == [neural.ENTAILMENT, neural.CONTRADICTION]


def test_a_folder_without_a_model_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv(NLI.variable, str(tmp_path))
    with pytest.raises(ResourceError, match="cannot be loaded"):
        neural.infer(PAIRS)


def test_the_memo_computes_each_input_once(monkeypatch, tmp_path):
    monkeypatch.setenv("CITANCE_CACHE", str(tmp_path))
    asked = []

    def compute(inputs):
        asked.extend(inputs)
        return np.array([[len(text)] for (text,) in inputs], dtype=float)

    for inputs in ([("a",), ("bb",), ("a",)], [("bb",), ("ccc",)]):
        with memo.remembering():
            answer = memo.recall("model", inputs, compute)
    assert (asked, answer.tolist()) == ([("a",), ("bb",), ("ccc",)], [[2], [3]])
