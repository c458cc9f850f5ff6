"""Print Table 3 of Bar-Haim and others (2017) beside the paper's figures, with the components and the verdicts.

    python stance/report.py DATA [PLOTS]

DATA holds claim-stance/, cues/, scifact/ and citation-integrity/ (docs/evaluation.md). The plots go to PLOTS,
by default docs/images. Model outputs are cached, so only the first run is long.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from cue_library import cue_library

from citance import experiments
from citance.evaluation.measures import COVERAGES
from citance.evaluation.reports import markdown_table
from citance.workflows.evaluate_stance import curves

PUBLISHED = {
    "svm": (0.688, 0.688, 0.659, 0.612, 0.587, 0.563, 0.560, 0.554, 0.554, 0.547),
    "svm-sentiment": (0.717, 0.717, 0.717, 0.709, 0.693, 0.691, 0.687, 0.668, 0.655, 0.632),
    "sentiment": (0.752, 0.720, 0.720, 0.720, 0.720, 0.720, 0.636, 0.636, 0.636, 0.636),
    "targeted-sentiment": (0.770, 0.770, 0.770, 0.749, 0.734, 0.734, 0.706, 0.632, 0.632, 0.632),
    "modular": (0.849, 0.847, 0.836, 0.793, 0.767, 0.740, 0.704, 0.632, 0.632, 0.632),
    "modular-svm": (0.784, 0.758, 0.749, 0.743, 0.730, 0.711, 0.682, 0.671, 0.658, 0.645),
}


def main(data: Path, plots: Path) -> None:
    with cue_library(data / "cues") as library, tempfile.TemporaryDirectory() as scratch:
        claims = data / "claim-stance"
        figures = experiments.evaluate_stance(claims, library=library, output=scratch)
        derived = experiments.evaluate_stance(claims, methods=["combined"], library=library, topic_only=True)
        verdicts = experiments.evaluate_evidence(
            [data / "scifact", data / "citation-integrity"], output=scratch
        )
        plots.mkdir(parents=True, exist_ok=True)
        for name in ("sentiment", "contrast", "reliability"):
            shutil.copyfile(Path(scratch, f"{name}.png"), plots / f"{name}.png")
    rows: list[list[object]] = []
    for name, accuracies in curves(figures).items():
        rows.append(
            [f"`{name}`" if " " not in name and name != "contrast" else f"component: {name}", *accuracies]
        )
        if name in PUBLISHED:
            rows.append(["… in the paper", *PUBLISHED[name]])
        if name == "combined":
            rows.append(["… from the topic's text alone", *curves(derived)[name]])
    print(markdown_table(("accuracy at coverage", *map(str, COVERAGES)), rows))
    others = (f for f in (*figures, *verdicts) if not f.measure.startswith("accuracy@"))
    print(markdown_table(("of", "measure", "value"), (figure.to_dict().values() for figure in others)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).parents[1] / "docs/images")
