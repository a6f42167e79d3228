"""The files that go into a frozen app beside the code."""

import os
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from .._api.prepare import prepare
from ..shared import checks, frozen, native, runtime
from ..shared.errors import InputError

Placed = tuple[Path, Path]  # a file or a folder's contents, and the app's folder that gets them

_LICENSES = Path("licenses")
_LICENSE_NAMES = "LICEN", "NOTICE", "COPYING", "THIRDPARTYNOTICES"
# All that the API imports.
_DEPENDENCIES = "chardet", "platformdirs", "selectolax", "webencodings"


def files(
    *, presets: Iterable[str] = (), onnx_runtime: bool = False, **unknown: object
) -> list[tuple[str, str]]:
    if unknown:
        raise InputError(
            f"The hook of edge_compose has no option {min(unknown)!r}. In hooksconfig, give it "
            "'presets' or 'onnx_runtime'."
        )
    placed = [*_own_licenses(), *_licenses_of(_DEPENDENCIES)]
    placed += [
        (prepare(preset=name), frozen.BUNDLES / name) for name in checks.texts("presets", presets)
    ]
    if checks.flag("onnx_runtime", onnx_runtime):
        placed += [*_onnx_runtime(), *_providers()]
    return [(os.fspath(source), os.fspath(folder)) for source, folder in placed]


def _own_licenses() -> Iterator[Placed]:
    """Ours, and those of what is compiled in, which each have a folder in the wheel."""
    for file in _license_files("edge-compose"):
        owner = "edge_compose" if file.parent.name == "licenses" else file.parent.name
        yield file, _LICENSES / owner


def _licenses_of(distributions: Iterable[str]) -> Iterator[Placed]:
    for name in distributions:
        yield from ((file, _LICENSES / name) for file in _license_files(name))


def _license_files(distribution: str) -> list[Path]:
    listed = metadata.files(distribution) or []
    named = [file for file in listed if file.name.upper().startswith(_LICENSE_NAMES)]
    of_metadata = [file for file in named if file.parts[0].endswith(".dist-info")]
    return [Path(file.locate()) for file in of_metadata or named]


def _onnx_runtime() -> Iterator[Placed]:
    """Only the library, where `runtime` looks for it. Its Python module would bring numpy."""
    library, _, providers, licenses = runtime.files_to_ship("leave out the hook's 'onnx_runtime'")
    yield from ((file, Path("onnxruntime/capi")) for file in (library, *providers))
    yield from ((file, _LICENSES / "onnxruntime") for file in licenses)


def _providers() -> Iterator[Placed]:
    """The plug-ins that are installed."""
    owners = metadata.packages_distributions()
    for place in native.plugin_packages():
        package, _, inside = place.partition("/")
        for folder in runtime.package_folders(package):
            if (folder / inside).is_dir():
                yield folder / inside, Path(place)
                yield from _licenses_of(owners.get(package, ()))
