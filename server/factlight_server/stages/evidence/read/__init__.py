"""Read: what a document says of the claim."""
