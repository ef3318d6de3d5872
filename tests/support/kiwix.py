"""Writes Kiwix files."""

from html import escape

from libzim.writer import Creator, Hint, Item, StringProvider


class _Article(Item):
    def __init__(self, title, html):
        super().__init__()
        self.title, self.html = title, html

    def get_path(self):
        return self.title.replace(" ", "_")

    def get_title(self):
        return self.title

    def get_mimetype(self):
        return "text/html"

    def get_contentprovider(self):
        return StringProvider(f"<html><head><title>{escape(self.title)}</title></head><body>{self.html}</body></html>")

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def paragraphs(text):
    return "".join(f"<p>{escape(one)}</p>" for one in text.split("\n") if one.strip())


def write_zim(path, articles, *, redirects=(), date="2026-06-01", indexed=True):
    """`articles` are pairs of a title and its HTML."""
    with Creator(path).config_indexing(indexed, "eng").config_nbworkers(2) as creator:
        for name, value in {"Name": "wikipedia_en_top", "Date": date, "Language": "eng"}.items():
            creator.add_metadata(name, value)
        for title, html in articles:
            creator.add_item(_Article(title, html))
        for title, target in redirects:
            creator.add_redirection(
                title.replace(" ", "_"), title, target.replace(" ", "_"), {Hint.FRONT_ARTICLE: True}
            )
    return path
