"""Cut: a document as short passages, each with the context that it needs."""
