"""Showing where a sentence stands on its page."""

from functools import partial
from pathlib import Path

from citance.core.errors import NotFoundError
from citance.core.records import Paper
from citance.formats.pdf.pictures import marked_page
from citance.formats.readers import read_apart
from citance.indexing.protocol import Index
from citance.workflows.intake import file_digest


def page_picture(index: Index, paper: Paper, n: int, page: int | None) -> bytes:
    sentence = next((sentence for sentence in index.sentences(paper.id) if sentence.n == n), None)
    if sentence is None or sentence.page is None:
        raise NotFoundError(f"{paper.id} has no sentence {n} on a page. Only PDFs have pages.")
    # On a cluster the path may be another machine's, and name some other file on this one.
    if not (file := Path(paper.path)).is_file() or file_digest(file) != paper.origin.digest:
        raise NotFoundError(f"The PDF of {paper.id} has moved or changed. Add it again to see its pages.")
    return read_apart(file, partial(marked_page, page=page or sentence.page, boxes=sentence.boxes))
