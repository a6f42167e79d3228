"""Opening a bundle in the native runtime."""

import functools
import importlib.util
import os
from collections.abc import Iterable
from pathlib import Path

from . import _checks, _native
from ._errors import DeviceError

_LIBRARY_NAMES = ("libonnxruntime.so*", "libonnxruntime.*dylib", "onnxruntime.dll")


@functools.cache
def onnx_runtime_library() -> Path:
    """Found without importing the package, which would load a second copy of it."""
    spec = importlib.util.find_spec("onnxruntime")
    for folder in (spec and spec.submodule_search_locations) or ():
        for name in _LIBRARY_NAMES:
            for library in Path(folder, "capi").glob(name):
                return library
    raise DeviceError("ONNX Runtime's library is missing. Run `pip install onnxruntime`.")


def model_options(
    bundle: Path,
    *,
    threads: int = 1,
    operators: str = "custom",
    vocabulary: str = "bounded",
    kernels: str = "",
    blocked: Iterable[str] = (),
    speculation: str = "keys",
) -> _native.ModelOptions:
    # The runtime sets this too, but a child process gets Python's copy of the environment.
    if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return _native.ModelOptions(
        bundle,
        onnx_runtime_library(),
        threads,
        operators == "standard",
        vocabulary,
        kernels,
        [_checks.utf8(word) for word in blocked],
        speculation,
    )


def open_model(bundle: Path, *, threads: int = 1, **choices: str) -> _native.Model:
    """The model without the search, for checks and benchmarks."""
    return _native.Model(model_options(bundle, threads=threads, **choices))
