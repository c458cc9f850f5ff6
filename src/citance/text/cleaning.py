"""Text as it is stored: valid Unicode, on one line, with nothing invisible in it."""

import re
import unicodedata

# Full NFKC would also flatten exponents and fractions, and change what a sentence says.
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffd-\uffff]"
)


def clean(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub("", _TERMINAL_ESCAPE.sub("", text))
        text = unicodedata.normalize("NFC", text.translate(_LIGATURES))
    return " ".join(text.split())
