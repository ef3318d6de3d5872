"""Each outside service on loopback, with the replies and refusals that its documentation describes."""

import re
from contextlib import ExitStack

from support.loopback import Loopback, Reply

CLAIM = "The Harrowmere Bridge collapsed on Tuesday night."
DENIAL = "The Harrowmere Bridge did not collapse on Tuesday night, and is open as usual."
SPANISH_CLAIM = "El puente de Harrowmere se derrumbó el martes."
SPANISH_DENIAL = "El puente de Harrowmere sigue en pie."
KEY = "secret-key"
KEYED = ("brave", "google_fact_check", "google_graph", "google_vision")
FORBIDDEN = Reply({"error": {"code": 403, "status": "PERMISSION_DENIED", "message": f"Bad key {KEY}"}}, 403)
NO_CONTACT = Reply("Please respect our robot policy.", 403)
INFOBOX = '<table class="infobox"><tr><th>Length</th><td>412 m<sup class="reference">[1]</sup></td></tr></table>'


def has_contact(asked):
    return re.search(r"\(.*(@|://).*\)", asked.headers["User-Agent"])


def wikipedia(asked, empty):
    query = asked.query
    if not has_contact(asked):
        return NO_CONTACT
    if asked.path.startswith("/es/"):
        return spanish_wikipedia(query, empty)
    if query["action"] == "parse":
        body = f"{INFOBOX}<h2>History</h2><p>{DENIAL}</p>" if query["pageid"] == "7" else "<p>A town.</p>"
        return {"parse": {"pageid": int(query["pageid"]), "text": f'<div class="mw-parser-output">{body}</div>'}}
    if len(query.get("gsrsearch", "")) > 300:
        return {"error": {"code": "cirrussearch-query-too-long", "info": "Too long."}}
    if empty:
        return {"batchcomplete": True}
    intro = "The Harrowmere Bridge is a road bridge."
    bridge = {"pageid": 7, "title": "Harrowmere Bridge", "index": 1, "fullurl": "https://en.wikipedia.org/wiki/HB"}
    if "titles" in query:
        known = {"Harrowmere Bridge": bridge | {"extract": intro}}
        titles = query["titles"].split("|")
        return {"query": {"pages": [known.get(title, {"title": title, "missing": True}) for title in titles]}}
    if "exintro" not in query:
        return {"query": {"pages": [bridge | {"extract": f"{intro}\n\n== History ==\n{DENIAL}"}]}}
    town = {"pageid": 3, "title": "Harrowmere", "index": 2, "fullurl": "https://en.wikipedia.org/wiki/H"}
    return {
        "continue": {"gsroffset": 2},
        "query": {"pages": [town | {"extract": "A town."}, bridge | {"extract": intro}]},
    }


def spanish_wikipedia(query, empty):
    """Under /es. Its page has the same id as the English one, as pages of two editions may."""
    if query["action"] == "parse":
        return {"parse": {"text": f"<p>{SPANISH_DENIAL if query['pageid'] == '7' else 'Un pueblo.'}</p>"}}
    pages = [
        {"pageid": 4, "title": "Valdemere", "index": 1, "extract": "Un pueblo.", "english": "Deleted"},
        {
            "pageid": 7,
            "title": "Puente de Harrowmere",
            "index": 2,
            "extract": "Un puente.",
            "english": "Harrowmere Bridge",
        },
    ]
    for page in pages:
        page["fullurl"], title = f"https://es.wikipedia.org/wiki/{page['pageid']}", page.pop("english")
        if "langlinks" in query["prop"] and query["lllang"] == "en":
            page["langlinks"] = [{"lang": "en", "title": title}]
    return {"batchcomplete": True} if empty else {"query": {"pages": pages}}


