"""A PDF's page as a picture, with a sentence marked on it."""

import io
from collections.abc import Sequence
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops, ImageDraw

from citance.core.errors import FileError
from citance.core.records import Box
from citance.formats.files import opened
from citance.formats.pdf.lines import main_turn

_LONGEST_SIDE = 1800
_HIGHLIGHT, _UNDERLINE = (255, 235, 140), (190, 120, 0)


def marked_page(path: Path, page: int, boxes: Sequence[Box]) -> bytes:
    """A PNG, turned so that the text is upright, as the boxes are."""
    with opened(path) as file:
        try:
            with pypdfium2.PdfDocument(file) as pdf:
                shown = pdf[page - 1]
                scale = _LONGEST_SIDE / max(*shown.get_size(), 1)
                rotation = (90 * main_turn(shown.get_textpage()) - shown.get_rotation()) % 360
                picture = shown.render(scale, rotation).to_pil().convert("RGB")
        except pypdfium2.PdfiumError as error:
            raise FileError(path, f"page {page} cannot be drawn", "Open it in a PDF viewer") from error
    marks = Image.new("RGB", picture.size, "white")
    pen = ImageDraw.Draw(marks)
    for box in (box for box in boxes if box.page == page):
        left, right = sorted((box.left * scale, box.right * scale))
        pen.rectangle((left, box.top * scale, right, box.bottom * scale), _HIGHLIGHT)
        pen.line((left, box.bottom * scale, right, box.bottom * scale), _UNDERLINE, 2)
    content = io.BytesIO()
    ImageChops.multiply(picture, marks).save(content, "PNG", compress_level=2)
    return content.getvalue()
