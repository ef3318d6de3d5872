"""Changing the library: feeds, the routes and the SDK."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.loopback import Loopback, Reply
from support.product import eventually
from support.reviews import FERRY, TAX, feed, review

from factlight import FactlightError, InvalidRequest

OLD = review(FERRY, "False", "https://facts.example/ferry")
NEW = review(TAX, "False", "https://facts.example/tax")


class Publisher(Loopback):
    """Serves a feed as a file store does: with an ETag, and ranges."""

    def __init__(self):
        super().__init__(self._answer)
        self.feed_url, self.cut_at, self.version = f"{self.url}/data.json", None, 0
        self.publish(json.dumps(feed(OLD)))

    def publish(self, text):
        self.body, self.version = text.encode(), self.version + 1

    def _answer(self, asked):
        tag, size = f'"{self.version}"', len(self.body)
        if asked.headers["If-None-Match"] == tag:
            return Reply(status=304)
        if asked.headers["If-Range"] == tag:
            start = int(asked.headers["Range"].removeprefix("bytes=").rstrip("-"))
            return Reply(self.body[start:], 206, {"ETag": tag, "Content-Range": f"bytes {start}-{size - 1}/{size}"})
        return Reply(self.body[: self.cut_at], headers={"ETag": tag, "Content-Length": size})


@pytest.fixture
def publisher():
    with Publisher() as running:
        yield running


def ratings_of(product, *claims):
    checks = product.json_lines("check", "--depth=screen", *claims)
    return [[one["rating"] for one in check["fact_checks"]] for check in checks]


def test_an_update_resumes_takes_only_changes_and_loses_nothing_when_it_fails(product, publisher):
    def update():
        return product.run("library", "update", feed_url=publisher.feed_url)

    publisher.cut_at = 100
    assert "could not be fetched" in update().stderr
    publisher.cut_at = None
    assert "CC BY 4.0" in (done := update()).stdout + done.stderr
    assert [asked.headers["Range"] for asked in publisher.asked] == [None, "bytes=100-"]
    assert update().returncode == 0 and publisher.asked[-1].headers["If-None-Match"] == '"1"'
    for broken in (json.dumps(feed(NEW, NEW))[:-40], json.dumps(feed()), "<html>Please sign in</html>"):
        publisher.publish(broken)
        assert "has lost nothing" in update().stderr
    assert ratings_of(product, FERRY, TAX) == [["False"], []]
    publisher.publish(json.dumps(feed(OLD, NEW)))
    assert "added: 1. Already there: 1." in update().stdout
    publisher.publish(json.dumps(feed(review(FERRY, "True", OLD["url"]))))
    assert update().returncode == 0
    assert ratings_of(product, FERRY, TAX) == [["True"], []]


def test_a_server_fetches_the_feed_only_when_asked_and_then_keeps_it_fresh(product, publisher):
    server = product.serve(feed_url=publisher.feed_url)
    (offer,) = server.client.library().feeds
    assert (offer.state, bool(offer.download_mb), publisher.asked) == ("offered", True, [])
    assert server.finish(kind="claim", title=FERRY, depth="screen").fact_checks == []
    server.client.library_update()
    eventually(lambda: server.client.library().feeds[0].state == "current")
    assert len(server.finish(kind="claim", title=FERRY, depth="screen").fact_checks) == 1
    publisher.publish(json.dumps(feed(OLD, NEW)))
    later = product.serve(feed_url=publisher.feed_url, feed_hours=0.0001)
    eventually(lambda: later.client.library().files[0].fact_checks == 2)


def test_files_are_added_searched_listed_and_removed_over_http(product, tmp_path):
    client = product.serve().client
    (table := tmp_path / "prüfungen 1.csv").write_text(f"Claim,Verdict\n{FERRY},False\n{TAX},Blue kettle\n")
    added = client.library_add(table)
    assert (added.added, added.ratings_not_understood, client.library_add(table).unchanged) == (2, 1, 2)
    assert FERRY in client.library_search("ferry aground")[0].passage
    table.write_text("colour,size\nred,3\n")
    with pytest.raises(InvalidRequest, match="prüfungen"):
        client.library_add(table)
    (file,) = client.library().files
    assert (file.documents, file.fact_checks) == (2, 2)
    client.library_remove(file)
    assert (client.library().files, client.library_search("ferry aground")) == ([], [])


def test_an_upload_cannot_reach_the_servers_own_files(server, tmp_path):
    (private := tmp_path / "private.png").write_bytes(b"")
    for name, body in (("seen.csv", f"image,url\n{private},https://a.example/\n"), ("../escape.exe", "text")):
        assert server.http.post("/v1/library/files", params={"name": name}, content=body).status_code == 400


def test_a_readers_key_can_look_but_not_change(product, tmp_path):
    (note := tmp_path / "note.txt").write_text(FERRY)
    product.run("library", "add", note)
    reader = product.serve().connect(product.run("keys", "add", "ada").stdout.strip(), retries=0)
    (file,) = reader.library().files
    assert (file.name, len(reader.library_search("ferry"))) == ("note.txt", 1)
    for change in (lambda: reader.library_add(note), lambda: reader.library_remove(file), reader.library_update):
        with pytest.raises(FactlightError, match="Only the person who runs this server"):
            change()


def test_a_file_that_an_earlier_release_read_is_flagged_until_it_is_repaired(product, tmp_path):
    (table := tmp_path / "checks.csv").write_text(f"text,Verdict\n{FERRY},False\n")
    product.run("library", "add", table)
    with closing(sqlite3.connect(product.home / "factlight.sqlite")) as database, database:
        database.execute("UPDATE library_documents SET reviewed_claim = NULL, rating = NULL, digest = NULL")
        database.execute("UPDATE library_files SET outdated = 1")
    (before,) = product.json_lines("check", "--depth=evidence", FERRY)
    assert [warning["code"] for warning in before["warnings"]] == ["library_outdated"]
    assert product.run("library", "repair").returncode == 0
    (after,) = product.json_lines("check", "--depth=evidence", FERRY)
    assert (after["verdict"], after["warnings"]) == ("fake", [])
