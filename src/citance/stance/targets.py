"""Finding a claim's target: the phrase that it speaks well or ill of (Bar-Haim 2017, section 6.1)."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from citance.formats.models import State
from citance.stance.knowledge import Knowledge, content_tokens, lemma
from citance.stance.linear import Features, fit_linear, margin
from citance.stance.relatedness import morphological, vector_cosine, wordnet_path
from citance.stance.sentiment import polarity
from citance.text.cues import normalised
from citance.text.overlap import SIGNIFICANT_OVERLAP, jaccard

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_SIMILARITIES = {"morphology": morphological, "wordnet": wordnet_path, "vectors": vector_cosine}
_SUBJECTS = ("csubj", "csubjpass", "nsubj", "nsubjpass")
_EXACT_WEIGHT = 4.0


def candidates(doc: "Doc") -> "list[Span]":
    """Noun phrases: each noun's subtree, and its parts that drop whole dependents from either end."""
    bounds = set()
    for head in doc:
        if head.pos_ in ("NOUN", "PROPN", "PRON") or head.dep_ in _SUBJECTS or head.tag_ == "VBG":
            starts = {head.i, *(child.left_edge.i for child in head.lefts)}
            ends = {head.i + 1, *(child.right_edge.i + 1 for child in head.rights)}
            bounds |= {(start, end) for start in starts for end in ends}
    verb = next((token for token in doc[1:] if token.tag_ in ("VBZ", "VBP", "VBD", "MD")), None)
    if verb is not None and any(end <= verb.i for _, end in bounds):
        bounds.add((0, verb.i))  # the subject, even where the parser has lost it
    spans = (doc[start:end] for start, end in sorted(bounds))
    return [
        span for span in spans if not (span[0].is_punct or (span[-1].is_punct and span[-1].text not in ')"'))
    ]


def _link(head: "Token", word: "Token") -> str | None:
    """The dependency relation between a candidate and a sentiment word, if it is a short one."""
    if word == head.head:
        return f"{head.dep_} of"
    if word.head == head.head:
        return f"{head.dep_} beside {word.dep_}"
    if word.head.head == head.head:
        return f"{head.dep_} near {word.head.dep_}"
    return f"{head.head.dep_} under" if word == head.head.head else None


def _features(doc: "Doc", topic: "Span", knowledge: Knowledge) -> "Iterator[tuple[Span, Features]]":
    spans = candidates(doc)
    titles = knowledge.titles_among(normalised(span.text) for span in spans)
    topic_words = [lemma(token) for token in content_tokens(topic)]
    likeness = {
        name: {
            t.i: max((measure(lemma(t), w) for w in topic_words), default=0.0) for t in content_tokens(doc[:])
        }
        for name, measure in _SIMILARITIES.items()
    }
    chunks = {token.i: chunk for chunk in doc.noun_chunks for token in chunk}
    opinions = [token for token in doc if polarity(token)]
    for span in spans:
        head = span.root
        chunk = chunks.get(head.i, span)
        before, after = doc[max(0, span.start - 1) : span.start], doc[span.end : span.end + 1]
        dropped = [child for child in head.children if not span.start <= child.i < span.end]
        flags = [
            f"relation {head.dep_}",
            f"relation {head.dep_} under {head.head.dep_}",
            f"child of root {head.head.dep_ == 'ROOT'}",
            f"title {normalised(span.text) in titles}",
            *(f"sentiment {_link(head, word)}" for word in opinions if not span.start <= word.i < span.end),
            # Beyond the paper: what tells the right boundaries from nearly right ones.
            f"head {head.pos_}",
            f"first {span[0].tag_}",
            f"last {span[-1].pos_}",
            f"before {before[0].tag_ if before else 'nothing'}",
            f"after {after[0].tag_ if after else 'nothing'}",
            f"between {before[0].pos_ if before else 'nothing'} and {after[0].pos_ if after else 'nothing'}",
            f"length {min(len(span), 9)}",
            f"holds a verb {any(token.tag_ in ('VBZ', 'VBP', 'VBD', 'MD') for token in span)}",
            f"holds sentiment {any(span.start <= word.i < span.end for word in opinions)}",
            f"holds a comma {',' in span.text}",
            f"opens with {span[0].lower_ if span[0].is_stop else 'a content word'}",
            f"before the word {before[0].lower_ if before and before[0].is_stop else ''}",
            f"{head.dep_} of {lemma(head.head)}",
            f"the subject {span.start == 0 and bool(after) and after[0].pos_ in ('VERB', 'AUX', 'ADV')}",
            *(f"drops {child.dep_}" for child in dropped),
        ]
        features = dict.fromkeys(flags, 1.0)
        features["distance from chunk edge"] = min(
            abs(span.start - chunk.start), abs(span.end - chunk.end), 3
        )
        features["position"] = span.start / len(doc)
        for name, by_token in likeness.items():
            inside = [by_token[i] for i in range(span.start, span.end) if i in by_token] or [0.0]
            features[f"best {name}"], features[f"mean {name}"] = max(inside), sum(inside) / len(inside)
            features[f"missed {name}"] = max(by_token.values(), default=0.0) - max(inside)
        features["subject like the topic"] = features["best vectors"] * (head.dep_ in _SUBJECTS)
        yield span, features


def find_target(state: State, doc: "Doc", topic: "Span", knowledge: Knowledge) -> "Span | None":
    scored = [(margin(state, features), span) for span, features in _features(doc, topic, knowledge)]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def fit_targets(examples: "Sequence[tuple[Doc, Span, str]]", knowledge: Knowledge) -> State:
    """From (claim, topic target, claim target). A candidate that overlaps enough is positive; an exact one more so."""
    from sklearn.linear_model import LogisticRegression

    rows = [
        (f, jaccard(span.text, gold))
        for doc, topic, gold in examples
        for span, f in _features(doc, topic, knowledge)
    ]
    labels = [overlap >= SIGNIFICANT_OVERLAP for _, overlap in rows]
    weights = [
        _EXACT_WEIGHT if overlap == 1 else 0.25 if positive else 1.0
        for (_, overlap), positive in zip(rows, labels, strict=True)
    ]
    return fit_linear(
        LogisticRegression(C=1.0, max_iter=2000), [features for features, _ in rows], labels, weights
    )
