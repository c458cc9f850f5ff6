import pytest

from citance import CitanceError
from citance.retrieval.expressions import parse_method
from citance.retrieval.registry import build_scorer


def test_an_expression_is_printed_in_one_form():
    source = " Linear( tfidf-1:3,rrf(bm25(k1 = 2),ql()) ,weight=0.7, file='a b')"
    assert str(parse_method(source)) == 'linear(tfidf-1:3, rrf(bm25(k1=2), ql), weight=0.7, file="a b")'


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("bm52", "Did you mean 'bm25'"),
        ("bm25(k=1)", "Did you mean 'k1'"),
        ("bm25(k1=high)", "must be a number"),
        ("bm25(b=nan)", "between 0 and 1"),
        ("ql(mu=0)", "mu must be between"),
        ("bm25(ql)", "only named parameters"),
        ("bm25(", "ends too early"),
        ("", "ends too early"),
        ("bm25 ql", "out of place"),
        ("__import__('os')", "Unknown method"),
        ("rrf(" * 5000, "nests more than"),
    ],
)
def test_a_bad_method_is_explained(source, message):
    with pytest.raises(CitanceError, match=message):
        build_scorer(source)
