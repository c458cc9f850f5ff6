"""Search papers by sentence, link citations to what they cite, and weigh the evidence for a claim."""

from citance.core.errors import (
    CitanceError,
    FileError,
    LibraryError,
    NotFoundError,
    ResourceError,
    UsageError,
)
from citance.core.records import Paper, Query, Sentence
from citance.core.results import Addition, Evidence, Hit, Link, Results
from citance.core.scoring import Pool, Probe, Scorer
from citance.formats.batches import read_queries
from citance.library import Library

__version__ = "0.1.0"
__all__ = [
    "Addition",
    "CitanceError",
    "Evidence",
    "FileError",
    "Hit",
    "Library",
    "LibraryError",
    "Link",
    "NotFoundError",
    "Paper",
    "Pool",
    "Probe",
    "Query",
    "ResourceError",
    "Results",
    "Scorer",
    "Sentence",
    "UsageError",
    "read_queries",
]
