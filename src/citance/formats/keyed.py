"""Citations by key, as in LaTeX and Markdown, written out the way a reader would see them."""

import re
from collections.abc import Iterable, Sequence

from citance.core.records import Reference
from citance.formats.prose import anchored
from citance.text.references import surname


class KeyedReferences:
    def __init__(self, references: Iterable[Reference]) -> None:
        self._by_key = {reference.key: reference for reference in references}
        self._cited: dict[str, Reference] = {}

    def cite(self, keys: Sequence[str], narrative: bool = False) -> str:
        """ "(Lee et al., 2019)" or "Lee et al. (2019)". A key that is not known is shown as it is."""
        self._cited |= {key: self._by_key[key] for key in keys if key in self._by_key}
        names = [self._name(key) for key in keys]
        if not all(names):
            return anchored(keys, "[" + "; ".join(f"@{key}" for key in keys) + "]")
        years = [self._by_key[key].year for key in keys]
        if narrative:
            return ", ".join(anchored([k], f"{n} ({y})") for k, n, y in zip(keys, names, years, strict=True))
        return anchored(keys, "(" + "; ".join(f"{n}, {y}" for n, y in zip(names, years, strict=True)) + ")")

    def cited(self) -> list[Reference]:
        """A .bib file may hold a whole collection; the paper's references are those that it cites."""
        return list(self._cited.values())

    def _name(self, key: str) -> str:
        reference = self._by_key.get(key)
        if reference is None or not (reference.authors and reference.year):
            return ""
        if re.search(r" et al| and ", reference.authors[0]):
            return reference.authors[0]
        first, *others = map(surname, reference.authors)
        return f"{first} et al." if len(others) > 1 else " and ".join([first, *others])
