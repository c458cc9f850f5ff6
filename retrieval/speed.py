"""Time the default linker against `cross-encoder`, in one run.

python retrieval/speed.py DATA
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from citance import Library
from citance.evaluation.scisumm import read_topics


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(folder: Path) -> None:
    queries = [citance.query for topic in read_topics(folder) for citance in topic.labelled.citances]
    with tempfile.TemporaryDirectory() as location, Library.open(location, create=True) as library:
        library.add(folder.glob("*/Reference_XML"))
        hundred, five, unseen = queries[:100], queries[:100:20], queries[-1]
        library.link(hundred)
        library.link(five[:1], method="cross-encoder")
        peer = seconds(lambda: library.link(five, method="cross-encoder"))
        command = [
            sys.executable,
            "-m",
            "citance",
            "link",
            unseen.paper or "",
            unseen.text,
            "--library",
            location,
        ]
        timings = {
            "cross-encoder, 5 citances, model loaded": peer,
            "learned, 100 citances in a batch": seconds(lambda: library.link(hundred)),
            "learned, 100 citances one at a time": seconds(
                lambda: [library.link([query]) for query in hundred]
            ),
            "learned, a first citance to an unseen paper": seconds(lambda: library.link([unseen])),
            "the same as a whole command": seconds(lambda: subprocess.check_output(command)),
        }
    for name, taken in timings.items():
        print(f"{name:<45} {taken:6.2f} s  {taken / peer:5.2f} of the first")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "scisumm/Test-Set-2018")
