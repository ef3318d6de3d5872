"""Invented pages that are no articles, by their paths. Each has enough text to pass for one."""

import json

STORIES = [
    (
        "Council approves the new harbour wall",
        "Members voted nine to four on Monday night to rebuild the wall, which has been crumbling since the storms "
        "of last winter. Work is to begin in the spring.",
    ),
    (
        "Ferry fares will rise again in April",
        "A return to Skerry Point will cost two euros more, the operator said, blaming the price of fuel and a "
        "shortage of crew. Islanders have called a meeting.",
    ),
    (
        "School choir reaches the national final",
        "Forty pupils will travel to the capital next month after winning the regional round with a song that one "
        "of them wrote. Parents are raising money for the coach.",
    ),
    (
        "Mill Lane closes for three weeks of repairs",
        "Drivers face a detour of six miles while engineers replace a water main that has burst four times this "
        "year. Buses will stop at the library instead.",
    ),
    (
        "Rovers sign a goalkeeper from their rivals",
        "The club has paid a record fee for the player, who kept eleven clean sheets last season and grew up two "
        "streets from the ground. She may start on Saturday.",
    ),
]
BANNER = "<h1>Latest news from across the valley</h1>"
OPEN_GRAPH = '<meta property="og:type" content="article">'


def _page(body, head=""):
    return f'<!doctype html><meta charset="utf-8"><title>Latest news from across the valley</title>{head}{body}'


def _teasers(form, times=1):
    return "".join(
        form.format(link=f"/story/{number}", title=title, text=" ".join([text] * times))
        for number, (title, text) in enumerate(STORIES)
    )


def _declared(things):
    return f'<script type="application/ld+json">{json.dumps(things)}</script>'


_CARDS = _teasers('<article><h2><a href="{link}">{title}</a></h2><p>{text}</p></article>')
FRONT_PAGES = {
    "/": _page(f"{BANNER}<main>{_CARDS}</main>", OPEN_GRAPH),
    "/news": _page(BANNER + _teasers('<h3><a href="{link}">{title}</a></h3><p>{text}</p>')),
    "/valley/local-news-today": _page(
        BANNER + _teasers('<div><b>{title}</b><p>{text} <a href="{link}">Read more</a></p></div>')
    ),
    "/latest": _page(BANNER + "<ul>" + _teasers('<li><a href="{link}">{title}</a> {text}</li>') + "</ul>"),
    "/page.php?section=4": _page(
        BANNER + "<table>" + _teasers('<tr><td><a href="{link}">{title}</a><br>{text}</td></tr>') + "</table>"
    ),
    "/scripted": _page(BANNER + _teasers('<div role="link"><h3>{title}</h3><p>{text}</p></div>'), OPEN_GRAPH),
    "/topic/harbour": _page(f"<main>{BANNER}<p>{STORIES[0][1]}</p>{_CARDS}</main>"),
    "/top": _page(f'<article><h1><a href="/lead">{STORIES[0][0]}</a></h1><p>{STORIES[0][1] * 3}</p></article>{_CARDS}'),
    "/blog": _page(BANNER + _teasers('<article><h2><a href="{link}">{title}</a></h2><p>{text}</p></article>', 6)),
    "/world": _page(BANNER + _CARDS, _declared([{"@type": "NewsArticle", "headline": title} for title, _ in STORIES])),
    "/search?q=harbour": _page(
        BANNER + _teasers('<div><div><a href="{link}">{title}</a></div><time>2 May</time><div>{text}</div></div>')
    ),
    "/most-read": _page(
        BANNER + "<dl>" + _teasers('<dt>{title}</dt><dd>{text}</dd><dd><a href="{link}">More</a></dd>') + "</dl>"
    ),
}

_ADDRESS = "Mara Quill, 14 Heron Row, Harrowmere HM3 9ZZ"
_PLAN = (
    "<p>The digital plan renews on 3 March at 9.99 a month, and includes the weekend edition and the archive. "
    "Changes take effect at the end of the billing period, and unused days are not refunded.</p>"
)


def _own(title, body, head=""):
    return f'<!doctype html><meta charset="utf-8"><title>{title}</title>{head}<main><h1>{title}</h1>{body}</main>'


ACCOUNT_PAGES = {
    "/account": _own("Your account", f"<p>We deliver to {_ADDRESS}, and charge the card ending in 4417.</p>{_PLAN}"),
    "/u/7731": _own(
        "Subscription and delivery details for Mara Quill",
        f"<table><tr><th>Address<td>{_ADDRESS}<tr><th>Card<td>•••• 4417</table>{_PLAN}",
        _declared({"@type": "Article", "headline": "Subscription"}),
    ),
    "/my-account/addresses": _own("Addresses used for delivery by default", f"<p>{_ADDRESS}</p>{_PLAN}", OPEN_GRAPH),
    "/done?order=5521": _own("Thanks for the order, Mara Quill", f"<p>It is on its way to {_ADDRESS}.</p>{_PLAN}"),
    "/p/edit": _own(
        "Change the details that we hold",
        f'{_PLAN}<label>Street <input autocomplete="street-address" value="14 Heron Row"></label>',
    ),
    "/members/home": _own("Welcome back to the Courier, Mara", f"<dl><dt>Home<dd>{_ADDRESS}</dl>{_PLAN}"),
    "/m/8812": _own("A message about the lost parcel", f"<p>From: help@courier.example. To: {_ADDRESS}.</p>{_PLAN}"),
    "/statement": _own("Statement for the month of February", f"<p>Paid from GB00 TEST 0000 0000 0000 00.</p>{_PLAN}"),
    "/kunde": _own(
        "Meine Daten",
        "<p>Die Zeitung wird an Mara Quill, Reiherweg 14, in Harrowmere geliefert. Das Abonnement verlängert sich am "
        "dritten März um ein Jahr und kann bis dahin jederzeit schriftlich gekündigt werden.</p>",
    ),
    "/app#/settings": _own("Newsletters and alerts for Mara Quill", f"<p>{_ADDRESS}</p>{_PLAN}"),
    "/renewal": _own(
        "What happens at the next renewal",
        f"<p>Your paper goes to {_ADDRESS}. If you move, tell us a week before, so that you miss none.</p>{_PLAN}",
    ),
    "/wallet": _own("Saved ways to pay at the Courier", f"<p>Visa 4000 0000 0000 0002, expiring in May.</p>{_PLAN}"),
}
