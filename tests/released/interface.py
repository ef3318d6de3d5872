"""What a program can rely on: the SDK's names, the command line's arguments and the settings."""

import argparse
import inspect
from typing import Literal, get_args, get_origin

import factlight
from factlight_export import options as export_options
from factlight_server.cli import options
from factlight_server.settings import Settings


def offered():
    """One line for each thing. A later release keeps every line, and adds none that starts with `needs`."""
    lines = [line for name in factlight.__all__ for line in _of_sdk(name, getattr(factlight, name))]
    lines += [line for module in (options, export_options) for line in _of_command("factlight", module.command_line())]
    return sorted({*lines, *(f"FACTLIGHT_{name.upper()}" for name in Settings.__struct_fields__)})


def _of_sdk(name, thing):
    yield name
    if get_origin(thing) is Literal:
        yield from (f"{name} {value!r}" for value in get_args(thing))
    elif inspect.isfunction(thing):
        yield from _of_call(name, thing)
    elif inspect.isclass(thing):
        yield from (f"{name} is a {base.__name__}" for base in thing.__mro__ if base.__name__ in factlight.__all__)
        if hasattr(thing, "__struct_fields__") or inspect.isfunction(thing.__init__):
            yield from _of_call(name, thing)
        for member, value in inspect.getmembers(thing):
            if not member.startswith("_"):
                yield from _of_sdk(f"{name}.{member}", value)


def _of_call(name, call):
    for place, parameter in enumerate(inspect.signature(call).parameters.values()):
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        yield f"{name}: {parameter.name}"
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{name}: {parameter.name} in place {place}"
        if parameter.default is parameter.empty:
            yield f"needs {name}: {parameter.name}"


def _of_command(name, parser):
    yield name
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from _of_command(f"{name} {word}", inner)
            continue
        for flag in action.option_strings or [action.dest]:
            yield f"{name}: {flag}"
            yield from (f"{name}: {flag} {choice}" for choice in action.choices or ())
            if action.required:
                yield f"needs {name}: {flag}"
