"""Where the public data sets are published."""

from pathlib import Path

from citance.core.errors import FileError

SCISUMM = "CL-SciSumm is at https://github.com/WING-NUS/scisumm-corpus (see its data folder)"
SCIFACT = "SciFact is at https://github.com/allenai/scifact"
CITATION_INTEGRITY = "Citation-Integrity is at https://github.com/ScienceNLP-Lab/Citation-Integrity"
CLAIM_STANCE = "IBM's Claim Stance data set is at https://huggingface.co/datasets/ibm-research/claim_stance"
BEIR = "BEIR's sets are listed at https://github.com/beir-cellar/beir"


def not_a_data_set(path: Path, expected: str, *sources: str) -> FileError:
    cause = f"this holds no {expected}" if path.exists() else "no such file or folder"
    return FileError(path, cause, ", and ".join(sources))
