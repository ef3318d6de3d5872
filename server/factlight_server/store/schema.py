"""The tables as they are today. Changing one takes a new file in `migrations/versions`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    false,
    types,
)

from factlight_server.text.safety import whole_characters

metadata = MetaData()


class String(types.TypeDecorator[str]):
    """The drivers refuse the NUL character and half characters, which any page or path may hold."""

    impl = types.String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and whole_characters(value).replace("\0", "\ufffd")


class Text(String):
    impl = types.Text
    cache_ok = True


checks = Table(
    "checks",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("fingerprint", String(64), nullable=False, index=True),
    Column("stage", String(16), index=True),
    Column("subject", LargeBinary, nullable=False),
    Column("result", LargeBinary, nullable=False),
    Column("created_at", Float, nullable=False, index=True),
    Column("reusable_until", Float, nullable=False),
    Column("owner", String(16), nullable=False, server_default=""),
    Column("workers_lost", Integer, nullable=False, server_default="0"),
    Column("last_lost", String(16), nullable=False, server_default=""),
    # Nobody waits for it. A reader's click on the same page clears this.
    Column("background", Boolean, nullable=False, server_default=false()),
    Column("video", Text, nullable=False, server_default="", index=True),
    # How often the result has changed, which is cheaper to watch than the result.
    Column("saves", Integer, nullable=False, server_default="0"),
    Index("ix_checks_owner", "owner", "created_at"),
)

# What lists group and search by. It stands apart, so that a search does not read every check's pictures.
check_index = Table(
    "check_index",
    metadata,
    Column("check_id", ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True),
    Column("owner", String(16), nullable=False),
    Column("created_at", Float, nullable=False),
    # The same for all checks of one article, claim or video.
    Column("item", String(32), nullable=False),
    # A digest of the caller's own claim, or empty.
    Column("question", String(32), nullable=False),
    Column("kind", String(16), nullable=False),
    Column("reference", Text, index=True),
    Column("status", String(16), nullable=False),
    Column("verdict", String(16), nullable=False),
    Column("basis", String(16), nullable=False),
    Column("badge", String(16), nullable=False, server_default=""),
    Column("words", Text, nullable=False),
    # What a ruling is about: the same for the same words, whoever sends them.
    Column("topic", String(32), nullable=False, server_default=""),
    Column("is_recheck", Boolean, nullable=False, server_default=false()),
    # Its verdict is not that of the check before it.
    Column("changed", Boolean, nullable=False, server_default=false()),
    # A digest of what the library had gained when this check was made for that.
    Column("watched", String(32), nullable=False, server_default=""),
    Column("group_id", Integer),
    Index("ix_check_index_topic", "topic", "created_at"),
    Index("ix_check_index_group", "group_id", "created_at"),
    Index("ix_check_index_badge", "owner", "badge", "created_at"),
    Index("ix_check_index_changed", "owner", "changed", "created_at"),
    Index("ix_check_index_owner", "owner", "created_at"),
    Index("ix_check_index_item", "item", "created_at"),
)

# A topic's newest row is in force. They outlast the checks, as the fact checks that they are.
rulings = Table(
    "rulings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("topic", String(32), nullable=False, index=True),
    Column("ruling", LargeBinary, nullable=False),
)

claim_groups = Table(
    "claim_groups",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", String(16), nullable=False),
    Column("fact_check", String(32), nullable=False, index=True),
    Column("latest", String(32), nullable=False, index=True),
    Column("sightings", Integer, nullable=False),
    Column("first_seen", Float, nullable=False),
    Column("last_seen", Float, nullable=False),
    # The log of the sum of the sightings' weights. Later ones weigh more, so no row has to be aged.
    Column("spread", Float, nullable=False),
    Index("ix_claim_groups_spread", "owner", "spread", "id"),
    Index("ix_claim_groups_last_seen", "owner", "last_seen", "id"),
    sqlite_autoincrement=True,
)

group_samples = Table(
    "group_samples",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("check_id", ForeignKey("checks.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("words", Text, nullable=False),
    Column("vector", LargeBinary),
    Column("jpeg", LargeBinary),
    Column("features", LargeBinary),
    sqlite_autoincrement=True,
)

shares = Table(
    "shares",
    metadata,
    Column("check_id", ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True),
    Column("token", String(64), nullable=False, unique=True),
    Column("own_sources", Boolean, nullable=False),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("owner", String(16), nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("events", Text, nullable=False),
    Column("last_failure", Text),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("webhook_id", ForeignKey("webhooks.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("check_id", ForeignKey("checks.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("due_at", Float, nullable=False, index=True),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("digest", String(64), unique=True),
    Column("checks_per_minute", Integer, nullable=False),
    Column("llm_calls_per_day", Integer, nullable=False),
    Column("is_editor", Boolean, nullable=False, server_default=false()),
)

workers = Table(
    "workers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("seen_at", Float, nullable=False),
)

library_files = Table(
    "library_files",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("path", Text, nullable=False, unique=True),
    # Where it lies, if it is a Kiwix file. That has no documents here.
    Column("archive", Text),
    sqlite_autoincrement=True,
)

library_documents = Table(
    "library_documents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("file_id", ForeignKey("library_files.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("title", Text),
    Column("date", String(10)),
    Column("text", Text, nullable=False),
    Column("reviewed_claim", Text),
    Column("rating", Text),
    Column("publisher", Text),
    Column("explanation", Text),
    Column("claimant", Text),
    # Of all that the document holds, so that adding its file again indexes only what changed.
    Column("digest", String(32)),
)

# The addresses at which a fact check's claim was seen, as `address_key` gives them.
library_appearances = Table(
    "library_appearances",
    metadata,
    Column("document_id", ForeignKey("library_documents.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("address", String(32), nullable=False, index=True),
)

# A picture, or a frame of a video, and the features by which its copies are found.
library_stills = Table(
    "library_stills",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", ForeignKey("library_documents.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("seconds", Float),
    Column("jpeg", LargeBinary, nullable=False),
    Column("features", LargeBinary, nullable=False),
)

# Its full-text index is `library_search`: in SQLite a table kept in step by triggers.
library_passages = Table(
    "library_passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", ForeignKey("library_documents.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("vector", LargeBinary),
    Column("multilingual_vector", LargeBinary),
)

feedback = Table(
    "feedback",
    metadata,
    Column("check_id", ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True),
    Column("label", String(16), nullable=False),
    Column("note", Text, nullable=False),
    Column("created_at", Float, nullable=False),
)

ratings = Table(
    "ratings",
    metadata,
    Column("origin", Text, nullable=False),
    Column("host", Text, nullable=False, index=True),
    Column("path", Text, nullable=False),
    Column("rating", String(16), nullable=False),
    Column("date", Date, nullable=False),
)

# The row with no owner counts everyone's calls.
llm_spending = Table(
    "llm_spending",
    metadata,
    Column("owner", String(16), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("calls", Integer, nullable=False),
    Column("tokens", BigInteger, nullable=False),
)

notes = Table("notes", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))

# One row, whose number rises with each change to the library or the ratings.
revisions = Table("revisions", metadata, Column("number", Integer, nullable=False))
