"""Records as the cluster's documents, and back."""

from collections.abc import Iterator
from hashlib import blake2b

from citance.core.records import Box, Citation, Origin, Paper, Reference, Segment, Sentence, plain_fields
from citance.indexing.cluster.clients import Json
from citance.indexing.protocol import Entry
from citance.text.analyser import terms, tokens, tokens_and_terms
from citance.text.cues import first_cue

UNANALYSED: Json = {"excludes": ["terms", "tokens", "section_tokens"]}


def key_of(*texts: str) -> str:
    """A document's id may have only 512 bytes."""
    return blake2b("\0".join(texts).encode(errors="replace"), digest_size=16).hexdigest()


def parts_of(entry: Entry, revision: str, paper_terms: list[str]) -> Iterator[tuple[str, Json]]:
    """The documents that belong to one revision of a paper, by kind. Its terms are added to `paper_terms`."""
    document = entry.document
    own = {"paper": entry.paper, "revision": revision}
    sections = {name: " ".join(tokens(name or "")) for name in {s.section for s in document.segments}}
    for position, segment in enumerate(document.segments):
        every, counted = map(" ".join, tokens_and_terms(segment.text))
        paper_terms.append(counted)
        readable = plain_fields(segment) | {"boxes": [plain_fields(box) for box in segment.boxes] or None}
        analysed = {"terms": counted, "tokens": every, "section_tokens": sections[segment.section]}
        fields = {
            **own,
            "position": position,
            "title": document.title,
            "year": document.year,
            **readable,
            **analysed,
        }
        yield "sentences", {name: value for name, value in fields.items() if value is not None}
    for kind, records in (("references", document.references), ("citations", document.citations)):
        for position, record in enumerate(records):
            yield kind, {**own, "position": position, **plain_fields(record)}


def paper_document(entry: Entry, revision: str, generation: int, paper_terms: list[str]) -> Json:
    origin, document = entry.origin, entry.document
    return {
        "paper": entry.paper,
        "revision": revision,
        "generation": generation,
        **{name: getattr(document, name) for name in ("title", "authors", "year", "doi", "pmid", "arxiv")},
        **plain_fields(origin),
        "place": key_of(origin.path, origin.record),
        "sentence_count": len(document.segments),
        "reference_count": len(document.references),
        "citation_count": len(document.citations),
        "term_count": sum(text.count(" ") + 1 for text in paper_terms if text),
        "terms": " ".join([*terms(document.title), *paper_terms]),
    }


def cue_document(text: str) -> Json:
    """Besides the text, what Kibana shows of it: its first cue, and the words on either side."""
    shown = dict(zip(("cue", "polarity", "pair"), found, strict=True)) if (found := first_cue(text)) else {}
    return {"key": key_of(text), "text": text, **shown}


def as_paper(source: Json) -> Paper:
    described = (
        source["title"],
        source["sentence_count"],
        tuple(source["authors"]),
        source["year"],
        source["doi"],
    )
    origin = Origin(source["path"], source["record"], source["digest"])
    return Paper(source["paper"], *described, origin, source["pmid"], source["arxiv"])


def as_segment(source: Json) -> Segment:
    boxes = tuple(Box(**box) for box in source.get("boxes", ()))
    return Segment(
        source["n"],
        source["text"],
        source.get("section"),
        source.get("page"),
        source.get("page_label"),
        boxes,
    )


def as_sentence(source: Json) -> Sentence:
    return Sentence(source["paper"], **plain_fields(as_segment(source)))


def as_reference(source: Json) -> Reference:
    fields: Json = {name: source[name] for name in Reference.__match_args__}
    fields["authors"] = tuple(fields["authors"])
    return Reference(**fields)


def as_citation(source: Json) -> Citation:
    return Citation(*(source[name] for name in Citation.__match_args__))
