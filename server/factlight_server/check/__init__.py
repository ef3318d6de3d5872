"""One check from start to end: intake, the cascade, and what each stage's result does to it."""
