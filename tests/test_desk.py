"""Rulings, groups, shared reports and watching, on a server with keys, on both databases."""

import csv
import io
import json
import re
from types import SimpleNamespace
from typing import get_args

import pytest
from support.databases import Postgres
from support.product import Product, eventually
from support.videos import ball, data_url

from factlight import InvalidRequest, NotAllowed, NotFound, Rated
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.store.rulings import rating_words

OWN = {
    "title": "Board minutes",
    "url": "https://intranet.example/minutes",
    "text": "The zoo keeps 4 okapis, Yusuf said.",
}


@pytest.fixture(scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def desk(request, models, tmp_path_factory):
    def staffed(**settings):
        with Product(tmp_path_factory.mktemp("desk"), models) as product:
            server = product.serve(api_key="operator", desk="Harbour Desk", **settings)
            roles = {"editor": ["--editor"], "reader": []}
            keys = {
                name: product.run("keys", "add", name, *role, **settings).stdout.strip() for name, role in roles.items()
            }
            keys["operator"] = "operator"
            clients = {name: server.connect(key) for name, key in keys.items()}

            def call(who, method, path, **options):
                return server.http.request(method, path, headers={"Authorization": f"Bearer {keys[who]}"}, **options)

            yield SimpleNamespace(http=server.http, call=call, **clients)

    if request.param == "sqlite":
        yield from staffed()
    else:
        with Postgres() as postgres:
            yield from staffed(database_url=postgres.new_database())


def checked(client, claim, **fields):
    return client.wait(client.check(kind="claim", title=claim, depth="evidence", **fields))


def group_of(client, check):
    return eventually(lambda: next(one for one in client.checks() if one.id == check.id).group)


@pytest.mark.parametrize("rating", get_args(Rated))
def test_the_library_reads_each_of_an_editors_ratings_as_it_was_meant(rating):
    assert meaning_of(rating_words(rating)) == rating


def test_a_ruling_is_the_verdict_everywhere_until_it_is_withdrawn(desk):
    claim = "The Calder Sound ferry ran aground with 200 children on board."
    first = checked(desk.editor, claim, evidence=[{"text": claim}])
    ruled = desk.editor.rule(first, "false", "It was a drill.", sources=["https://coastguard.example/drill"])
    assert (ruled.verdict, ruled.basis, ruled.ruling.editor, ruled.machine.verdict) == (
        "fake",
        "editor",
        "editor",
        "real",
    )
    assert [one.id for one in desk.editor.checks(verdict="fake", q="aground")] == [first.id]
    (row,) = csv.DictReader(io.StringIO(desk.call("editor", "GET", "/v1/exports/csv?limit=1").text))
    assert [row[name] for name in ("verdict", "rating", "machine_verdict")] == ["fake", "false", "real"]
    (review,) = desk.call("editor", "GET", "/v1/exports/claimreview?limit=1").json()
    assert review["reviewRating"]["ratingExplanation"] == "Rated by an editor. It was a drill."
    again = desk.editor.wait(desk.editor.recheck(first))
    assert (again.verdict, again.machine.basis) == ("fake", "evidence")

    copy = desk.reader.check(kind="claim", title=claim.upper())
    assert (copy.status, copy.verdict, copy.basis) == ("done", "fake", "editor")
    reworded = checked(desk.reader, "With 200 children on board, the Calder Sound ferry ran aground.")
    assert (reworded.verdict, reworded.fact_checks[0].publisher) == ("fake", "Harbour Desk")
    with pytest.raises(NotAllowed):
        desk.reader.rule(copy, "true")

    desk.editor.rule(again, "misleading")
    assert desk.reader.get(copy).ruling.rating == "misleading"
    assert desk.editor.withdraw_ruling(first) == first
    assert [one.rating for one in desk.editor.rulings(first)] == [None, "misleading", "false"]
    assert desk.reader.get(copy).ruling is None and checked(desk.reader, reworded.title).fact_checks == []


def test_a_correction_replaces_an_earlier_one_and_reaches_the_exports(desk):
    claim = "The Wrenfield mill closed in May."
    first = checked(desk.reader, claim, evidence=[{"text": claim}])
    again = desk.reader.wait(desk.reader.recheck(first))
    desk.reader.feedback(first, "real")
    desk.reader.feedback(again, "fake")
    assert [one.correction and one.correction.label for one in desk.reader.history(first)] == ["fake", None]
    assert desk.call("reader", "GET", "/v1/exports/csv?limit=1").text.endswith(",fake\r\n")
    assert desk.call("reader", "GET", "/v1/exports/claimreview?limit=1").json() == []


def test_rewordings_and_copies_are_grouped_counted_and_split(desk):
    words = [
        "Senator Odile Marsh voted to put a tax on rainwater.",
        "Odile Marsh voted for a rainwater tax!!",
        "A tax on rainwater got the vote of Senator Odile Marsh.",
        "Senator Pavel Brandt voted to put a tax on rainwater.",
    ]
    checks = [checked(desk.operator, one) for one in words]
    desk.operator.wait(desk.operator.recheck(checks[0]))
    picture = ball(words="Flood")
    copies = [
        desk.operator.check(image=data_url(one), depth="screen") for one in (picture, picture.crop((8, 4, 310, 230)))
    ]
    assert group_of(desk.operator, copies[0]) == group_of(desk.operator, copies[1])
    top, *others = desk.operator.groups("spreading")
    assert [one.count for one in (top, *others)] == [3, 2, 1] and top.first_seen < top.last_seen
    assert group_of(desk.reader, checked(desk.reader, words[1])) != top.id

    with pytest.raises(NotFound):
        desk.reader.split(top, [checks[1]])
    with pytest.raises(InvalidRequest):
        desk.operator.split(top, [checks[3]])
    parted = desk.operator.split(top, [checks[1]])
    assert group_of(desk.operator, checked(desk.operator, words[1], reference="again")) == parted.id
    desk.operator.delete(checks[0], history=True)
    assert {one.id: one.count for one in desk.operator.groups(q="marsh")} == {top.id: 1, parted.id: 2}


def test_a_shared_report_hides_own_sources_unless_asked_and_can_be_withdrawn(desk):
    check = checked(desk.reader, "The zoo keeps 40 okapis. </script><b>", evidence=[OWN], reference="ticket-7")
    url = desk.reader.share(check).url
    page = desk.http.get(url).text
    assert [secret for secret in ("Yusuf", "intranet", "minutes", "ticket-7", check.id, "<b>") if secret in page] == []
    review = json.loads(re.search(r'ld\+json">(.*?)</script>', page)[1])
    assert (review["url"], review["reviewRating"]["alternateName"]) == (url, "False")
    assert desk.http.get(re.search(r'og:image" content="(.*?)"', page)[1]).content.startswith(b"\x89PNG")
    assert desk.reader.share(check, own_sources=True).url == url and "Yusuf" in desk.http.get(url).text
    desk.reader.unshare(check)
    assert [desk.http.get(one).status_code for one in (url, f"{url}/card.png")] == [404, 404]
    assert desk.reader.share(check).url != url


def test_no_route_of_a_check_answers_another_key(desk):
    check, paths = (
        checked(desk.reader, "The Ashby tram is blue."),
        desk.http.get("/schema/openapi.json").json()["paths"],
    )
    routes = [(method, path) for path, methods in paths.items() if "{check_id}" in path for method in methods]
    assert len(routes) > 12
    for who, (method, path) in ((who, route) for who in ("editor", "operator") for route in routes):
        body = {"label": "real", "rating": "true"}
        assert desk.call(who, method, path.format(check_id=check.id), json=body).status_code == 404, path
    assert list(desk.editor.checks(group=group_of(desk.reader, check))) == list(desk.editor.groups(q="tram")) == []


def test_an_open_claim_is_flagged_once_the_library_settles_it(desk, tmp_path):
    open_, other = (
        checked(desk.reader, f"The {one} is 31 metres tall.") for one in ("Skerry lighthouse", "Dunlow oak")
    )
    (tmp_path / "guide.txt").write_text("The Skerry lighthouse is 31 metres tall.")
    desk.operator.library_add(tmp_path / "guide.txt", date="3 May 2019", url="https://guide.example/skerry")
    (flagged,) = eventually(lambda: list(desk.reader.checks(changed=True, q="metres")))
    assert (flagged.title, flagged.changed_from, flagged.verdict) == (open_.title, "uncertain", "real")
    (item,) = desk.reader.get(flagged.id).evidence.items
    assert (item.url, str(item.date)) == ("https://guide.example/skerry", "2019-05-03")
    assert desk.reader.history(other)[0].verdict == "uncertain"
