"""Time whole commands: `add` beside pypdfium2, `add` at ten times the size, and a cold `search`.

    python indexing/add_speed.py DATA [pdfs] [small_files] [sizes]

With no part named, all are run.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from corpora import collection, scisummnet
from measure import citance, quietly, run, seconds

COPIES = 20

# The peer, on every core. `lines` gives a box for each run of text; `characters`, for each character.
PDFIUM = """
import multiprocessing, pathlib, sys, pypdfium2

def read(path):
    for page in pypdfium2.PdfDocument(path):
        text = page.get_textpage()
        text.get_text_range()
        box, count = (text.get_rect, text.count_rects) if sys.argv[2] == "lines" else (text.get_charbox, text.count_chars)
        [box(index) for index in range(count())]

with multiprocessing.get_context("fork").Pool() as pool:
    pool.map(read, list(pathlib.Path(sys.argv[1]).iterdir()), chunksize=1)
"""


def pdfs(data: Path, scratch: Path) -> None:
    (folder := scratch / "pdfs").mkdir()
    for path in (data / "papers/pdf").iterdir():
        for copy in range(COPIES):  # a comment at the end makes each a file of its own
            (folder / f"{copy}-{path.name}").write_bytes(path.read_bytes() + b"\n%% %d\n" % copy)
    first, again = (run(citance("add", folder, "--library", scratch / "of-pdfs"))[0] for _ in range(2))
    print(
        f"{len(list(folder.iterdir()))} PDFs: add {first:.1f} s; again {again:.2f} s, 1/{first / again:.0f} of that"
    )
    for boxes in ("lines", "characters"):
        peer, _ = run([sys.executable, "-c", PDFIUM, str(folder), boxes])
        print(
            f"  pypdfium2 with boxes of {boxes}: {peer:.1f} s; add takes {first / peer:.2f} times as long",
            flush=True,
        )


def small_files(data: Path, scratch: Path) -> None:
    command = citance("add", scisummnet(data), "--library", scratch / "of-xml")
    first, again = seconds(partial(quietly, command)), seconds(partial(quietly, command), repeats=3)
    print(f"ScisummNet's XML files: add {first:.1f} s; again {again:.2f} s, 1/{first / again:.0f} of that")


def sizes(data: Path, scratch: Path) -> None:
    measured = []
    for copies in (1, 10):
        measured.append(
            run(citance("add", collection(data, copies), "--library", library := scratch / f"x{copies}"))
        )
        commands = (
            citance("search", "statistical machine translation", "--library", library),
            [sys.executable, "-c", "import numpy, tantivy"],
        )
        search, imports = (seconds(partial(quietly, command), repeats=11) for command in commands)
        print(f"{copies} × ScisummNet: add {measured[-1][0]:.1f} s, {measured[-1][1]:.0f} MB")
        print(f"  cold search {search:.2f} s, {search / imports:.2f} times the imports", flush=True)
    (time, memory), (more_time, more_memory) = measured
    print(f"time grows {more_time / time:.1f} times, and peak memory {more_memory / memory:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for part in (pdfs, small_files, sizes):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                part(Path(sys.argv[1]), Path(temporary))
