"""A library's indices and their fields. Library `review` has the alias `review.papers` for `review.papers.v1`."""

from collections.abc import Mapping

from citance.indexing.cluster.clients import Json

FORMAT_VERSION = 1

_KEY: Json = {"type": "keyword", "ignore_above": 8000}
_INTEGER: Json = {"type": "long"}
_NUMBER: Json = {"type": "double"}
_FLAG: Json = {"type": "boolean"}
_READABLE: Json = {"type": "text"}  # for people, in Kibana
_ANALYSED: Json = {"type": "text", "analyzer": "whitespace"}  # tokens from Citance's own analyser
_KEPT: Json = {"type": "object", "enabled": False}


def _fields(kind: Json, names: str) -> Json:
    return dict.fromkeys(names.split(), kind)


_PART = _fields(_KEY, "paper revision") | {"position": _INTEGER}
_RESULT = _fields(_KEY, "run command method") | {"saved": {"type": "date"}}

# In the order in which they are created. `papers` is last, so a library that has it has them all.
FIELDS: Mapping[str, Json] = {
    "revisions": _fields(_KEY, "paper revision cues") | {"generation": _INTEGER},
    "sentences": _PART
    | _fields(_INTEGER, "n page year")
    | _fields(_KEY, "title section page_label")
    | _fields(_ANALYSED, "terms tokens section_tokens")
    | {"text": _READABLE, "boxes": _KEPT},
    "references": _PART
    | _fields(_KEY, "title key label authors doi pmid arxiv")
    | {"text": _READABLE, "year": _INTEGER},
    "citations": _PART | _fields(_INTEGER, "n start end reference") | {"called": _KEY},
    "cues": _fields(_KEY, "key cue polarity pair") | _fields(_FLAG, "added is_title") | {"text": _ANALYSED},
    "links": _RESULT
    | _fields(_KEY, "query paper title section facet")
    | _fields(_INTEGER, "rank n page")
    | {"score": _NUMBER, "text": _READABLE},
    "verdicts": _RESULT
    | _fields(_KEY, "query paper title marker verdict facet")
    | _fields(_READABLE, "claim sentence reference evidence")
    | _fields(_NUMBER, "confidence doubt"),
    "evaluations": _RESULT | _fields(_KEY, "measure facets") | {"value": _NUMBER},
    "papers": _fields(_KEY, "paper revision title authors doi pmid arxiv path record digest place")
    | _fields(_INTEGER, "generation year sentence_count reference_count citation_count term_count")
    | {"terms": _ANALYSED | {"index_options": "freqs"}},
}
PARTS = ("sentences", "references", "citations")
RESULTS = ("links", "verdicts", "evaluations")
