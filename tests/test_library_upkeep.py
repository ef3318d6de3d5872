"""Changing the library: feeds, the routes and the SDK."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.loopback import Loopback, Reply
from support.product import eventually
from support.reviews import FERRY, TAX, feed, review

from factlight import FactlightError, InvalidRequest
from factlight_server.inputs.files.entries import LibraryEntry
from factlight_server.sources.candidate import Candidate
from factlight_server.store.database import open_database
from factlight_server.store.library import Library

OLD = review(FERRY, "False", "https://fullfact.org/ferry")
NEW = review(TAX, "False", "https://fullfact.org/tax")


class Publisher(Loopback):
    """Serves a feed as a file store does: with an ETag, and ranges."""

    def __init__(self):
        super().__init__(self._answer)
        self.feed_url, self.cut_at, self.version = f"{self.url}/data.json", None, 0
        self.meanwhile = lambda: None
        self.publish(json.dumps(feed(OLD)))

    def publish(self, text):
        self.body, self.version = text.encode(), self.version + 1

    def _answer(self, asked):
        self.meanwhile()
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
    unavailable = json.dumps({"title": "Service Unavailable", "text": "try later"})
    for broken in (json.dumps(feed(NEW, NEW))[:-40], json.dumps(feed()), "<html>Please sign in</html>", unavailable):
        publisher.publish(broken)
        assert "has lost nothing" in update().stderr
    assert ratings_of(product, FERRY, TAX) == [["False"], []]
    publisher.version = 1
    assert "has not changed" in update().stdout and product.serve().client.library().feeds[-1].detail is None
    publisher.version = 9
    publisher.publish(json.dumps(feed(OLD, NEW)))
    assert "added: 1. Already there: 1." in update().stdout
    publisher.publish(json.dumps(feed(review(FERRY, "True", OLD["url"]))))
    assert update().returncode == 0
    assert ratings_of(product, FERRY, TAX) == [["True"], []]


def test_an_update_that_would_drop_most_checks_is_refused(product, publisher):
    publisher.publish(json.dumps(feed(OLD, NEW, review("Bees can count.", "True", "https://fullfact.org/bees"))))
    product.run("library", "update", publisher.feed_url)
    publisher.publish(json.dumps(feed(OLD)))
    assert "would lose 2 of its 3" in product.run("library", "update").stderr
    assert ratings_of(product, TAX) == [["False"]]


def test_a_feed_speaks_only_for_known_fact_checkers_each_named_by_its_site(product, publisher):
    posing = review(TAX, "False", "https://reuters.com.spam.example/tax", "Reuters")
    publisher.publish(json.dumps(feed(posing, review(FERRY, "False", OLD["url"], "Reuters"))))
    product.run("library", "update", publisher.feed_url)
    tax, ferry = product.json_lines("check", "--depth=evidence", TAX, FERRY)
    assert (tax["verdict"], tax["fact_checks"], tax["evidence"]["items"]) == ("uncertain", [], [])
    assert (ferry["verdict"], ferry["fact_checks"][0]["publisher"]) == ("fake", "Full Fact")
    product.run("sources", "override", "reuters.com.spam.example", "high")
    assert ratings_of(product, TAX) == [["False"]]


def test_a_feed_that_is_removed_during_its_update_stays_removed(product, publisher):
    product.run("library", "update", publisher.feed_url)
    publisher.publish(json.dumps(feed(OLD, NEW)))
    publisher.meanwhile = lambda: product.run("library", "remove", publisher.feed_url)
    assert "removed during its update" in product.run("library", "update").stderr
    listed = product.serve().client.library()
    assert (listed.files, [one.state for one in listed.feeds]) == ([], ["offered"])


def notes(count):
    return [LibraryEntry(Candidate("", None, None, f"Ferry note {number}.", "library")) for number in range(count)]


def embed(texts):
    return np.ones((len(texts), 384), np.float32) / 384**0.5


def test_an_import_that_is_cut_off_shows_nothing_and_goes_on_later(tmp_path):
    library, left = Library(open_database(tmp_path)), []
    with pytest.raises(ZeroDivisionError):
        library.add("notes", notes(700), lambda done, _: done and 1 / 0)
    assert (library.files(), library.search("ferry", embed("a")[0]), library.unfinished()) == ([], [], ["notes"])
    assert library.add("notes", notes(700), lambda _, total: left.append(total)).added == 700 and left == [200, 200]
    assert ([file.documents for file in library.files()], library.unfinished()) == ([700], [])


def test_a_file_is_found_by_its_words_before_its_vectors_are_made(tmp_path):
    library, vector = Library(open_database(tmp_path)), embed("a")[0]
    library.add("notes", notes(3))
    assert [len(library.search(word, vector)) for word in ("ferry", "boat")] == [3, 0]
    assert library.index(embed) and len(library.search("boat", vector)) == 3


def test_two_imports_of_a_file_at_once_leave_it_once(tmp_path):
    library, both = Library(open_database(tmp_path)), threading.Barrier(2)

    def together(done, total):
        return total and not done and both.wait(30)

    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda _: library.add("notes", notes(3), together), range(2)))
    assert ([file.documents for file in library.files()], library.unfinished()) == ([3], [])


def test_an_upload_replaces_another_of_its_name_only_when_asked(product, tmp_path):
    client, note = product.serve().client, tmp_path / "note.txt"
    note.write_text(FERRY)
    client.library_add(note)
    note.write_text(TAX)
    with pytest.raises(InvalidRequest, match=r"another file named note\.txt"):
        client.library_add(note)
    assert FERRY in client.library_search("ferry aground")[0].passage
    assert client.library_add(note, replace=True).removed == 1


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
    table.write_text("claim,colour\nThe sky is red.,blue\n")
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
