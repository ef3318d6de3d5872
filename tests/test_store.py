from contextlib import contextmanager

import numpy as np
import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlalchemy import create_engine
from support.records import RUNNING
from support.videos import ball

from factlight_server import notices
from factlight_server.errors import UserError
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.files.entries import LibraryEntry
from factlight_server.inputs.files.ratings import PERENNIAL
from factlight_server.inputs.subject import Subject
from factlight_server.sources.candidate import Candidate
from factlight_server.store.checks import Checks
from factlight_server.store.database import open_database
from factlight_server.store.erasure import erase_deleted
from factlight_server.store.keys import Keys
from factlight_server.store.library import Library
from factlight_server.store.library_writing import Change
from factlight_server.store.ratings import Ratings
from factlight_server.store.revision import revision
from factlight_server.store.schema import metadata
from factlight_server.store.spending import Spending

# With no meaning, only the words can match.
NO_MEANING = np.zeros(384, np.float32)


def add(library, *texts):
    entries = [LibraryEntry(Candidate("", None, None, text, "library")) for text in texts]
    return library.add("notes", entries)


def found(library, claim):
    return [document.text for document in library.search(claim, NO_MEANING)]


@contextmanager
def database_of_format(number, home):
    config = Config()
    config.set_main_option("script_location", "factlight_server.store:migrations")
    with create_engine(f"sqlite:///{home}/factlight.sqlite").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, number)
        yield connection


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    library = Library(open_database(tmp_path_factory.mktemp("home")))
    add(library, "The bridge reopened.", "Ferry fares are rising.")
    return library


def test_the_migrations_lead_to_todays_tables(tmp_path):
    with open_database(tmp_path).connect() as connection:
        ours = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("library_search")}
        assert compare_metadata(MigrationContext.configure(connection, opts=ours), metadata) == []


def test_a_newer_database_is_refused_untouched(tmp_path):
    with open_database(tmp_path).begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UserError, match="newer Factlight"):
        open_database(tmp_path)


def test_adding_a_file_again_replaces_its_documents_and_changes_the_version(tmp_path):
    library = Library(store := open_database(tmp_path))
    assert add(library, "The bridge closed.") == Change(added=1, unchanged=0, removed=0)
    before = revision(store)
    assert add(library, "The bridge closed.") == Change(added=0, unchanged=1, removed=0)
    assert revision(store) == before
    assert add(library, "The bridge reopened.") == Change(added=1, unchanged=0, removed=1)
    assert found(library, "bridges") == ["The bridge reopened."]
    assert revision(store) != before


@given(st.text() | st.sampled_from(['"', "NEAR(a b)", "text: NOT *", "'; DROP TABLE checks; --"]))
def test_a_claim_is_never_read_as_query_syntax(filled, noise):
    assert "The bridge reopened." in found(filled, f"bridge {noise}")


def test_checks_and_spending_from_before_there_were_keys_are_kept(tmp_path):
    with database_of_format("0004", tmp_path) as connection:
        connection.exec_driver_sql("INSERT INTO checks VALUES ('a', 'f', 'panel', x'7b7d', x'7b7d', 0, 0)")
        connection.exec_driver_sql("INSERT INTO llm_days VALUES (date('now'), 3, 40)")
    checks = Checks(store := open_database(tmp_path))
    assert (checks.unfinished(), checks.owner("a"), Spending(store, 9, 99).today()) == ([("a", "panel")], "", (3, 40))


def test_a_library_of_the_first_format_is_still_searched(tmp_path):
    with database_of_format("0001", tmp_path) as connection:
        connection.exec_driver_sql("INSERT INTO library_files VALUES (1, 'notes', '')")
        connection.exec_driver_sql("INSERT INTO library_documents VALUES (1, 1, '', NULL, NULL, 'The bridge shut.')")
        connection.exec_driver_sql("INSERT INTO library_passages VALUES (1, 1, 'The bridge shut.')")
    assert found(Library(open_database(tmp_path)), "bridge") == ["The bridge shut."]


def test_an_upgrade_lets_passages_be_found_by_their_documents_title(tmp_path):
    with database_of_format("0001", tmp_path) as connection:
        connection.exec_driver_sql("INSERT INTO library_files VALUES (1, 'notes', '')")
        connection.exec_driver_sql("INSERT INTO library_documents VALUES (1, 1, '', 'Peru', NULL, 'Capital: Lima')")
        connection.exec_driver_sql("INSERT INTO library_passages VALUES (1, 1, 'Capital: Lima')")
    library = Library(open_database(tmp_path))
    assert found(library, "Peru") == found(library, "Lima") == ["Capital: Lima"]


