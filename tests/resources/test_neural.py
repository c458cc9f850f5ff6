import numpy as np
import pytest

from citance import ResourceError
from citance.resources import memo, neural
from citance.resources.hub import EMBEDDER, MODELS, NLI
from citance.resources.network import Network

PAIRS = [
    ("A dog runs.", "An animal moves."),
    ("A dog runs. " * 70, "No animal moves."),
    ("A dog runs.", "It is June."),
]


def plain_outputs(model):
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model.folder())
    kind = AutoModel if model is EMBEDDER else AutoModelForSequenceClassification
    network = kind.from_pretrained(model.folder(), dtype=torch.float32)
    with torch.inference_mode():
        outputs = [network(**tokenizer(*pair, return_tensors="pt"))[0][0] for pair in PAIRS]
    return np.array([(output.mean(0) if model is EMBEDDER else output).numpy() for output in outputs])


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.purpose)
def test_every_runtime_agrees_with_plain_transformers(model, monkeypatch):
    from citance.resources.runtimes.pytorch import TorchRuntime

    plain, rounded = plain_outputs(model), neural.outputs(model, PAIRS, "")
    assert rounded[:, : plain.shape[1]] == pytest.approx(plain, abs=0.3)
    monkeypatch.setenv("CITANCE_PRECISION", "float32")
    exact = neural.outputs(model, PAIRS, "")
    assert exact[:, : plain.shape[1]] == pytest.approx(plain, abs=1e-3)
    assert np.array_equal(exact, rounded) != model.bears_rounding
    assert Network(TorchRuntime(model.folder(), model.output)).run(PAIRS, "") == pytest.approx(
        exact, abs=1e-3
    )


def test_an_output_does_not_depend_on_its_batch():
    pairs = [
        (f"A {animal} runs{' far' * n}.", "It moves.") for animal in ("dog", "cat", "horse") for n in range(4)
    ]
    for judge in (neural.infer, neural.relevance):
        assert judge(pairs) == pytest.approx(np.concatenate([judge([pair]) for pair in pairs]), abs=1e-5)


def test_labels_are_put_in_one_order_whatever_the_model(monkeypatch):
    monkeypatch.setenv(NLI.variable, "cross-encoder/nli-MiniLM2-L6-H768")
    assert neural.infer(PAIRS[:2]).argmax(axis=1).tolist() == [neural.ENTAILMENT, neural.CONTRADICTION]


def test_a_folder_without_a_model_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv(NLI.variable, str(tmp_path))
    with pytest.raises(ResourceError, match="cannot be loaded"):
        neural.infer(PAIRS)


def test_the_memo_computes_each_input_once_and_forgets_the_oldest(monkeypatch, tmp_path):
    monkeypatch.setenv("CITANCE_CACHE", str(tmp_path))
    monkeypatch.setenv("CITANCE_MEMO_ROWS", "2")
    asked = []

    def recall(*texts):
        def compute(inputs):
            asked.extend(text for (text,) in inputs)
            return np.array([[len(text)] for (text,) in inputs], dtype=float)

        return memo.recall("model", [(text,) for text in texts], compute).ravel().tolist()

    assert [recall("a", "bb", "a"), recall("bb", "ccc"), recall("a")] == [[1, 2, 1], [2, 3], [1]]
    assert asked == ["a", "bb", "ccc", "a"]
    (tmp_path / "outputs.sqlite").write_text("damaged" * 1000)
    assert recall("a") == [1]
