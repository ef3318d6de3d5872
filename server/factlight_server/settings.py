"""Settings, each read from the variable `FACTLIGHT_<NAME>`. docs/settings.md describes them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
import platformdirs
from msgspec import Meta

from factlight_server.errors import InvalidInput

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")

_Seconds = Annotated[float, Meta(gt=0)]
_Count = Annotated[int, Meta(ge=1, le=2**31 - 1)]
_KEYLESS_SOURCES = ("wikipedia", "wikidata", "tavily")
# Each of these is on as soon as its setting is given.
_SOURCE_SETTINGS = {
    "searxng": "searxng_url",
    "brave": "brave_key",
    "google_fact_check": "google_fact_check_key",
    "google_graph": "google_graph_key",
    "google_vision": "google_vision_key",
}
_SOURCES = (*_KEYLESS_SOURCES, "dbpedia", *_SOURCE_SETTINGS)
_SCHEMES = {"database_url": ("postgresql://", "postgres://", "postgresql+psycopg://"), "redis_url": ("redis://",)}
# These may differ between the servers of one database, which must still share their checks.
_OF_THE_PROCESS = {
    *("home", "models", "screen_model", "stance_model", "final_model", "video_model", "panel_confidence", "rule"),
    *("threads", "screen_batch", "database_url", "redis_url", "queue_limit", "retention_days", "log_level"),
    *("api_key", "cache_entries", "stall_seconds", "contact", "judge_rule", "feed_url", "feed_hours", "kiwix_url"),
    *("desk", "public_url", "signers_url"),
}
_SWITCH = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    home: Path = platformdirs.user_data_path("factlight", appauthor=False)
    models: Path | None = None
    screen_model: Path | None = None
    stance_model: Path | None = None
    final_model: Path | None = None
    video_model: Path | None = None
    threads: Annotated[int, Meta(ge=0)] = 0
    device: Literal["cpu", "cuda"] = "cpu"
    screen_batch: Annotated[int, Meta(ge=1, le=256)] | None = None
    database_url: str | None = None
    redis_url: str | None = None
    queue_limit: _Count = 1000
    stall_seconds: _Seconds = 20
    retention_days: Annotated[float, Meta(gt=0, le=10**6)] | None = None
    log_level: Literal["info", "warning", "error"] = "warning"
    offline: bool = False
    fetch_private_addresses: bool = False
    api_key: str | None = None
    desk: str = "The desk"
    public_url: str | None = None
    cache_entries: Annotated[int, Meta(ge=0)] = 2000
    llm: str = "local"
    llm_model: str | None = None
    llm_file: Path | None = None
    llm_api_key: str | None = None
    llm_authority: Literal["bounded", "full"] = "bounded"
    llm_timeout: _Seconds = 120
    llm_idle: _Seconds = 300
    llm_context: Annotated[int, Meta(ge=1024)] = 4096
    llm_max_tokens: _Count = 600
    llm_temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    llm_reasoning_effort: str | None = None
    llm_calls_per_check: _Count | None = None
    llm_tokens_per_check: _Count | None = None
    llm_calls_per_day: _Count = 5_000
    llm_tokens_per_day: _Count = 10_000_000
    preset: Literal["default", "paper"] = "default"
    rule: Path | None = None
    panel_rounds: Annotated[int, Meta(ge=0, le=4)] | None = None
    panel_searches: Annotated[int, Meta(ge=0, le=4)] | None = None
    panel_confidence: Path | None = None
    judge_rule: Path | None = None
    final: Literal["off", "advisory", "settles"] = "advisory"
    sources: str | None = None
    search_seconds: _Seconds = 12
    contact: str | None = None
    wikipedia_url: str = "https://en.wikipedia.org"
    wikidata_url: str = "https://www.wikidata.org"
    tavily_url: str = "https://api.tavily.com"
    tavily_key: str | None = None
    searxng_url: str | None = None
    brave_url: str = "https://api.search.brave.com"
    brave_key: str | None = None
    google_fact_check_url: str = "https://factchecktools.googleapis.com"
    google_fact_check_key: str | None = None
    dbpedia_url: str = "https://lookup.dbpedia.org"
    google_graph_url: str = "https://kgsearch.googleapis.com"
    google_graph_key: str | None = None
    google_vision_url: str = "https://vision.googleapis.com"
    google_vision_key: str | None = None
    feed_url: str = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
    kiwix_url: str = "https://opds.library.kiwix.org/catalog/v2/entries"
    signers_url: str = "https://raw.githubusercontent.com/c2pa-org/conformance-public/main/trust-list"
    feed_hours: Annotated[float, Meta(ge=0)] = 24
    cred1_url: str = "https://raw.githubusercontent.com/aloth/cred-1/HEAD/data/cred1_current.csv"
    perennial_url: str = (
        "https://raw.githubusercontent.com/Kudusch/wikipedia-perennial-sources/HEAD/perennial-sources.csv"
    )

    def __post_init__(self) -> None:
        if self.llm not in ("local", "off") and not self.llm.startswith(("http://", "https://")):
            raise InvalidInput("FACTLIGHT_LLM must be `local`, `off` or a base URL such as http://127.0.0.1:8080/v1")
        for name in self._chosen_sources():
            if name not in _SOURCES:
                raise InvalidInput(f"FACTLIGHT_SOURCES names {name!r}. Use `none`, or any of {', '.join(_SOURCES)}.")
            if (needed := _SOURCE_SETTINGS.get(name)) and not getattr(self, needed):
                raise InvalidInput(f"The source {name} needs FACTLIGHT_{needed.upper()}.")

    @property
    def source_names(self) -> list[str]:
        return [] if self.offline else self._chosen_sources()

    @property
    def fixes_searches(self) -> bool:
        """If not, the operator may turn searches on and off in the server's page."""
        return self.offline or self.sources is not None

    def _chosen_sources(self) -> list[str]:
        if self.sources is None:
            return [*_KEYLESS_SOURCES, *(name for name, setting in _SOURCE_SETTINGS.items() if getattr(self, setting))]
        return [name for name in self.sources.lower().replace(",", " ").split() if name != "none"]

    @property
    def that_shape_answers(self) -> list[object]:
        return [getattr(self, name) for name in self.__struct_fields__ if name not in _OF_THE_PROCESS]

    @property
    def llm_is_outside(self) -> bool:
        return self.llm not in ("local", "off") and urlsplit(self.llm).hostname not in LOOPBACK_HOSTS

    @property
    def models_folder(self) -> Path:
        return self.models or self.home / "models"


def read_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    values: dict[str, Any] = {}
    for field in msgspec.structs.fields(Settings):
        variable = f"FACTLIGHT_{field.name.upper()}"
        if not (text := environment.get(variable, "").strip()):
            continue
        if field.name.endswith("_url"):
            if not text.startswith(schemes := _SCHEMES.get(field.name, ("http://", "https://"))):
                raise InvalidInput(f"{variable} must start with {' or '.join(schemes[:2])}")
            text = text.rstrip("/")
        try:
            values[field.name] = msgspec.convert(
                _SWITCH.get(text.lower(), text) if field.type is bool else text,
                field.type,
                strict=False,
                dec_hook=lambda _kind, path: Path(path).expanduser().absolute(),
            )
        except msgspec.ValidationError as error:
            raise InvalidInput(f"{variable}={text}: {error}") from error
    return Settings(**values)
