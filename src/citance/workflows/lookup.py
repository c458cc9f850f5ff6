"""Finding the paper that a user means."""

import re

from citance.core.errors import NotFoundError, did_you_mean
from citance.core.records import Paper, as_id
from citance.indexing.protocol import Index
from citance.text.cleaning import clean


def find_paper(index: Index, name: str) -> Paper:
    """By id, else by DOI, else by a part of one title."""
    name = clean(name)
    if found := index.get_papers([as_id(name)]):
        return found[as_id(name)]
    from citance.retrieval.works import distinct_works

    papers, folded = list(index.papers()), name.casefold()
    doi = re.sub(r"^(?:https?://(?:dx\.)?doi\.org/|doi:\s*)", "", folded)
    matches = (
        [paper for paper in papers if paper.doi == doi or paper.id.casefold() == folded]
        or [paper for paper in papers if paper.title.casefold() == folded]
        or [paper for paper in papers if len(folded) > 2 and folded in paper.title.casefold()]
    )
    if len(works := distinct_works(matches[:20])) == 1:
        return works[0]
    if matches:
        listed = "; ".join(f"{paper.id} ({paper.title[:50]})" for paper in matches[:5])
        more = ", and more" if len(matches) > 5 else ""
        raise NotFoundError(f"{name!r} fits {len(matches)} papers: {listed}{more}. Give one of these ids.")
    near = did_you_mean(name, (p.id for p in papers)) or did_you_mean(name, (p.title for p in papers))
    raise NotFoundError(f"The library has no paper {name!r}.{near} `citance list` shows the ids.")
