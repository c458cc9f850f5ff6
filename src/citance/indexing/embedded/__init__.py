"""The embedded engine: SQLite holds the truth, and tantivy indexes are derived from it."""
