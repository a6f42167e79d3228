"""Each message names the cause and the remedy, and never holds the user's text."""

from collections.abc import Iterator
from contextlib import contextmanager


class EdgeComposeError(Exception):
    """The base of every error that the SDK raises."""

    __module__ = "edge_compose"


class InputError(EdgeComposeError, ValueError):
    """An argument or an input file is not usable. The composer and the draft still are."""

    __module__ = "edge_compose"


class BundleError(EdgeComposeError):
    """A bundle is missing or damaged, or could not be built."""

    __module__ = "edge_compose"


class DeviceError(EdgeComposeError):
    """The device, or ONNX Runtime itself, cannot run the model."""

    __module__ = "edge_compose"


class OutOfMemoryError(DeviceError, MemoryError):
    """The runtime could not allocate. A host may catch it as either."""


class ProfileError(EdgeComposeError):
    """A profile cannot be used."""

    __module__ = "edge_compose"


@contextmanager
def needing_extra(extra: str, purpose: str, kind: type[EdgeComposeError]) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise kind(
            f"{purpose} needs the package {error.name}, which is part of the {extra} extra. "
            f"Run: pip install 'edge-compose[{extra}]'"
        ) from error
