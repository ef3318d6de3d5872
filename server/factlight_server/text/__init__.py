"""Words, sentences, names, quantities and dates."""
