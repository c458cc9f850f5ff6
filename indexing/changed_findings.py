"""Change a cited finding in a copy of a manuscript, and see whether `check` doubts that citation more.

    python indexing/changed_findings.py PAPERS

The changes, in changed_findings.tsv, are model-written. Each turns a direction round or alters a number.
"""

import csv
import sys
import tempfile
from pathlib import Path

from citance import Check, Library, Results


def most_doubted(rows: Results[Check], words: str) -> tuple[int, Check]:
    """The first checked citation whose sentence has these words, with its rank."""
    return next((rank, row) for rank, row in enumerate(rows, start=1) if row.paper and words in row.sentence)


def main(folder: Path) -> None:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        changes = list(csv.DictReader(file, delimiter="\t"))
    more = flagged = fell = 0
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library.open(scratch, create=True) as library,
    ):
        library.add(folder / "jats", folder / "pdf")
        for change in changes:
            original = folder / change["manuscript"]
            copy = Path(scratch, original.name)
            copy.write_text(
                original.read_text("utf-8").replace(change["written"], change["changed"]), "utf-8"
            )
            old_rank, before = most_doubted(library.check(original), change["written"])
            new_rank, after = most_doubted(library.check(copy), change["changed"])
            more += (after.doubt or 0) > (before.doubt or 0)
            flagged += after.verdict == "contradicts" != before.verdict
            fell += new_rank > old_rank
            print(
                f"{before.doubt:.2f} -> {after.doubt:.2f}  {before.verdict} -> {after.verdict}  {change['changed']}"
            )
    print(
        f"Of {len(changes)} changes, {more} raised the doubt and {flagged} turned the verdict to contradicts."
    )
    print(f"{fell} moved the citation down the list.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
