"""Learning to rank over other methods' scores, with the nine learners of the Houston paper."""
