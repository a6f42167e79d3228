"""Opening a bundle in the native runtime."""

import functools
import importlib.util
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from . import checks, native
from .errors import DeviceError
from .paths import find_cache_folder

_LIBRARY_NAMES = ("libonnxruntime.so*", "libonnxruntime.*dylib", "onnxruntime.dll")
_LIBRARY_SUFFIXES = ".so", ".dylib", ".dll"
# A folder beside the packages, which holds onnxruntime-gpu where no other package overwrites it.
CUDA_BUILD = "edge_compose_cuda"


def package_folders(name: str) -> list[Path]:
    spec = importlib.util.find_spec(name)
    return [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]


@functools.cache
def onnx_runtime_library() -> Path | None:
    """Found without importing the package, which would load a second copy of it."""
    own = [folder / "onnxruntime" for folder in package_folders(CUDA_BUILD)]
    for folder in own + package_folders("onnxruntime"):
        # Two packages that share this folder leave a library each.
        if found := [file for name in _LIBRARY_NAMES for file in (folder / "capi").glob(name)]:
            return max(found, key=lambda file: list(map(int, re.findall(r"\d+", file.name))))
    return None


class RuntimeFiles(NamedTuple):
    library: Path
    suffix: str  # the system's, which a version may follow in the library's name
    providers: list[Path]
    licenses: list[Path]


def files_to_ship(otherwise: str) -> RuntimeFiles:
    """What an app needs of ONNX Runtime. `otherwise` names the way to do without it."""
    library = onnx_runtime_library()
    if library is None:
        raise DeviceError(
            f"ONNX Runtime is missing. Run `pip install onnxruntime`, or {otherwise}."
        )
    suffix = next(suffix for suffix in _LIBRARY_SUFFIXES if suffix in library.suffixes)
    return RuntimeFiles(
        library,
        suffix,
        list(library.parent.glob(f"*onnxruntime_providers_*{suffix}")),
        [library.parent.with_name(name) for name in ("LICENSE", "ThirdPartyNotices.txt")],
    )


def library_in_use() -> Path | None:
    if chosen := os.environ.get("EDGE_COMPOSE_ONNX_RUNTIME"):
        return checks.path("EDGE_COMPOSE_ONNX_RUNTIME", chosen).absolute()
    return onnx_runtime_library()


def plugin_folders() -> list[Path]:
    folders = []
    for place in native.plugin_packages():
        package, _, inside = place.partition("/")
        for folder in package_folders(package):
            if (folder / "libs" / "amd64").is_dir():
                # QNN's wheel for x64 Windows has a set for each processor, and picks one itself.
                folder = Path(importlib.import_module(package).get_library_path()).parent
            folders.append(folder / inside)
    return folders


def model_options(
    bundle: Path,
    *,
    threads: int = 1,
    operators: str = "custom",
    vocabulary: str = "bounded",
    kernels: str = "",
    blocked: Iterable[str] = (),
    allowed: Iterable[str] = (),
    speculation: str = "keys",
    device: str = "cpu",
    stock_phrases: bool = True,
    executor: str = "auto",
) -> native.ModelOptions:
    cache = find_cache_folder()
    return native.ModelOptions(
        bundle,
        library_in_use(),
        threads,
        operators == "standard",
        vocabulary,
        kernels,
        [checks.utf8(word) for word in blocked],
        [checks.utf8(word) for word in allowed],
        speculation,
        device,
        plugin_folders(),
        cache and cache / "devices",
        stock_phrases,
        executor,
    )


def open_model(bundle: Path, *, threads: int = 1, **choices: Any) -> native.Model:
    """The model without the search, for checks and benchmarks."""
    return native.Model(model_options(bundle, threads=threads, **choices))
