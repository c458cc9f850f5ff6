"""From a plainly worded topic to its target and its sentiment towards it.

The paper takes both as given. Here rules derive them, and the user can overrule either.
"""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citance.resources.parser import english
from citance.stance.sentiment import analyse_sentiment, is_among
from citance.stance.wordlists import BACKERS, FLIPPERS, NEGATIONS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_MOTIONS = (
    (r"(?:this house|we|i) (?:believes?|thinks?)(?: that)? |thbt |resolved:? (?:that )?", ""),
    (r"this house (?:would|will|should) |thw ", "We should "),
    (r"this house (\w+?)s ", r"We \1 "),
)
_QUESTION = re.compile(r"(is|are|was|were|should|must|can|will|do|does|did) (.+)", re.IGNORECASE)
_MODALS = frozenset({"should", "must", "ought", "shall"})
_BE = frozenset({"is", "are", "was", "were"})


@dataclass(frozen=True, slots=True)
class Topic:
    """`proposition` is the topic as a statement. `sentiment` is 1 if it is for its target, −1 if against."""

    proposition: str
    target: str
    sentiment: int


def parse_topic(text: str, target: str | None = None, sentiment: int | None = None) -> Topic:
    statement = _statement(text)
    derived, sign, is_clause = _position(english()(statement))
    if target and not sentiment and (found := statement.lower().find(target.lower())) >= 0:
        sign = _sentiment_towards(english()(statement), found, found + len(target), sign)
    target, sentiment = target or derived, sentiment or sign
    if not is_clause:
        statement = f"We {'support' if sentiment > 0 else 'oppose'} {target}"
    return Topic(f"{statement[:1].upper()}{statement[1:]}.", target, sentiment)


def _sentiment_towards(doc: "Doc", start: int, end: int, derived: int) -> int:
    """Towards "the ban on boxing", a topic that is against boxing is in favour."""
    span, target = doc.char_span(start, end, alignment_mode="expand"), _position(doc)[0]
    flips = sum(is_among(token, FLIPPERS) and token.text not in target.split() for token in span or ())
    return -derived if flips % 2 else derived


def _statement(text: str) -> str:
    text = text.strip(" .?!\"'“”") or text
    for pattern, replacement in _MOTIONS:
        if match := re.match(pattern, text, re.IGNORECASE):
            return match.expand(replacement) + text[match.end() :]
    if question := _QUESTION.fullmatch(text):
        verb, doc = question[1].lower(), english()(text)
        if len(doc) > 2:
            split = _end_of_subject(doc, verb)
            return f"{doc[1:split].text} {verb} {doc[split:].text}"
    return text


def _end_of_subject(question: "Doc", verb: str) -> int:
    rest = question[2:]
    if question[1].pos_ == "PRON":
        return 2
    if verb in _BE:
        starts = [t.left_edge.i for t in rest if t.dep_ in ("acomp", "attr") and t.left_edge.i > 1]
        starts += [t.i for t in rest if t.pos_ in ("ADJ", "DET") or t.tag_ == "VBN"][-1:]
    else:
        starts = [t.i for t in rest if t.tag_ == "VB" or t.lower_ in ("be", "not")]
        starts += [t.i for t in rest if t.pos_ == "VERB" or t.dep_ == "ROOT"]
    return starts[0] if starts else len(question) - 1


def _position(doc: "Doc") -> tuple[str, int, bool]:
    """The target, the sentiment, and whether the topic is a clause rather than a bare phrase."""
    first = doc[0]
    verbs = [t.i for t in doc[1:] if t.lower_ in _MODALS | _BE]
    verbs = verbs or [
        t.i for t in doc[1:] if t.tag_ in ("VBZ", "VBP", "VBD", "MD") and t.dep_ in ("ROOT", "aux")
    ]
    if not verbs and not is_among(first, FLIPPERS | BACKERS):  # the tagger takes some verbs for nouns
        verbs = [
            t.i for t in doc[1:-1] if t.tag_ == "VB" or (t.lower_ in FLIPPERS and t.nbor().pos_ != "ADP")
        ]
        verbs = [i for i in verbs if doc[i - 1].pos_ in ("NOUN", "PROPN")]
    if first.lower_ in ("we", "i") and len(doc) > 2:
        return *_action(doc[2 if doc[1].lower_ in _MODALS else 1 :]), True
    if not verbs or (verbs[0] == len(doc) - 1 and doc[-1].lower_ in _MODALS | _BE):
        is_command = first.lower_ in FLIPPERS | BACKERS or first.tag_ == "VB"
        return *_action(doc[:]), is_command and len(doc) > 1
    subject, verb, predicate = doc[: verbs[0]], doc[verbs[0]], doc[verbs[0] + 1 :]
    is_passive = any(token.lower_ == "be" for token in predicate[:3])
    if verb.lemma_ == "have" and verb.pos_ == "VERB":
        return doc.text, 1, True  # "All nations have a right to arms" does not judge nations
    if verb.lower_ in _MODALS and not is_passive and len(predicate) > 1:
        return *_action(predicate), True
    # "It is right to restrict speech" and "X is justified in forbidding Y" judge an action.
    for token in predicate[1:-1]:
        follows_link = token.nbor(-1).lower_ in ("to", "in") and token.pos_ == "VERB"
        if follows_link and (subject.text.lower() == "it" or is_among(token, FLIPPERS)):
            target, sign = _action(doc[token.i :])
            return target, sign * _judgement(doc[verb.i : token.i]), True
    target, sign = _action(subject)
    return target, sign * _judgement(doc[verb.i :]), True


def _action(phrase: "Span") -> tuple[str, int]:
    """To "not ban boxing" is to be for boxing; to "build dams" is to be for building dams."""
    sign = 1
    while len(phrase) > 1:
        word, following = phrase[0], phrase[1].lower_
        if word.lower_ in ("a", "an", "the") and len(phrase) > 3 and phrase[2].lower_ in ("on", "of"):
            if not is_among(phrase[1], FLIPPERS):
                break
        elif word.lower_ in NEGATIONS or (is_among(word, FLIPPERS) and following != "-"):
            sign = -sign
        elif not (
            is_among(word, BACKERS) or word.lower_ in ("to", "on", "of", "do") or _modifies_verb(phrase)
        ):
            break
        phrase = phrase[1:]
    return phrase.text, sign


def _modifies_verb(phrase: "Span") -> bool:
    return phrase[0].pos_ == "ADV" and is_among(phrase[1], FLIPPERS | BACKERS)


def _judgement(predicate: "Span") -> int:
    """Whether a predicate praises or blames. In "more harm than good", only what precedes "than" counts."""
    end = next((token.i for token in predicate if token.lower_ == "than"), predicate.end)
    tokens = list(predicate.doc[predicate.start : end])
    if score := analyse_sentiment(tokens).score:
        return 1 if score > 0 else -1
    flips = sum(t.lower_ in NEGATIONS or (t.tag_ in ("VBN", "VBD") and is_among(t, FLIPPERS)) for t in tokens)
    return -1 if flips % 2 else 1
