"""Reading and writing files: one reader for each format."""
