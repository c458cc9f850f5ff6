"""`learned`, the default of `link`: a linear ranker over features that any paper has."""
