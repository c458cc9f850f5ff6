"""Citation markers: finding them, removing them, and telling which words each one covers."""

import re
from dataclasses import dataclass

from citance.text.sentences import sentence_spans

_YEAR = r"(?:1[89]|20)\d\d[a-z]?(?!\w)"
_YEARS = rf"{_YEAR}(?:\s?[,;]\s?(?:{_YEAR}|[a-z]\b)){{0,9}}(?:\s?[,:]\s?(?:pp?\.\s?)?\d+(?:[-–]\d+)?)?"
_PARTICLES = r"(?:(?:[Vv]an|[Vv]on|[Dd]e[rnl]?|[Dd]i|[Ll][ae])\s){0,2}"
_NAME = _PARTICLES + r"[A-ZÀ-ÖØ-ÞČŠŽŁ][^\W\d_]{1,30}(?:['’-][^\W\d_]{1,30})?"
_ET_AL = r"\s(?:et\.?\s?al\b\.?|and\s(?:colleagues|others|co-?workers))"
_AUTHORS = rf"\b{_NAME}(?:{_ET_AL}|(?:,\s{_NAME}){{0,2}},?\s(?:and|&)\s{_NAME})?(?:['’]s)?"
_PLACEHOLDER = r"<\|\w{1,20}\|>"
_NUMBERS = rf"(?:\d{{1,3}}|{_PLACEHOLDER})(?:\s?[,;–—−-]{{1,2}}\s?(?:\d{{1,3}}|{_PLACEHOLDER})){{0,60}}"
_INSIDE = r"[^()\[\]]{0,400}"
_NUMBERED = rf"\[\s?(?!0){_NUMBERS}\s?\]|(?<![\w)])\((?!0){_NUMBERS}\)"

_RAISE = str.maketrans("0123456789,-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹˒⁻⁻⁻")
_LOWER = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹˒⁻", "0123456789,-")
_RAISED_NUMBER = "[¹²³⁴-⁹][¹²³⁰⁴-⁹]{0,2}"
_RAISED = rf"{_RAISED_NUMBER}(?:(?:[˒,⁻–] ?| ){_RAISED_NUMBER}){{0,60}}(?![\w⁺⁻])"
# After a word or a stop; not after a digit, a unit or a variable (10³, m², r²), nor before a letter (¹⁴C).
_CITES_AFTER = (r"[^\W\d_]{3}", "[.,;:)%”’]", "[A-Z]{2}", r"[A-Z]{2}\d", r"[A-Z]-\d\d", r"\b(?:19|20)\d\d")
_SUPERSCRIPT = f"(?:{'|'.join(f'(?<={before})' for before in _CITES_AFTER)}){_RAISED}"

# The look-ahead spares each alternative the places where none can begin.
_MARKER = re.compile(
    r"(?=[^a-ce-km-uw-z\s])(?:"
    + "|".join(
        [
            rf"(?P<narrative>{_AUTHORS},?\s?[(\[]\s?{_YEARS}\s?[)\]]"
            rf"|\b{_NAME}{_ET_AL}(?:['’]s)?(?:,?\s?{_YEARS}|\s?(?:{_NUMBERED}|{_RAISED}))?)",
            rf"[(\[](?={_INSIDE}?(?:{_AUTHORS},?\s?{_YEAR}|{_PLACEHOLDER})){_INSIDE}[)\]]",
            rf"[(\[]\s?{_YEARS}\s?[)\]]",
            rf"(?:{_NUMBERED})(?:\s?[,–-]?\s?\[{_NUMBERS}\]){{0,30}}",
            rf"\[{_INSIDE}?(?<![\w.])@\w{_INSIDE}\]",  # Pandoc
            r"~?\\\w{0,9}cite\w{0,9}\*?(?:\[[^\]]{0,80}\]){0,2}\{[^}]{0,400}\}",  # LaTeX
            r"\[[A-Z][A-Za-z+]{1,20}\s?\d\d[a-z]?\]",
            rf"\b{_NAME}(?:\s(?:and|&)\s{_NAME})?,\s{_YEAR}(?=\s?[;)])",  # a bracket that never opened
            _SUPERSCRIPT,
            rf"{_PLACEHOLDER}(?:[,–-]\d{{1,3}})*",
            r"(?<=[a-z]{3}[.,])\d{1,3}(?:[,–-]\d{1,3}){0,20}(?=\s|$)",  # a flattened superscript
        ]
    )
    + ")"
)
# Every marker has one of these, and looking for them is many times quicker.
_SIGN_OF_MARKER = re.compile(r"[(\[\\<¹²³⁴-⁹]|[.,]\s?\d|et\.?\s?al|colleagues|others|workers")
_CLAUSE_END = re.compile(r"\s?(?:[,;:.]|(?:but|while|whereas|although)\b)")
_PREPOSITION = re.compile(r"(?<=\w )(?:by|of|in|from|with|to) $")
_DEPENDENT = re.compile(r"\W*(?:which|who|that|thereby|thus|similar|such|including|[a-z]+ing to)\b")
_CONNECTIVE = re.compile(r"^\W*(?:(?:and|but|or|while|whereas|although)\s)?")
_SHORTEST_CLAUSE = 7


