"""Model-written imitations of each site's markup, in a list that scrolls without end and reuses its elements."""

import json

# In each, WORDS is the post's text. The second is one that must never be read.
POSTS = {
    "x": (
        '<article data-testid="tweet"><b>A reader</b><div data-testid="tweetText">WORDS</div></article>',
        '<div data-testid="DMDrawer">POST</div>',
    ),
    "bluesky": ('<div data-testid="feedItem-by-a.test"><div data-word-wrap="1">WORDS</div></div>', ""),
    "mastodon": (
        '<div class="status"><div class="status__content"><div class="status__content__text">WORDS</div></div></div>',
        '<div class="status__wrapper status__wrapper-direct">POST</div>',
    ),
    "reddit": (
        '<shreddit-post><a slot="title" href="/r/a/comments/1">WORDS</a></shreddit-post>',
        '<div data-subreddit-type="private" class="thing"><div class="entry"><a class="title">WORDS</a></div></div>',
    ),
    "facebook": (
        '<div role="article"><div data-ad-preview="message">WORDS</div></div>',
        '<div role="article"><a href="/groups/7/">A group</a><div data-ad-preview="message">WORDS</div></div>',
    ),
    "youtube": (
        '<ytd-rich-item-renderer><yt-lockup-view-model><h3><a href="/watch?v=1">WORDS</a></h3></yt-lockup-view-model>'
        "</ytd-rich-item-renderer>",
        "",
    ),
}
SECRET = "Our door code is 4471."

_SCROLLER = """
const rows = Array.from({ length: Math.ceil(innerHeight / HEIGHT) + 2 }, () => {
  const row = Object.assign(document.createElement("div"), { className: "row" });
  row.innerHTML = template.replace("WORDS", "<span class='words'></span>");
  return feed.appendChild(row);
});
function draw() {
  const first = Math.floor(scrollY / HEIGHT);
  feed.style.height = `${scrollY + 1000 * HEIGHT}px`;
  for (let number = first; number < first + rows.length; number++) {
    const row = rows[number % rows.length];
    if (row.dataset.number === `${number}`) continue;
    row.dataset.number = number;
    row.style.top = `${number * HEIGHT}px`;
    row.querySelector(".words").innerHTML = words[number] ?? `Lunch number ${number} was soup and bread.`;
  }
}
addEventListener("scroll", draw);
draw();
"""


def feed_page(site, words, height=130):
    """`words` has the markup of some posts' text, by their number."""
    template, closed = POSTS[site]
    hidden = closed.replace("POST", template).replace("WORDS", SECRET)
    given = f"const template = {json.dumps(template)}, words = {json.dumps(words)}, HEIGHT = {height};"
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>A feed</title>
    <style>body {{ font: 16px/1.4 system-ui; margin: 0 }} #feed {{ position: relative; width: 600px; margin: auto }}
    .row {{ position: absolute; box-sizing: border-box; width: 100%; height: {height}px; padding: 0 16px;
      align-content: center; border: 1px solid #dde }} aside {{ position: fixed; right: 0 }} h3 {{ margin: 0 }}</style>
    <aside>{hidden}</aside><div id="feed"></div><script>{given}{_SCROLLER}</script></html>"""
