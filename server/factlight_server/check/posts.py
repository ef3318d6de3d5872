"""Looks the posts of a feed up in the library and the outlet ratings. Nothing is stored, and nothing goes outside."""

import asyncio

from factlight import Post, PostMatch
from factlight_server.inputs.subject import Subject
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.stages.published.stage import MAX_POST_CHARS, PublishedStage, best_first


async def match_post(post: Post, published: PublishedStage, rate: RateOutlet) -> PostMatch:
    subject = Subject(kind="claim", title=post.text.strip()[:MAX_POST_CHARS], url=post.url, image=post.image or "")
    by_words, by_pictures = await published.by_words(subject), await published.by_pictures(subject)
    outlets = await asyncio.to_thread(lambda: {one.domain: one for one in map(rate, post.links) if one})
    return PostMatch(
        fact_checks=best_first([*by_words.fact_checks, *by_pictures.fact_checks]),
        copies=list(by_pictures.copies),
        outlets=[one for one in outlets.values() if one.rating == "low"],
    )
