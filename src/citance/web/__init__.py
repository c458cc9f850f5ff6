"""The HTTP API, and the reading room that is built on it."""
