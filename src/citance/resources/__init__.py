"""Models and lexicons, fetched on first use and loaded once."""
