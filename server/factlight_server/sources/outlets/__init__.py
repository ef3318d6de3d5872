"""Who published a page, and how that outlet is rated."""
