import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

from factlight import Document
from factlight_server.errors import UserError
from factlight_server.store.database import open_database
from factlight_server.store.library import Library
from factlight_server.store.schema import metadata


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    library = Library(open_database(tmp_path_factory.mktemp("home")))
    library.add("notes", [Document(text="The bridge reopened."), Document(text="Ferry fares are rising.")])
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
    library = Library(open_database(tmp_path))
    assert library.add("notes", [Document(text="The bridge closed.")])
    before = library.version()
    assert not library.add("notes", [Document(text="The bridge closed.")])
    assert library.add("notes", [Document(text="The bridge reopened.")])
    assert [document.text for document in library.search("bridges")] == ["The bridge reopened."]
    assert library.version() != before


@given(st.text() | st.sampled_from(['"', "NEAR(a b)", "text: NOT *", "'; DROP TABLE checks; --"]))
def test_a_claim_is_never_read_as_query_syntax(filled, noise):
    assert "The bridge reopened." in [document.text for document in filled.search(f"bridge {noise}")]