@dataclass(frozen=True, slots=True)
class Marker:
    """A citation, or a bracket of several. A narrative one is part of the sentence: "Li (2019) shows"."""

    start: int
    end: int
    text: str
    narrative: bool = False

    @property
    def is_group(self) -> bool:
        """Whether it cites several works at once."""
        return (
            re.search(r"[\d>\]][a-z]?\s?[,;–—−-]+\s?[\w\[<]|<\|multi", self.text.translate(_LOWER))
            is not None
        )


def find_markers(text: str) -> list[Marker]:
    if not _SIGN_OF_MARKER.search(text):
        return []
    return [Marker(*m.span(), m[0], m["narrative"] is not None) for m in _MARKER.finditer(text)]


def strip_markers(text: str) -> str:
    stripped, count = _MARKER.subn(" ", text) if _SIGN_OF_MARKER.search(text) else (text, 0)
    return _close_gaps(stripped) if count else text


def _close_gaps(text: str) -> str:
    text = re.sub(r"[(\[][ ,;]*[)\]]", " ", " ".join(text.split()))
    return re.sub(r" ([.,;:])(?!\d)", r"\1", " ".join(text.split())).lstrip(" ,;")


def locate(text: str, marker: str) -> Marker | None:
    """The citation of `text` that `marker` means; "[12]" also means "[3, 12]" and "[10-14]"."""
    found = find_markers(text)
    wanted = marker.strip().strip("[]() ")
    if wanted.isdecimal() and len(wanted) <= 3:
        candidates = [m for m in found if int(wanted) in cited_numbers(m.text)]
    else:
        parts = set(re.findall(r"\w+", wanted)) - {"and"}
        candidates = [m for m in found if parts and parts <= set(re.findall(r"\w+", m.text))]
    if candidates:
        return candidates[0]
    start = text.find(marker) if marker.strip() else -1
    return Marker(start, start + len(marker), marker) if start >= 0 else None


def marker_at(text: str, start: int, end: int) -> Marker:
    return next(
        (m for m in find_markers(text) if (m.start, m.end) == (start, end)),
        Marker(start, end, text[start:end]),
    )


def cited_numbers(marker: str) -> list[int]:
    """With ranges filled in: "[3-5, 9]" cites 3, 4, 5 and 9."""
    ranges = re.findall(r"(?<![\w.@])(\d{1,3})(?:\]?\s?[–—−-]{1,2}\s?\[?(\d{1,3}))?(?!\w)", _spaced(marker))
    return [n for low, high in ranges for n in range(int(low), max(int(low), int(high or low)) + 1)]


def _spaced(marker: str) -> str:
    return re.sub(r"(?<=al\.)|(?<=al)(?=[¹²³⁴-⁹])", " ", marker).translate(_LOWER)


def raised(text: str) -> str:
    """Numbers that are set as a superscript, in Unicode's raised digits. Other text is left as it is."""
    return text.translate(_RAISE) if re.fullmatch(r"[\d,–−\- ]+", text) else text


def covered_clause(text: str, marker: Marker) -> str:
    """The words that a citation answers for, without markers.

    That is its sentence, less what other citations cover before it and less a new clause after it, as long
    as enough remains to make a statement.
    """
    others = [m for m in find_markers(text) if m.end <= marker.start or m.start >= marker.end]
    # Blanking the markers keeps offsets, and keeps "et al." and "word.[3]" from misleading the splitter.
    letters = list(text)
    for m in [*others, marker]:
        letters[m.start : m.end] = ("X" if m.narrative else " ") * (m.end - m.start)
    starts = [start for start, _ in sentence_spans("".join(letters))]
    first = max((s for s in starts if s <= marker.start), default=0)
    last = min((s for s in starts if s > marker.start), default=len(text))

    def clause(start: int, end: int) -> str:
        return _close_gaps(_MARKER.sub(" ", f"{text[start : marker.start]} {text[marker.end : end]}"))

    def is_statement(start: int, end: int) -> bool:
        return len(clause(start, end).split()) >= _SHORTEST_CLAUSE

    ends = [m.start for m in others if marker.end <= m.start < last]
    is_subject = marker.narrative and not _PREPOSITION.search(text[max(0, marker.start - 12) : marker.start])
    if not is_subject and _CLAUSE_END.match(text, marker.end):
        ends.insert(0, marker.end)
    if is_subject:
        first = marker.start if is_statement(marker.start, last) else first
    end = next((e for e in ends if is_statement(first, e)), last)
    earlier = [m.end for m in reversed(others) if first < m.end <= marker.start and not m.narrative]
    start = next((s for s in earlier if is_statement(s, end) and not _DEPENDENT.match(text, s)), first)
    return _CONNECTIVE.sub("", clause(start, end)).rstrip(" ,;:") or strip_markers(text)
