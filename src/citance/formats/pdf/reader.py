"""Reading a PDF, and telling the user why one cannot be read."""

import re
import threading
from pathlib import Path

import pypdfium2

from citance.core.errors import FileError
from citance.core.records import Document
from citance.formats.files import check_size, opened
from citance.formats.limits import MAX_PAGES, MAX_PDF_BYTES
from citance.formats.pdf.blocks import gather, in_reading_order, line_spacing, main_font
from citance.formats.pdf.flow import paragraphs
from citance.formats.pdf.front import describe, title_block
from citance.formats.pdf.furniture import without_furniture
from citance.formats.pdf.headings import under_headings
from citance.formats.pdf.hyphens import Hyphens
from citance.formats.pdf.lines import Line, read_lines
from citance.formats.pdf.reference_list import read_references
from citance.formats.prose import compose, heads_references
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
    title, hyphens = title_block(blocks, body), Hyphens(line.text for line in lines)
    placed = list(under_headings([block for block in blocks if block is not title], body))
    listed = [line for block, section in placed if heads_references(section or "") for line in block.lines]
    text = paragraphs(
        [(block, section) for block, section in placed if not heads_references(section or "")], body, hyphens
    )
    return compose(describe(printed, metadata, title, hyphens), text, read_references(listed, hyphens))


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
        return read_lines(page.get_textpage(), index + 1, page.get_bbox(), _label(pdf, index))
    finally:
        page.close()


def _label(pdf: pypdfium2.PdfDocument, index: int) -> str | None:
    try:
        return clean(pdf.get_page_label(index)) or None
    except UnicodeError:
        return None


def _metadata(pdf: pypdfium2.PdfDocument) -> dict[str, str]:
    try:
        return {key: clean(value) for key, value in pdf.get_metadata_dict().items()}
    except UnicodeError:
        return {}
