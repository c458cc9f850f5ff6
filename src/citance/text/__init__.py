"""Plain text in, plain text out: cleaning, sentences, terms and citation markers."""
