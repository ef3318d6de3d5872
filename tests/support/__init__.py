"""Fakes and drivers that tests share."""
