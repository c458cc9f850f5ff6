"""IBM's Claim Stance data set, as CSV or as its original JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citance.core.errors import FileError
from citance.core.labels import LabelledStance, LabelledTopic
from citance.evaluation.sources import CLAIM_STANCE, not_a_data_set
from citance.formats.files import read_text
from citance.formats.tables import Columns, TableRow, json_records, read_table
from citance.text.cleaning import clean

_COLUMNS = Columns(
    ("split", "topicText", "topicTarget", "topicSentiment", "claims.stance", "claims.claimCorrectedText"),
    ("claims.claimTarget.text", "claims.claimSentiment", "claims.targetsRelation"),
)


def read_stance_topics(path: Path, split: str) -> list[LabelledTopic]:
    """`path` is the file, or a folder with claim_stance_dataset_v1.csv or .json in it."""
    file = next(iter(sorted(path.glob("claim_stance_dataset*"))), path) if path.is_dir() else path
    if not file.is_file():
        raise not_a_data_set(path, "claim_stance_dataset_v1.csv", CLAIM_STANCE)
    text = read_text(file)
    topics: dict[tuple[str, str, int], list[LabelledStance]] = {}
    for row in _flattened(file, text) if text.lstrip().startswith(("[", "{")) else read_table(file, _COLUMNS):
        if row["split"].lower() != split:
            continue
        try:
            topic = clean(row["topicText"]), clean(row["topicTarget"]), _sign(row["topicSentiment"])
            claim = LabelledStance(
                clean(row["claims.claimCorrectedText"]),
                {"PRO": True, "CON": False}[row["claims.stance"].upper()],
                clean(row["claims.claimTarget.text"]),
                _sign(row["claims.claimSentiment"]),
                _sign(row["claims.targetsRelation"]),
            )
            if not (all(topic) and claim.text):
                raise ValueError("a topic, its target, its sentiment or the claim is empty")
        except (KeyError, ValueError) as error:
            remedy = "Give each claim PRO or CON, and each sentiment as 1 or -1"
            raise FileError(file, f"row {row.line} cannot be read ({error})", remedy) from error
        topics.setdefault(topic, []).append(claim)
    if not topics:
        raise FileError(file, f"no claim is in the split {split!r}", "Choose train or test")
    return [LabelledTopic(*topic, claims) for topic, claims in topics.items()]


def _sign(cell: str) -> int:
    value = float(cell.replace("−", "-").replace(",", ".") or 0)
    return (value > 0) - (value < 0)


def _flattened(path: Path, text: str) -> Iterator[TableRow]:
    """The CSV's dotted column names are the JSON's paths."""
    for number, topic in json_records(path, text):
        if not isinstance(topic.get("claims"), list):
            raise FileError(path, f"topic {number} has no list of claims", CLAIM_STANCE)
        for claim in topic["claims"]:
            cells = {
                name: _at(topic | {"claims": claim}, name)
                for name in (*_COLUMNS.required, *_COLUMNS.optional)
            }
            yield TableRow(number, cells)


def _at(record: Any, path: str) -> str:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return "" if record is None else record if isinstance(record, str) else json.dumps(record)
