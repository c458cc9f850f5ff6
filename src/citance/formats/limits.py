"""Limits on input. Each is far above any real paper or book, and is checked before the work is done."""

MEGABYTE = 1 << 20
MAX_PDF_BYTES = 1024 * MEGABYTE
MAX_TEXT_BYTES = 128 * MEGABYTE  # an XML or text file, a table, or one record of a collection
MAX_PAGES = 10_000
MAX_NESTING = 256  # libxml2's own
MAX_LINE_CHARS = 100_000  # in a cue file
