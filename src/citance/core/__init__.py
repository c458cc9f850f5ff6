"""Records, protocols and errors that every other layer shares."""
