"""What the rows of a batch share: one bad row never stops the rest."""

from collections.abc import Iterator
from contextlib import contextmanager

from citance.core.errors import NotFoundError, UsageError
from citance.core.records import Query


class Failures(list[str]):
    """Messages for the rows that could not be done. If `strict`, as for a single query, they are raised."""

    def __init__(self, strict: bool = False) -> None:
        super().__init__()
        self._strict = strict

    @contextmanager
    def of(self, row: str) -> Iterator[None]:
        try:
            yield
        except (NotFoundError, UsageError) as error:
            if self._strict:
                raise
            self.append(f"Row {row}: {error}")


def check_text(query: Query) -> None:
    if not query.text.strip():
        raise UsageError("The text is empty. Give some words.")


def check_count(k: int) -> None:
    if k < 1:
        raise UsageError(f"k must be at least 1, not {k}.")
