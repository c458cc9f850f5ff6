"""The default facet method: logistic regression on cues and words of the citance, the linked sentences and their section."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from citance.core.arrays import Floats, floats, sigmoid
from citance.core.errors import UsageError
from citance.core.facets import FACETS, Facet
from citance.formats.models import State, model_or_shipped
from citance.retrieval.facets.protocol import Citation
from citance.retrieval.vectors import bags, smooth_idf, unit_weighted
from citance.text.analyser import tokens

# Model-written, and free of any one field's vocabulary.
_CUES = {
    "measure": r"\b(?:accura|precision|recall|f-?(?:score|measure)|error|score|rates?\b|perform|risk|odds|mortality)",
    "percentage": r"\d ?%|\bper ?cent",
    "decimal": r"\d\.\d",
    "comparison": r"\b(?:better|best|outperform|improv|higher|highest|lower|increas|decreas|reduc|significant|than\b)",
    "outcome": r"\b(?:results?|achiev|obtain|yield|reach)",
    "finding": r"\b(?:show|found|find(?:s|ing)|report|demonstrat|observ|associated)",
    "presenting": r"\b(?:present|propos|introduc|describ|develop)",
    "this paper": r"\b(?:this|present) (?:paper|article|study|work)\b",
    "aim": r"\b(?:aim|goal|objective|purpose|focus|address|investigat|explor|attempt)",
    "listing": r"\b(?:such as|including|e\.g|recent|previous|several|many|has been|have been|work on|research)",
    "procedure": r"\b(?:use|using|employ|appl|follow|adopt|based on|train|comput|estimat|measured)",
    "tool": r"\b(?:method|model|algorithm|approach|technique|feature|procedure|protocol)",
    "hedge": r"\b(?:may|might|could|would|should|likely|suggest|seem|appear|possib)",
    "consequence": r"\b(?:therefore|thus|hence|because|since|due to|impl(?:y|ie|ica)|indicat)",
    "contrast": r"\b(?:however|but|although|not|problem|difficult|limit|unfortunately)\b",
    "supposition": r"\b(?:hypothes|assum|believ|expect|argu|claim|idea|intuition|conjectur)",
}
_SECTIONS = (
    "abstract",
    "introduction|background",
    "method|material",
    "result|experiment|evaluat",
    "discuss|conclu",
)
_LINK_WEIGHTS = (1.0, 0.6, 0.4)
_WORD_WEIGHT = 3.0


def _cue_features(citation: Citation) -> Floats:
    def cues(text: str) -> list[bool]:
        return [re.search(cue, text.lower()) is not None for cue in _CUES.values()]

    linked = np.zeros(len(_CUES) + len(_SECTIONS))
    for weight, sentence in zip(_LINK_WEIGHTS, citation.linked, strict=False):
        sections = [re.search(words, (sentence.section or "").lower()) is not None for words in _SECTIONS]
        linked += weight * floats([*cues(sentence.text), *sections])
    return floats([*cues(citation.text), *linked])


def _words(citation: Citation) -> tuple[list[str], list[str]]:
    """The stems of the citance, and of its two best links. Stop words stay, as they carry the rhetoric."""
    return tokens(citation.text), tokens(" ".join(sentence.text for sentence in citation.linked[:2]))


def _features(citations: Sequence[Citation], idfs: Sequence[Mapping[str, float]]) -> Floats:
    blocks = [floats([_cue_features(citation) for citation in citations])]
    for side, idf in zip(zip(*map(_words, citations), strict=True), idfs, strict=True):
        present = bags(map(set, side), {word: column for column, word in enumerate(idf)})
        blocks.append(_WORD_WEIGHT * unit_weighted(present, list(idf.values())).toarray())
    return np.hstack(blocks)


def _idf(texts: Sequence[list[str]]) -> dict[str, float]:
    spread = Counter(word for words in texts for word in sorted(set(words)))
    kept = {word: count for word, count in spread.items() if count >= 3}
    return dict(zip(kept, smooth_idf(floats(list(kept.values())), len(texts)).round(3).tolist(), strict=True))


@dataclass(frozen=True)
class LearnedFacets:
    """One model for each facet.

    Seven in ten citations are of a method, so plain argmax would say little else. Each probability is divided
    by its facet's prior to the power `balance`.
    """

    state: State | None = None
    balance: float = 0.2
    strength: float = 0.4

    def predict(self, citations: Sequence[Citation]) -> list[Facet]:
        if not citations:
            return []
        state = self.state or model_or_shipped(None, "facets")
        logits = _features(citations, state["idf"]) @ floats(state["weights"]).T + floats(state["bias"])
        chosen = (sigmoid(logits) / floats(state["priors"]) ** self.balance).argmax(axis=1)
        return [state["facets"][column] for column in chosen]

    def fitted(self, citations: Sequence[Citation], labels: Sequence[frozenset[Facet]]) -> "LearnedFacets":
        from sklearn.linear_model import LogisticRegression

        targets = {facet: np.array([facet in facets for facets in labels]) for facet in FACETS}
        targets = {facet: target for facet, target in targets.items() if target.any() and not target.all()}
        if not targets:
            raise UsageError("Every example has the same facet. Give examples of at least two facets.")
        idfs = [_idf(side) for side in zip(*map(_words, citations), strict=True)]
        inputs = _features(citations, idfs)
        models = [LogisticRegression(C=self.strength, max_iter=1000).fit(inputs, y) for y in targets.values()]
        state = {
            "facets": list(targets),
            "priors": [round(float(target.mean()), 4) for target in targets.values()],
            "bias": [round(float(model.intercept_[0]), 4) for model in models],
            "weights": [model.coef_[0].round(4).tolist() for model in models],
            "idf": idfs,
        }
        return replace(self, state=state)
