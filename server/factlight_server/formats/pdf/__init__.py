"""A PDF says only where each letter stands. These steps find its words, its body and its paragraphs and tables."""
