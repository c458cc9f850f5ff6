"""CL-SciSumm as it is published: a folder for each cited paper, with annotations as text or CSV."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from citance.core.errors import FileError
from citance.core.facets import Facet, parse_facets
from citance.core.labels import LabelledCitance, LabelledPaper
from citance.core.records import Query
from citance.evaluation.sources import SCISUMM, not_a_data_set
from citance.formats.files import read_text, writing
from citance.formats.scisumm import read_scisumm, unescape

Cells: TypeAlias = Mapping[str, str]
Key: TypeAlias = tuple[str, int]
Sheet: TypeAlias = Sequence[Cells]  # one annotator's, or one run's, rows for one paper

COLUMNS = (
    *("Citance Number", "Reference Article", "Citing Article", "Citation Marker Offset", "Citation Marker"),
    *("Citation Offset", "Citation Text", "Citation Text Clean", "Reference Offset", "Reference Text"),
    "Discourse Facet",
)
_FIELD = re.compile(rf"(?:^|\|)\s*({'|'.join(COLUMNS)}|Annotator)\s*:")


@dataclass(frozen=True, slots=True)
class Topic:
    """A cited paper. `rows` are its citances as published, and `gold` has each annotator's sheet."""

    labelled: LabelledPaper
    ids: Mapping[Key, str]
    rows: Sheet
    gold: Sequence[Sheet] = field(repr=False)

    @property
    def id(self) -> str:
        return self.labelled.paper.id


def read_topics(folder: Path, gold: Path | None = None) -> list[Topic]:
    """`gold` holds annotations kept apart from the papers; by default, the folder named as this with "-Gold"."""
    papers = sorted(folder.rglob("Reference_XML/*.xml"))
    if not papers:
        raise not_a_data_set(folder, "paper (*/Reference_XML/*.xml)", SCISUMM)
    apart = read_sheets(gold) if gold else {}
    if not gold and (beside := folder.resolve().with_name(f"{folder.resolve().name}-Gold")).is_dir():
        apart = read_sheets(beside)
    topics = [_topic(path, apart.get(path.stem, [])) for path in papers]
    if not any(citance.answers for topic in topics for citance in topic.labelled.citances):
        raise FileError(
            folder, "its citances have no answers", f"Name the gold folder with --gold. {SCISUMM}"
        )
    return topics


def read_sheets(folder: Path) -> dict[str, list[Sheet]]:
    """Every annotation or run file under a folder, by the paper that starts its name."""
    sheets: dict[str, list[Sheet]] = {}
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
        if path.suffix in (".csv", ".txt") and (sheet := read_sheet(path)):
            sheets.setdefault(re.split(r"[._]", path.name)[0], []).append(sheet)
    if not sheets:
        raise not_a_data_set(folder, "annotation file", SCISUMM)
    return sheets


def read_sheet(path: Path) -> list[Cells]:
    """The rows of a file in either format. As in the official scorer, a CSV row of the wrong width is dropped."""
    text = read_text(path)
    if re.match(r"\s*Citance Number\s*:", text):
        records = re.split(r"(?m)^[ \t]*(?=Citance Number\s*:)", text)
        fields = (_FIELD.split(record.strip().rstrip("|"))[1:] for record in records)
        return [dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True)) for parts in fields if parts]
    try:
        header, *rows = list(csv.reader(io.StringIO(text))) or [[]]
    except csv.Error as error:
        raise FileError(path, f"this is not sound CSV ({error})", SCISUMM) from error
    if "Reference Offset" not in header:
        return []
    return [dict(zip(header, row, strict=True)) for row in rows if len(row) == len(header) and any(row)]


def offsets(row: Cells) -> list[int]:
    """The sentence numbers, however their quotes and commas are set."""
    return list(dict.fromkeys(int(n) for n in re.findall(r"\d{1,9}", row.get("Reference Offset", ""))))


def _text(row: Cells) -> str:
    return unescape(
        re.sub(r"</?S\b[^<>]*>", " ", row.get("Citation Text Clean") or row.get("Citation Text", ""))
    )


def by_citance(sheet: Sheet) -> dict[Key, Cells]:
    """Files number the same citances differently, so a row is known by its words and their repeats."""
    rows: dict[Key, Cells] = {}
    for row in sheet:
        letters = re.sub("[^a-z]", "", _text(row).lower())[:80]
        rows[letters, sum(earlier == letters for earlier, _ in rows)] = row
    return rows


def _topic(path: Path, apart: Sequence[Sheet]) -> Topic:
    document, name = read_scisumm(path), path.stem
    own = [sheet for file in sorted(path.parents[1].glob("annotation/*")) if (sheet := read_sheet(file))]
    gold = apart or own
    rows = next(iter(own or gold), [])
    answered = [by_citance(sheet) for sheet in gold]
    # The 2018 gold answers some citances that the test files leave out.
    asked = by_citance(rows)
    asked |= {
        key: row for sheet in answered for key, row in sheet.items() if key not in asked and offsets(row)
    }
    ids: dict[Key, str] = {}
    citances = []
    for key, row in asked.items():
        citance = f"{name}:{row.get('Citance Number', '').strip().removesuffix('.0')}"
        while citance in ids.values():
            citance += "+"
        ids[key] = citance
        answers = [sheet[key] for sheet in answered if offsets(sheet.get(key, {}))]
        citances.append(
            LabelledCitance(
                Query(_text(row), citance, name),
                tuple(frozenset(offsets(answer)) for answer in answers),
                tuple(parse_facets(answer.get("Discourse Facet", "")) for answer in answers),
            )
        )
    return Topic(LabelledPaper(document.paper(name), document.sentences(name), citances), ids, rows, gold)


def answer_sheet(
    topic: Topic, links: Mapping[str, Sequence[int]], facets: Mapping[str, frozenset[Facet]]
) -> list[Cells]:
    """A run's answers in the shared task's columns."""
    texts = {sentence.n: sentence.text for sentence in topic.labelled.sentences}
    sheet: list[Cells] = []
    for key, row in by_citance(topic.rows).items():
        citance = topic.ids[key]
        linked = links.get(citance, ())
        answer = {
            "Reference Offset": ",".join(f"'{n}'" for n in linked),
            "Reference Text": "".join(f'<S sid="{n}">{texts.get(n, "")}</S>' for n in linked) or "NA",
            "Discourse Facet": ",".join(
                f"{f.capitalize()}_Citation" for f in sorted(facets.get(citance, ()))
            ),
        }
        sheet.append({column: row.get(column, "") for column in COLUMNS} | answer)
    return sheet


def write_sheet(sheet: Sheet, path: Path) -> None:
    """Cells are written as they are, for the task's own scorer."""
    with writing(path) as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(sheet)
