"""The timeline stage: what a recording says and shows, claim by claim."""
