"""Says which extra to install, instead of failing on an import."""

from importlib.util import find_spec

from factlight_server.errors import UserError

_MODULES = {
    "server": ("litestar", "onnxruntime", "dbos"),
    "export": ("torch", "optimum", "peft", "matplotlib"),
    "mcp": ("mcp",),
    "wikipedia": ("libzim",),
    # A package must be known to exist before one inside it is sought.
    "vision": ("google", "google.cloud", "google.cloud.vision"),
}


def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in _MODULES[extra])


def require_extra(extra: str, purpose: str, error: type[UserError] = UserError) -> None:
    if not has_extra(extra):
        raise error(f"{purpose} needs the `{extra}` extra. In a checkout, run: pip install '.[{extra}]'")
