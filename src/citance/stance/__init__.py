"""Who agrees: the stance of a claim on a topic, and a paper's verdict on a claim."""
