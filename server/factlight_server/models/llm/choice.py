"""The LLM that the settings name."""

from factlight_server.models.llm.builtin import BuiltinLlm
from factlight_server.models.llm.interface import Llm
from factlight_server.models.loader import Models
from factlight_server.settings import Settings


def llm_for(settings: Settings, models: Models) -> Llm | None:
    if settings.llm == "off":
        return None
    if settings.llm == "local":
        return BuiltinLlm(settings, models)
    # Importing `openai` takes most of a second.
    from factlight_server.models.llm.endpoint import EndpointLlm

    return EndpointLlm(settings)