def wikidata(asked, empty):
    def statement(value, rank="normal", **more):
        return {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": {"value": value}}, **more}

    if not has_contact(asked):
        return NO_CONTACT
    if asked.query["action"] == "wbsearchentities":
        return {"search": [] if empty else [{"id": "Q1", "label": "Harrowmere Bridge"}], "success": 1}
    since = {"P580": [{"datavalue": {"value": {"time": "+1974-04-00T00:00:00Z", "precision": 10}}}]}
    claims = {
        "P571": [statement({"time": "+1889-00-00T00:00:00Z", "precision": 9})],
        "P127": [statement({"id": "Q2"}, qualifiers=since), statement({"id": "Q3"}, "deprecated")],
        "P17": [{"rank": "normal", "mainsnak": {"snaktype": "somevalue"}}],
    }
    names = {"Q1": "Harrowmere Bridge", "Q2": "Valley Council", "Q3": "A Wrong Owner"}
    # These items have only a `mul` label.
    labelled = asked.query.get("languagefallback")
    return {
        "entities": {
            id_: {"labels": {"en": {"value": names[id_]}} if labelled else [], "claims": claims if id_ == "Q1" else []}
            for id_ in asked.query["ids"].split("|")
        }
    }


def tavily(asked, empty):
    if asked.headers["Authorization"] != f"Bearer {KEY}" and asked.headers["X-Tavily-Access-Mode"] != "keyless":
        return Reply({"detail": {"error": "Unauthorized"}}, 401)
    if len(asked.json["query"]) >= 400:
        return Reply({"detail": {"error": "Query is too long"}}, 400)
    result = {"title": "Open", "url": asked.page, "content": DENIAL, "raw_content": None}
    dated = {"published_date": "Wed, 04 Mar 2026 10:00:00 GMT"} if asked.json.get("include_published_date") else {}
    return {"results": [] if empty else [result | dated]}


def brave(asked, empty):
    if asked.headers["X-Subscription-Token"] != KEY or len(asked.query["q"].split()) > 50:
        return Reply({"type": "ErrorResponse"}, 422)
    marked = DENIAL.replace("open", "<strong>open</strong>")
    result = {"title": "Bridge &amp; road", "url": asked.page, "description": marked, "page_age": "2026-03-04T10:00:00"}
    return {"type": "search"} | ({} if empty else {"web": {"results": [result]}})


def searxng(asked, empty):
    pages = {
        "1": {"content": "Buses run.", "publishedDate": None},
        "2": {"content": DENIAL, "publishedDate": "2026-03-04"},
    }
    result = pages.get(asked.query["pageno"])
    results = [] if empty or not result else [{"url": f"{asked.page}?{asked.query['pageno']}", "title": "T"} | result]
    return {"results": results, "unresponsive_engines": []}


def google_fact_check(asked, empty):
    if asked.query.get("key") != KEY:
        return FORBIDDEN
    if empty:
        return {}
    if "pageToken" not in asked.query:
        return {"claims": [{"text": "Unrated"}], "nextPageToken": "x"}
    review = {"url": "https://fullfact.org/bridge", "reviewDate": "2026-03-04T00:00:00Z", "textualRating": "False"}
    return {"claims": [{"text": CLAIM, "claimReview": [review]}]}


def dbpedia(_asked, empty):
    found = {"resource": ["http://dbpedia.org/resource/HB"], "label": ["Harrowmere Bridge"], "score": ["12.5"]}
    return {"docs": [] if empty else [found | {"comment": ["A road bridge. It is old."]}]}


def google_graph(asked, empty):
    found = {"result": {"name": "Harrowmere Bridge", "description": "A road bridge."}}
    return {"itemListElement": [] if empty else [found]} if asked.query.get("key") == KEY else FORBIDDEN


def google_vision(asked, empty):
    if asked.headers["x-goog-api-key"] != KEY:
        return FORBIDDEN
    web = {
        "bestGuessLabels": [{"label": "bridge"}],
        "webEntities": [{"entityId": "/m/0x", "score": 1.3}, {"description": "Flood"}],
        "pagesWithMatchingImages": [{"url": asked.page, "pageTitle": "<b>Old</b> flood"}],
        "visuallySimilarImages": [{"url": "https://similar.example/other.jpg"}],
    }
    return {"responses": [{} if empty else {"webDetection": web}]}


SERVICES = [wikipedia, wikidata, tavily, brave, searxng, google_fact_check, dbpedia, google_graph, google_vision]


class FakeSources(ExitStack):
    """`fault` may answer in place of any service. `page` is the reply of the page that results point to."""

    def __init__(self):
        super().__init__()
        self.site = self.enter_context(Loopback(lambda _: self.page))
        self.services = {one.__name__: self.enter_context(Loopback(self._answering(one))) for one in SERVICES}
        self.settings = {
            "offline": False,
            "sources": ",".join(self.services),
            "fetch_private_addresses": True,
            "contact": "operator@factlight.example",
            **{f"{name}_url": service.url for name, service in self.services.items()},
            **{f"{name}_key": KEY for name in KEYED},
        }
        self.reset()

    def reset(self):
        self.empty, self.page, self.fault = False, Reply(status=403), lambda asked: None
        for service in (self.site, *self.services.values()):
            service.asked.clear()

    @property
    def asked(self):
        return [asked for service in (self.site, *self.services.values()) for asked in service.asked]

    def _answering(self, service):
        def answer(asked):
            asked.page = f"{self.site.url}/story"
            return service(asked, self.empty) if (fault := self.fault(asked)) is None else fault

        return answer