def test_an_upgrade_reads_misread_files_again_and_keeps_those_that_are_gone(tmp_path):
    (table := tmp_path / "checks.csv").write_text("text,Verdict\nThe bridge shut.,False\n")
    mill = ball(words="The mill closed in May")
    with database_of_format("0006", tmp_path) as connection:
        for number, (path, text, picture) in enumerate(
            [(table, "The bridge shut.", None), (tmp_path / "gone.png", "The mill", "b2cfc93e8c31c5c1")], 1
        ):
            connection.exec_driver_sql("INSERT INTO library_files VALUES (?, ?, '', '')", (number, str(path)))
            add_document = "INSERT INTO library_documents (file_id, url, text, picture) VALUES (?, '', ?, ?)"
            connection.exec_driver_sql(add_document, (number, text, picture))
    library = Library(open_database(tmp_path))
    assert [one.review.rating for one in library.search("bridge", NO_MEANING)] == ["False"]
    copies = [library.originals([Frame(None, one)]) for one in (mill.resize((640, 480)), mill.rotate(180))]
    assert [[one.document.text for one in found] for found in copies] == [["The mill"], []]


def test_a_lost_worker_is_counted_once_however_many_notice(tmp_path):
    engine = open_database(tmp_path)
    row = {"id": "a", "fingerprint": "", "subject": b"", "result": b"", "created_at": 0, "reusable_until": 0}
    with engine.begin() as connection:
        connection.execute(metadata.tables["checks"].insert(), row)
    assert [Checks(engine).count_lost_worker("a", worker) for worker in ("one", "one", "two")] == [1, 0, 2]


def test_an_upgrade_corrects_imported_ratings_and_keeps_the_server_closed(tmp_path):
    rated = [("CRED-1", "a.example", "medium"), ("MBFC", "b.example", "medium"), (PERENNIAL, "wikipedia.org", "low")]
    with database_of_format("0006", tmp_path) as connection:
        connection.exec_driver_sql("INSERT INTO ratings VALUES (?, ?, '', ?, '2026-01-01')", rated)
        connection.exec_driver_sql("INSERT INTO api_keys VALUES ('k', 'ada', NULL, 1, 1)")
        row = ("a", b'{"video": "uploads/v", "background": true}')
        connection.exec_driver_sql("INSERT INTO checks VALUES (?, '', 'video', ?, x'7b7d', 0, 0, '', 0, '')", row)
    store = open_database(tmp_path)
    found = Ratings(store).of_hosts([host for _, host, _ in rated])
    assert sorted((entry.host, entry.rating) for entry in found) == [("a.example", "low"), ("b.example", "medium")]
    assert Keys(store).are_required() and Checks(store).videos_in_use() == {"uploads/v"}
    assert Checks(store).queue_place("a").background


def test_a_slow_reader_of_all_checks_holds_up_no_erasure_and_misses_none(tmp_path):
    checks = Checks(store := open_database(tmp_path))
    for number in range(250):
        checks.add("", Subject(), replace(RUNNING, id=f"{number:03}", stage=None), reuse=False, most_unfinished=1)
    newest = next(reading := checks.finished())
    checks.delete(newest.id)
    assert erase_deleted(store)
    assert [newest.id, *(check.id for check in reading)] == [f"{number:03}" for number in reversed(range(250))]


@pytest.mark.parametrize(
    ("result", "hours"),
    [
        ({"basis": "screen", "verdict": "real"}, 30 * 24),
        ({"basis": "evidence", "verdict": "fake"}, 24),
        ({"basis": "panel", "verdict": "uncertain"}, 1),
        ({"basis": "evidence", "verdict": "fake", "warnings": [notices.SATIRE()]}, 24),
        ({"basis": "evidence", "verdict": "fake", "warnings": [notices.LLM_BUSY(cause="Busy.")]}, 0),
        ({"basis": "screen", "verdict": "real", "status": "failed"}, 0),
    ],
)
def test_a_check_is_reused_until_it_expires(tmp_path, result, hours):
    check, store = replace(RUNNING, **{"status": "done", "stage": None} | result), open_database(tmp_path)
    Checks(store).add("same", Subject(), check, reuse=False, most_unfinished=1)

    def reused(seconds):
        return Checks(store, lambda: check.checked_at.timestamp() + 3600 * hours + seconds).reusable("same")

    assert (reused(-1), reused(1)) == (check if hours else None, None)
