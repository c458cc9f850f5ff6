"""Search papers by sentence, link citations to what they cite, and weigh the evidence for a claim."""

from citance.core.errors import (
    CitanceError,
    FileError,
    LibraryError,
    NotFoundError,
    ResourceError,
    UsageError,
)
from citance.core.records import Box, Pair, Paper, Query, Sentence, StanceQuery
from citance.core.results import (
    Addition,
    Check,
    CitedSentence,
    Copied,
    CueAddition,
    CueCount,
    Evidence,
    Hit,
    Link,
    Results,
    Stance,
)
from citance.core.scoring import Pool, Probe, Scorer
from citance.formats.batches import read_queries
from citance.library import Library, judge_claims

__version__ = "0.1.0"
__all__ = [
    "Addition",
    "Box",
    "Check",
    "CitanceError",
    "CitedSentence",
    "Copied",
    "CueAddition",
    "CueCount",
    "Evidence",
    "FileError",
    "Hit",
    "Library",
    "LibraryError",
    "Link",
    "NotFoundError",
    "Pair",
    "Paper",
    "Pool",
    "Probe",
    "Query",
    "ResourceError",
    "Results",
    "Scorer",
    "Sentence",
    "Stance",
    "StanceQuery",
    "UsageError",
    "judge_claims",
    "read_queries",
]
