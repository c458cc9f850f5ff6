from collections import Counter
from math import cos, exp, log, pi, sqrt

import pytest

from builders import pool_of
from citance import Probe
from citance.retrieval.registry import build_scorer

SENTENCES = ["cat dog bird fish cat worm frog dog", "fish worm", "bird bird cat mole toad"]
QUERY = "cat dog dog mole"
KERNELS = {
    "gaussian": lambda x, s: exp(-(x**2) / (2 * s**2)),
    "triangle": lambda x, s: 1 - x / s if x <= s else 0,
    "cosine": lambda x, s: (1 + cos(pi * x / s)) / 2 if x <= s else 0,
    "circle": lambda x, s: sqrt(1 - (x / s) ** 2) if x <= s else 0,
    "passage": lambda x, s: 1 if x <= s else 0,
}


def by_position(words, kernel, sigma, smoothing):
    """The formulas, written out as the paper has them."""
    collection, query = " ".join(SENTENCES).split(), Counter(QUERY.split())
    for i in range(len(words)):
        z = sum(KERNELS[kernel](abs(i - j), sigma) for j in range(len(words)))
        score = 0
        for word, count in query.items():
            spread = sum(KERNELS[kernel](abs(i - j), sigma) for j, other in enumerate(words) if other == word)
            background = collection.count(word) / len(collection)
            p = (
                (spread + 7 * background) / (z + 7)
                if smoothing == "dirichlet"
                else 0.7 * spread / z + 0.3 * background
            )
            score -= count / query.total() * log(count / query.total() / p)
        yield score


def scores(method):
    return build_scorer(method).score([Probe(QUERY)], pool_of(*SENTENCES))[0].tolist()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("smoothing", ["dirichlet", "jelinek-mercer"])
@pytest.mark.parametrize("strategy", ["best", "top", "mix"])
def test_equals_the_literal_formula(kernel, smoothing, strategy):
    def literal(words):
        narrow, wide = (sorted(by_position(words, kernel, sigma, smoothing)) for sigma in (2.5, 6))
        return {"best": narrow[-1], "top": sum(narrow[-2:]) / 2, "mix": (narrow[-1] + wide[-1]) / 2}[strategy]

    settings = f"kernel={kernel}, smoothing={smoothing}, strategy={strategy}"
    found = scores(f"plm({settings}, sigma=2.5, sigmas=2.5:6, k=2, mu=7, lambda=0.3)")
    assert found == pytest.approx([literal(sentence.split()) for sentence in SENTENCES])


def test_counts_spread_from_neighbouring_sentences():
    positions = list(by_position(" ".join(SENTENCES).split(), "gaussian", 3, "dirichlet"))
    assert scores("plm(sigma=3, mu=7, neighbours=1)")[1] == pytest.approx(max(positions[8:10]))


def test_with_an_endless_kernel_it_is_kl():
    assert scores("plm(sigma=inf, mu=7)") == pytest.approx(scores("kl(mu=7)"))
