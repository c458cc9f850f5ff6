"""LaTeX, with natbib's or biblatex's citations and a .bib or .bbl file. TeX is not run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from citance.core.records import Document, Reference
from citance.formats.bibliography import described, parse_bibliography
from citance.formats.keyed import KeyedReferences
from citance.formats.prose import Paragraph, compose, section_path
from citance.formats.tex_sources import Project, project_around, project_in_archive, uncommented
from citance.formats.tex_text import argument, tex_to_text
from citance.text.references import completed, find_doi

_OPTIONS = r"(?:\s*\[[^\[\]]{0,200}\]){0,2}"
_KEYS = rf"{_OPTIONS}\s*\{{([^{{}}]{{0,2000}})\}}"
_CITE = re.compile(
    rf"\\(?!nocite|setcite|citestyle|citetext)([A-Za-z]{{0,6}}[Cc]ite(?:s\b(?:{_KEYS}){{1,20}}|[A-Za-z]{{0,8}}\*?{_KEYS}))"
)
_NARRATIVE = re.compile(r"(?i)citet\b|citeauthor|textcite|newcite|citealt")
_HEADING = re.compile(rf"\\(chapter|section|subsection|subsubsection|paragraph)\*?{_OPTIONS}\s*(?=\{{)")
_UNREAD = r"figure|table|wrapfigure|wraptable|tabular|equation|align|eqnarray|gather|multline|displaymath|algorithm|verbatim|lstlisting|comment|tikzpicture|thebibliography"  # noqa: E501
_SILENT = re.compile(
    rf"\\(?:label|bibliography\w*|nocite|[hv]space|includegraphics|href|textcolor|color|thanks|title|author|date)\*?{_OPTIONS}\s*(?=\{{)"
)
_MACRO = re.compile(r"\\(?:(?:re)?newcommand\*?\s*\{?|def)\\([A-Za-z]+)\}?\s*(?=\{)")


def read_latex(path: Path) -> Document:
    return _read(project_around(path))


def read_latex_archive(path: Path) -> Document:
    return _read(project_in_archive(path))


def _read(project: Project) -> Document:
    source = _with_macros_expanded(project.flattened())
    body = source.partition("\\begin{document}")[2].partition("\\end{document}")[0] or source
    keyed = KeyedReferences(_references(project, source))
    body = _CITE.sub(lambda match: _cite(match[1], keyed), body)
    title = next(
        (
            tex_to_text(_without(_SILENT, t)[0])
            for t in _without(re.compile(rf"\\title{_OPTIONS}\s*(?=\{{)"), source)[1]
        ),
        "",
    )
    return compose(Document(title, ()), list(_paragraphs(body)), keyed.cited())


def _without(command: re.Pattern[str], source: str) -> tuple[str, list[str]]:
    """The source less each use of a command with its argument, and those arguments."""
    kept, arguments, position = [], [], 0
    while match := command.search(source, position):
        kept.append(source[position : match.start()])
        content, position = argument(source, match.end())
        arguments.append(content)
    return "".join([*kept, source[position:]]), arguments


def _with_macros_expanded(source: str) -> str:
    """Only short macros without arguments, and only once, so the text cannot blow up."""
    rest, bodies = _without(_MACRO, source)
    names = (match[1] for match in _MACRO.finditer(source))
    macros = {
        name: body.replace("\\xspace", " ")
        for name, body in zip(names, bodies, strict=False)
        if len(body) < 100
    }
    return re.sub(r"\\([A-Za-z]+)(?:\{\})?", lambda match: macros.get(match[1], match[0]), rest)


def _cite(command: str, keyed: KeyedReferences) -> str:
    keys = [
        key.strip()
        for group in re.findall(r"\{([^{}]*)\}", re.sub(r"\[[^\]]*\]", "", command))
        for key in group.split(",")
    ]
    cited = keyed.cite([key for key in keys if key], narrative=_NARRATIVE.match(command) is not None)
    return " " + re.sub(r"([%&#$_])", r"\\\1", cited)


def _paragraphs(body: str) -> Iterator[Paragraph]:
    body = re.sub(r"\\(?:begin\{abstract\}|abstract\b)", r"\\section{Abstract}", body).replace(
        "\\end{abstract}", "\\section{}"
    )
    body = re.sub(r"\\(?:[cC]|auto|eq)?ref\{[^{}]{0,200}\}", "", body)
    body, captions = _without(re.compile(rf"\\caption{_OPTIONS}\s*(?=\{{)"), body)
    body, footnotes = _without(re.compile(r"\\footnote(?:text)?\s*(?=\{)"), body)
    body = _without(_SILENT, _without_environments(body))[0]
    headings: dict[int, str] = {}
    parts = [(None, body)] if not _HEADING.search(body) else _sections(body)
    for heading, text in parts:
        if heading:
            level = ("chapter", "section", "subsection", "subsubsection", "paragraph").index(heading[0])
            headings = {depth: name for depth, name in headings.items() if depth < level} | {
                level: tex_to_text(heading[1])
            }
        for block in re.split(
            r"\n\s*\n|\\item\b",
            re.sub(r"\\(?:begin|end)\{[\w*]+\}(?:\[[^\]]{0,80}\])?|\\maketitle", "\n\n", text),
        ):
            yield Paragraph(_tidy(block), section_path(headings.values()))
    for section, texts in (("Footnote", footnotes), ("Caption", captions)):
        yield from (Paragraph(_tidy(_without(_SILENT, text)[0]), section) for text in texts)


def _tidy(block: str) -> str:
    return re.sub(r" ([.,;:])(?= |$)", r"\1", tex_to_text(block))


def _without_environments(body: str) -> str:
    kept, position = [], 0
    unclosed: set[str] = set()
    for match in re.finditer(rf"\\begin\{{((?:{_UNREAD})\*?)\}}", body):
        if match.start() >= position and match[1] not in unclosed:
            closing = f"\\end{{{match[1]}}}"
            if (end := body.find(closing, match.end())) < 0:
                unclosed.add(match[1])
            else:
                kept.append(body[position : match.start()].rstrip(" \t").removesuffix("\n"))
                position = end + len(closing)
    return " ".join([*kept, body[position:]])


def _sections(body: str) -> list[tuple[tuple[str, str] | None, str]]:
    sections: list[tuple[tuple[str, str] | None, str]] = []
    heading, position = None, 0
    while match := _HEADING.search(body, position):
        sections.append((heading, body[position : match.start()]))
        name, position = argument(body, match.end())
        heading = match[1], name
    return [*sections, (heading, body[position:])]


def _references(project: Project, source: str) -> list[Reference]:
    """From the .bib files where they are at hand, and else from what BibTeX or Biber made of them."""
    named = re.findall(rf"\\(?:bibliography|addbibresource){_OPTIONS}\s*\{{([^{{}}]*)\}}", source)
    files = [name.strip().removesuffix(".bib") + ".bib" for names in named for name in names.split(",")]
    compiled = uncommented(project.read(project.main.removesuffix(".tex") + ".bbl") or "")
    entries = (
        e for name in files if (text := project.read(name)) for e in parse_bibliography(project.path, text)
    )
    return [*_bibitems(source + compiled), *_biber_entries(compiled), *(entry.reference for entry in entries)]


def _bibitems(source: str) -> Iterator[Reference]:
    for item in re.split(r"\\bibitem\b", source)[1:]:
        if match := re.match(r"(?s)\s*(?:\[(.{0,2000}?)\])?\s*\{([^{}]+)\}", item):
            entry = item[match.end() :].partition("\\end{thebibliography}")[0]
            blocks = [tex_to_text(_without(_SILENT, block)[0]) for block in entry.split("\\newblock")]
            title = blocks[1].rstrip(".") if len(blocks) > 2 else ""
            reference = completed(Reference(" ".join(blocks), title, match[2].strip(), doi=find_doi(entry)))
            short = re.match(r"([^(]+)\(\d{4}", tex_to_text(match[1] or ""))
            yield replace(reference, authors=(short[1].strip(),)) if short else reference


def _biber_entries(source: str) -> Iterator[Reference]:
    for entry in re.split(r"\\entry(?=\{)", source)[1:]:
        fields = {
            m[1]: tex_to_text(argument(entry, m.end())[0])
            for m in re.finditer(r"\\field\{(\w+)\}(?=\{)", entry)
        }
        names = [
            tex_to_text(argument(entry, match.end())[0]) for match in re.finditer(r"\bfamily=(?=\{)", entry)
        ]
        yield described(
            argument(entry, 0)[0],
            names,
            fields.get("title", ""),
            fields.get("year"),
            fields.get("journaltitle"),
            doi=find_doi(entry),
        )
