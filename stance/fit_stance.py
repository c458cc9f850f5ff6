"""Fit the stance and verdict models that ship with Citance, on training splits only.

    python stance/fit_stance.py DATA

DATA holds claim-stance/, cues/, scifact/ and citation-integrity/ (docs/evaluation.md).
"""

import sys
from pathlib import Path

from cue_library import cue_library

from citance import experiments
from citance.formats.models import shipped_path

CLAIM_STANCE = (
    "The 25 training topics of IBM's Claim Stance data set (Bar-Haim and others, 2017; CC BY-SA 3.0)"
)
CLAIMS = (
    "The training claims of SciFact (Wadden and others, 2020) and Citation-Integrity (Sarol and others, 2024)"
)


def main(data: Path) -> None:
    experiments.train_evidence(
        shipped_path("evidence"), [data / "scifact", data / "citation-integrity"], credit=CLAIMS
    )
    with cue_library(data / "cues") as library:
        experiments.train_stance(
            shipped_path("stance"), data / "claim-stance", library=library, credit=CLAIM_STANCE
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
