"""Reading a PDF, and telling the user why one cannot be read."""

import re
import threading
from pathlib import Path

import pypdfium2

from citance.core.errors import FileError
from citance.core.records import Document
from citance.formats.files import check_size, opened
from citance.formats.limits import MAX_PAGES, MAX_PDF_BYTES
from citance.formats.pdf.blocks import Block, gather, in_reading_order, line_spacing, main_font
from citance.formats.pdf.flow import paragraphs
from citance.formats.pdf.furniture import without_furniture
from citance.formats.pdf.lines import Font, Line, read_lines
from citance.formats.prose import find_doi, segments
from citance.text.cleaning import clean

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
_DAMAGED = "the PDF is damaged or cut short"
_SCAN = "the PDF has no text, only images, as a scan has"
_OCR = "Give it a text layer with `ocrmypdf --force-ocr in.pdf out.pdf`, and add that"


def read_pdf(path: Path) -> Document:
    printed, metadata = _load(path)
    pages = without_furniture(printed)
    lines = [line for page in pages for line in page]
    if not any(re.search(r"[^\W\d_]{2}", line.text) for line in lines):
        raise FileError(path, _SCAN, _OCR)
    body = main_font(lines)
    spacing = line_spacing(pages, body)
    blocks = [block for page in pages for block in in_reading_order(gather(page, spacing, body))]
    title_block = _title_block(blocks, body)
    front = " ".join(line.text for line in printed[0])
    found = segments(paragraphs([block for block in blocks if block is not title_block], body))
    return Document(
        title=_title(metadata.get("Title", ""), front, title_block),
        segments=found,
        doi=find_doi(metadata.get("Subject", "")) or _own_doi(printed),
    )


def _load(path: Path) -> tuple[list[list[Line]], dict[str, str]]:
    with opened(path) as file, _PDFIUM_LOCK:
        check_size(path, MAX_PDF_BYTES)
        # PDFium would read what it can of a cut file, and the paper would silently lack its last pages.
        file.seek(max(0, path.stat().st_size - 65_536))
        if b"%%EOF" not in file.read():
            raise FileError(path, _DAMAGED, "Download it again")
        try:
            with pypdfium2.PdfDocument(file) as pdf:
                if len(pdf) > MAX_PAGES:
                    cause = f"its {len(pdf):,} pages are over the limit of {MAX_PAGES:,}"
                    raise FileError(path, cause, "Split it into volumes")
                return [_page(pdf, index) for index in range(len(pdf))], _metadata(pdf)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                remedy = (
                    "Save a copy without the password, as with `qpdf --decrypt --password=... in.pdf out.pdf`"
                )
                raise FileError(path, "the PDF is encrypted", remedy) from error
            raise FileError(path, _DAMAGED, "Download it again") from error


def _page(pdf: pypdfium2.PdfDocument, index: int) -> list[Line]:
    page = pdf[index]
    try:
        return read_lines(page.get_textpage(), index + 1)
    finally:
        page.close()


def _metadata(pdf: pypdfium2.PdfDocument) -> dict[str, str]:
    try:
        return {key: clean(value) for key, value in pdf.get_metadata_dict().items()}
    except UnicodeError:
        return {}


def _title_block(blocks: list[Block], body: Font) -> Block | None:
    """The largest type on the first page. A single word there is a journal's name or a logo."""
    first_page = [b for b in blocks if b.lines[0].page == blocks[0].lines[0].page]
    candidates = [
        b for b in first_page if " " in b.text and len(b.text) < 400 and b.font.size > body.size + 1
    ]
    wordy = [block for block in candidates if len(block.text.split()) > 3]
    return max(wordy or candidates, key=lambda block: block.font.size, default=None)


def _title(declared: str, front: str, block: Block | None) -> str:
    """The file's own title field is often a file name, so it counts only if the first page shows it."""
    letters = re.sub(r"[\W_]+", "", declared.lower())
    if (
        len(letters) > 15
        and not re.search(r"\d\.\.\d", declared)
        and letters in re.sub(r"[\W_]+", "", front.lower())
    ):
        return declared
    return block.text if block else ""


def _own_doi(pages: list[list[Line]]) -> str | None:
    """The DOI that most of the first pages print, which on a tie is the first."""
    found = [
        doi for lines in pages[:3] for doi in dict.fromkeys(find_doi(line.text) for line in lines) if doi
    ]
    first_page = {find_doi(line.text) for line in pages[0]}
    return max((doi for doi in found if doi in first_page), key=found.count, default=None)
