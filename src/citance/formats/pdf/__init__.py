"""PDF: printed lines, gathered into blocks, read in order as paragraphs."""
