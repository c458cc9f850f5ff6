"""Where a library's papers are kept and first searched: the Index protocol and its engines."""
