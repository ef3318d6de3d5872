"""A Wikipedia article's HTML as Markdown, without what surrounds the article."""

from factlight_server.formats.html import markdown_of, parsed

# Footnotes, lists of other articles, notices, and the captions of pictures.
_FURNITURE = "reference references navbox sidebar metadata hatnote noprint mw-editsection thumb toc infobox-image"
_DROPPED = " | ".join(
    [
        *(
            "//title",
            "//h1",
            "//figure",
            "//div[./a[contains(@href, 'creativecommons.org')]]",
            "//*[contains(translate(@style, ' ', ''), 'display:none')]",
        ),
        *(f"//*[contains(concat(' ', @class, ' '), ' {name} ')]" for name in _FURNITURE.split()),
    ]
)


def article_text(html: str) -> str:
    tree = parsed(html)
    for furniture in tree.xpath(_DROPPED):
        furniture.drop_tree()
    # The name above an infobox is no heading of its rows.
    for name in tree.xpath("//table[contains(@class, 'infobox')]/descendant::tr[1][count(*) = 1]"):
        name.drop_tree()
    return markdown_of(tree)
