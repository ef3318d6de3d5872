"""Published fact checks, as feeds and pages hold them."""

FERRY = "The Calder Sound ferry ran aground with 200 children on board."
TAX = "Senator Odile Marsh voted to put a tax on rainwater."


def review(claim, rating, url, publisher="Harbour Facts", **about_the_claim):
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url,
        "author": {"@type": "Organization", "name": publisher},
        "datePublished": "2026-02-11",
        "claimReviewed": claim,
        "reviewRating": {"@type": "Rating", "alternateName": rating},
        "itemReviewed": {"@type": "Claim", **about_the_claim},
    }


def feed(*reviews):
    return {"@type": "DataFeed", "dataFeedElement": [{"@type": "DataFeedItem", "item": [one]} for one in reviews]}
