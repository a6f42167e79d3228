"""What a program may rely on: Python names with their arguments, and the commands' options.

`python tests/public_names.py > tests/fixtures/public_names.txt` records a release.
"""

import argparse
import inspect
import typing

import edge_compose
from edge_compose._cli import _parser

_PROTOCOLS = ("__init__", "__enter__", "__exit__", "__len__", "__contains__", "__str__")
# The SDK makes these, so their constructors are its own business.
_NOT_MADE_BY_HOSTS = ("Draft", "Session")


def _arguments(path, function):
    """Each as a fact, and the set of those that a call cannot leave out."""
    required = []
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        name, default = parameter.name, parameter.default
        if parameter.kind is parameter.VAR_KEYWORD:
            for option in typing.get_args(parameter.annotation)[0].__annotations__:
                yield f"{path}({option})"
            continue
        if name == "self" or name.startswith("_") or parameter.kind is parameter.VAR_POSITIONAL:
            continue
        yield f"{path}({name})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path}({name}) is at {place}"
        if default is parameter.empty:
            required.append(name)
        else:
            yield f"{path}({name}) defaults to {default!r}"
    yield f"{path} needs {required}"


def _members(name, kind):
    for base in kind.__mro__[1:]:
        if not base.__module__.startswith("edge_compose._"):
            yield f"{name} is a {base.__name__}"
    for member, value in inspect.getmembers(kind):
        owner = next((base for base in kind.__mro__ if member in vars(base)), object)
        is_public = not member.startswith("_") or member in _PROTOCOLS
        if not is_public or not owner.__module__.startswith("edge_compose"):
            continue
        yield f"{name}.{member}"
        if isinstance(value, property) and value.fset:
            yield f"{name}.{member} can be set"
        if inspect.isfunction(value) and not (member == "__init__" and name in _NOT_MADE_BY_HOSTS):
            yield from _arguments(f"{name}.{member}", value)


def _commands(parser):
    positional = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from _commands(command)
            continue
        positional += not action.option_strings
        for flag in action.option_strings or [f"argument {positional}"]:
            yield f"{parser.prog} {flag} takes {'nothing' if action.nargs == 0 else 'a value'}"
            for choice in action.choices or ():
                yield f"{parser.prog} {flag} {choice}"
    required = [a.option_strings or "an argument" for a in parser._actions if a.required]
    yield f"{parser.prog} needs {required}"


def public_facts():
    facts = set(_commands(_parser()))
    for name in edge_compose.__all__:
        value = getattr(edge_compose, name)
        facts |= {name, *(_members if inspect.isclass(value) else _arguments)(name, value)}
    return facts


if __name__ == "__main__":
    print(*sorted(public_facts()), sep="\n")
