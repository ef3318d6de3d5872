"""Words, sentences, quantities, dates and language. Nothing here needs a model folder."""
