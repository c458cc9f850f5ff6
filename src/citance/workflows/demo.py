"""What the demo asks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.records import Sentence
from citance.text.analyser import content_words
from citance.text.markers import strip_markers

_FINDING = re.compile(r"\b(?:reduce|increase|improve|outperform|associated|higher|lower|found|show)")
_LEAD_IN = re.compile(r"^.{0,50}?\b(?:show|found|find|suggest|indicate|demonstrate|conclude)\w* that ")


@dataclass(frozen=True, slots=True)
class Script:
    search: str
    paper: str
    citance: str
    claim: str


SAMPLE_SCRIPT = Script(
    search='"slow-wave sleep" and recall',
    paper="nap-trial",
    citance="The benefit of a nap grows with the time spent in slow-wave sleep (Nap Trial Group, 2021).",
    claim="An afternoon nap improves memory for word pairs.",
)


def script_for(papers: Sequence[Sequence[Sentence]]) -> Script:
    """Questions about a user's own papers, made from a finding in one of them."""
    sentence = max((sentence for paper in papers for sentence in paper[:40]), key=_as_a_finding)
    claim = _LEAD_IN.sub("", strip_markers(sentence.text))
    claim = claim[:1].upper() + claim[1:]
    paper = next(paper for paper in papers if paper[0].paper == sentence.paper)
    counts = Counter(word for each in paper for word in content_words(each.text) if len(word) > 3)
    search = " ".join(word for word, _ in counts.most_common(3)) or sentence.text
    return Script(search, sentence.paper, f"{claim.rstrip('.')} [1].", claim)


def _as_a_finding(sentence: Sentence) -> tuple[bool, ...]:
    text, section = sentence.text, (sentence.section or "").lower()
    stands_alone = 8 <= len(text.split()) <= 30 and not re.match(
        r"(?:Th(?:is|ese|ey)|It|We|Our|However)\b", text
    )
    return stands_alone, _FINDING.search(text) is not None, "abstract" in section, "conclusion" in section
