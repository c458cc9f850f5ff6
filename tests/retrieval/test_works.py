import pytest

from citance import Paper
from citance.core.records import Origin, Reference
from citance.retrieval.works import Catalogue, distinct_works
from citance.text.references import completed

TITLE = "Daytime naps and the recall of word pairs"
PAPER = Paper("naps", TITLE, 1, ("Ada Müller", "Bo Wu"), 2019, "10.1000/naps", pmid="123", arxiv="1911.02782")


def find(text, papers=(PAPER,)):
    found = Catalogue(papers).find(completed(Reference(text)))
    return found and found.id


@pytest.mark.parametrize(
    "text",
    [
        "Anon. https://doi.org/10.1000/NAPS.",
        "Anon. PMID: 123",
        "Anon. arXiv preprint arXiv:1911.02782v2",
        f"Muller A, Wu B: {TITLE}. Sleep 2019, 3:1-9.",
        f"A. Müller and B. Wu, “{TITLE.upper()},” Sleep, 2020.",
        "Müller, A. (2019). Daytime naps and the recal of word pairs. Sleep.",
    ],
)
def test_a_reference_is_matched(text):
    assert find(text) == "naps"


@pytest.mark.parametrize(
    "text",
    [
        f"Lee A. {TITLE}. Sleep. 2019.",
        f"Müller A. {TITLE}. Sleep. 2005.",
        f"Müller A. {TITLE}. Sleep. 2019. doi:10.1000/other",
        f"Müller A. {TITLE} in older adults. Sleep. 2019.",
        f"Müller A. Correction: {TITLE}. Sleep. 2019.",
        f"Müller A. {TITLE} II. Sleep. 2019.",
    ],
)
def test_a_near_miss_is_not(text):
    assert find(text) is None


def test_one_work_in_two_formats_is_matched_as_its_pdf():
    pdf = Paper("scan", TITLE.upper(), 1, origin=Origin("/scan.pdf"))
    assert find("Anon. PMID: 123", [PAPER, pdf]) == "scan"
    editorials = [Paper(name, "Editorial", 1) for name in "ab"]
    assert distinct_works([PAPER, *editorials, pdf]) == [pdf, *editorials]
