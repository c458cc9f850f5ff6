"""What kind of thing a citation takes from a paper: its method, result, aim, implication or hypothesis."""
