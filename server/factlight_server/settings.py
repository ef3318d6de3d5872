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
    threads: Annotated[int, Meta(ge=0)] = 0
    offline: bool = False
    fetch_private_addresses: bool = False
    api_key: str | None = None
    cache_entries: Annotated[int, Meta(ge=0)] = 2000
    llm: str = "local"
    llm_model: str | None = None
    llm_api_key: str | None = None
    llm_authority: Literal["bounded", "full"] = "bounded"
    llm_timeout: _Seconds = 120
    llm_idle: _Seconds = 300
    panel_rounds: Annotated[int, Meta(ge=1, le=4)] = 1

    def __post_init__(self) -> None:
        if self.llm not in ("local", "off") and not self.llm.startswith(("http://", "https://")):
            raise InvalidInput("FACTLIGHT_LLM must be `local`, `off` or a base URL such as http://127.0.0.1:8080/v1")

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
