"""A folder with all that a C host needs, and no Python."""

import re
import shutil
from pathlib import Path

from edge_compose_export.licences.bundled import terms_of
from edge_compose_export.writing import shipping

from ..shared import native, runtime
from ..shared.errors import EdgeComposeError, InputError
from ..shared.replacing import replace
from ..shared.scratch import scratch_folder

_BUILT = Path(native.__file__).parent.with_name("_sdk")
_TERMS = Path("licenses/bundle")


def pack(bundle: Path, output: Path, *, standalone: bool = False) -> None:
    """`output` appears whole or not at all. It may replace only an SDK that nobody has added to."""
    native.check_bundle(bundle)
    if standalone:
        shipping.require_builtin(bundle)
    if not _BUILT.is_dir():
        raise EdgeComposeError("This installation lacks the C library. Install the package again.")
    output = output.resolve()
    if output.is_relative_to(bundle.resolve()):
        raise InputError("The SDK cannot be inside its own bundle. Choose another folder.")
    try:
        _write(bundle, output, standalone)
    except OSError as error:
        raise EdgeComposeError(
            f"Cannot write the SDK to {output}: {_cause(error)}. "
            "Check the free space and the permissions."
        ) from error


def _cause(error: OSError) -> str:
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):
        # `copytree` goes on after a failure, and lists the source, target and error of each.
        return re.sub(r"^\[\w+ \d+\] |: ['\"].*", "", error.args[0][0][2])
    return error.strerror or str(error)


def _write(bundle: Path, output: Path, standalone: bool) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(output.parent) as scratch:
        staged = Path(scratch, "new")
        shutil.copytree(_BUILT, staged, ignore=shutil.ignore_patterns("standalone"))
        if standalone:
            shutil.copytree(_BUILT / "standalone", staged / "lib", dirs_exist_ok=True)
        else:
            _copy_onnx_runtime(staged)
        shipping.copy(bundle, staged / "bundle")
        (staged / _TERMS).mkdir()
        for name, content in terms_of(bundle).items():
            (staged / _TERMS / name).write_bytes(content)
        if output.exists():
            _check_replaceable(output, staged)
        replace(staged, output)


def _copy_onnx_runtime(sdk: Path) -> None:
    library, suffix, providers, licenses = runtime.files_to_ship("use --standalone")
    shutil.copy(library, sdk / "lib" / (library.name.partition(".")[0] + suffix))
    for provider in providers:
        shutil.copy(provider, sdk / "lib")
    (terms := sdk / "licenses" / "onnxruntime").mkdir()
    for file in licenses:
        shutil.copy(file, terms)


def _check_replaceable(output: Path, staged: Path) -> None:
    def is_ours(path: Path) -> bool:
        name = path.relative_to(output)
        is_onnx_runtime = name.parent.name in (
            "lib",
            "licenses",
            "onnxruntime",
        ) and "onnxruntime" in str(name)
        is_of_bundle = name.parent in (Path("bundle"), _TERMS)
        return (staged / name).exists() or is_of_bundle or is_onnx_runtime

    if output.is_dir():
        found = list(output.rglob("*"))
        if not found or ((output / "include/edge_compose.h").exists() and all(map(is_ours, found))):
            return
    raise InputError(f"{output} holds files that are not an SDK's. Choose a new folder.")
