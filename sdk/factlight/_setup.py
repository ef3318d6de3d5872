"""Where a server takes its evidence from, which its operator may change while it runs."""

from typing import Annotated

from msgspec import Meta, Struct

from factlight._library import Feed, WikipediaSize
from factlight._result import ModelState


class Setup(Struct, frozen=True, kw_only=True):
    """`fixed` names those of `searches`, `contact`, `fact_checks` and `wikipedia` that the environment has decided."""

    may_change: bool
    may_rule: bool = False
    fixed: list[str]
    offline: bool
    searches: bool
    # The names of the services that are asked while `searches` is on.
    sources: list[str]
    # Only the operator is shown it.
    contact: str | None = None
    needs_contact: bool
    fact_checks: Feed
    wikipedia: Feed | None = None
    wikipedia_languages: list[str] = []
    wikipedia_sizes: list[WikipediaSize] = []
    llm: str
    models: list[ModelState]


class SetupChanges(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What is left out stays as it was."""

    searches: bool | None = None
    contact: Annotated[str, Meta(max_length=200, description="An e-mail or web address, or empty for none.")] | None = (
        None
    )
