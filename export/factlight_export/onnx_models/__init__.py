"""From torch weights to a served model folder."""
