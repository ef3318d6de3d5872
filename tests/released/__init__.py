"""What each release stored and offered, one archive a release, and the means to compare today's with it."""
