"""Checks of the host's arguments. No message holds a value: it could be the user's text."""

import numbers
import os
import re
from collections.abc import Collection, Iterable, Mapping, Set
from pathlib import Path

from . import native
from .errors import InputError

LARGEST_INPUT = 16 << 20  # bytes of UTF-8
_LAST_FIRST = re.compile(r'\A([^",<@]{1,80},[^",<@]{1,80}?)(?=\s*(<[^<>,]*>)?\Z)')


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a str, not {type(value).__name__}. Convert it first.")
    if len(value) > LARGEST_INPUT // 4 and native.utf8_size(value) > LARGEST_INPUT:
        raise InputError(f"{name} is over 16 MiB. Pass only the part near the cursor.")
    return value


def utf8(value: str) -> bytes:
    """The runtime reads a lone surrogate as U+FFFD."""
    return value.encode("utf-8", "surrogatepass")


def normalised(value: str) -> str:
    """Spelled as the runtime reads it."""
    return native.normalise(utf8(value))


def texts(name: str, values: object) -> list[str]:
    """One string or several."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [text(name, values)]
    return [text(f"Each item of {name}", value) for value in values]


def recipients(values: object, name: str = "to") -> str:
    if isinstance(values, str):
        return text(name, values)
    # Each item is one person, so a comma in it is that of "Last, First".
    return ", ".join(_LAST_FIRST.sub(r'"\1"', person) for person in texts(name, values))


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be True or False.")
    return value


def count(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        whole = int(value)
        if whole >= least and (most is None or whole <= most):
            return min(whole, LARGEST_INPUT)
    limits = f"of {least} or more" if most is None else f"from {least} to {most}"
    raise InputError(f"{name} must be a whole number {limits}.")


def number(name: str, value: object) -> float | None:
    """The runtime checks its range."""
    if value is None:
        return None
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise InputError(f"{name} must be None or a number.")
    return _bounded(value)


def coordinates(name: str, value: object, *parts: str) -> tuple[float, ...]:
    """The runtime checks their range."""
    if isinstance(value, Collection) and not isinstance(value, str | bytes | Set | Mapping):
        found = [
            one for one in value if isinstance(one, numbers.Real) and not isinstance(one, bool)
        ]
        if len(found) == len(value) == len(parts):
            return tuple(map(_bounded, found))
    raise InputError(f"{name} must be {len(parts)} numbers: ({', '.join(parts)}).")


def _bounded(value: numbers.Real) -> float:
    """An int may be too large for a float."""
    return float(max(min(value, 1e9), -1e9))  # type: ignore[arg-type]


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}.")


def path(name: str, value: object) -> Path:
    if isinstance(value, str | os.PathLike) and "\0" not in (spelled := os.fsdecode(value)):
        return Path(os.path.expanduser(spelled))  # noqa: PTH111 (Path's raises on "~nobody")
    raise InputError(f"{name} must be a path, as a str or a Path.")


def folder(name: str, value: object) -> Path:
    """One to write in. An empty name is a setting that was left unset, not the working folder."""
    if value in ("", Path()):
        raise InputError(f"{name} is empty. Give the path of a folder, such as Path.cwd().")
    return path(name, value)


def options(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"There is no option {name!r}. The options are {', '.join(known)}.")
