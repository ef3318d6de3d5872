"""`factlight eval`. Needs no torch."""
