"""The report of a check, which is meant to be sent to strangers."""

import contextlib
import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from .. import __version__
from ..shared import native, runtime
from .check import Result

_PACKAGES = re.compile(r"onnxruntime.*|nvidia.(cublas|curand|cuda.runtime)")
# All of a path but its last part.
_FOLDERS = re.compile(r"""(?<![\w.])(?:[A-Za-z]:|\.{1,3})?(?:[/\\]+[^\s/\\"':]+)+[/\\]""")


def make_report(model: str, threads: int, results: list[Result]) -> dict[str, Any]:
    report = {
        "versions": _versions(),
        "machine": _machine() | {"threads": threads},
        "model": model,
        "providers": [asdict(result) for result in results],
    }
    public: dict[str, Any] = _without_folders(report)
    return public


def _versions() -> dict[str, str]:
    installed = {
        name: distribution.version
        for distribution in reversed([*metadata.distributions()])  # the first is the one in use
        if _PACKAGES.fullmatch(name := distribution.name or "")
    }
    return {
        "edge-compose": __version__,
        "Python": platform.python_version(),
        "loaded ONNX Runtime": native.onnx_runtime_version(runtime.model_options(Path())),
        **dict(sorted(installed.items())),
    }


def _machine() -> dict[str, object]:
    processor = re.search(r"^model name\s*: (.*)", _read("/proc/cpuinfo"), re.MULTILINE)
    facts = {
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "processor": processor[1] if processor else platform.processor(),
        "cores": os.cpu_count(),
        "kernels": " ".join(native.kernel_names()),
        "NVIDIA driver": _read("/sys/module/nvidia/version").strip(),
    }
    return {name: fact for name, fact in facts.items() if fact}


def _read(path: str) -> str:
    with contextlib.suppress(OSError):
        return Path(path).read_text(encoding="utf-8", errors="replace")
    return ""


def _without_folders(value: Any) -> Any:
    """Providers and the loader put paths into their messages, and those may name a person."""
    if isinstance(value, dict):
        return {key: _without_folders(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_folders(part) for part in value]
    if not isinstance(value, str):
        return value
    # The pattern cannot tell where a name with a space ends, so the known ones go first.
    known = [Path.home(), Path.cwd(), tempfile.gettempdir(), sys.prefix, *sys.path]
    for folder in sorted(map(str, known), key=len, reverse=True):
        if len(Path(folder).parts) > 1:
            value = value.replace(folder, "/folder")
    return _FOLDERS.sub(".../", value)


def lines_of(report: dict[str, Any]) -> Iterator[str]:
    for part in "versions", "machine":
        yield f"{part.capitalize()}:"
        yield from (f"  {name}: {fact}" for name, fact in report[part].items())
    yield f"Model: {report['model']}"
    for result in report["providers"]:
        yield ""
        yield f"{result['name']}: {result['outcome']}: {result['reason']}"
        yield from (f"  {line}" for line in _details(result))


def _details(result: dict[str, Any]) -> Iterator[str]:
    for device in result["devices"]:
        yield f"device: {device['kind']} {device['hardware']}{', emulated' * device['emulated']}"
        if placed := device.get("placement"):
            left = ", ".join(f"{count} {kind}" for kind, count in placed["cpu_operators"].items())
            yield (
                f"  placement: {placed['heavy'] - placed['heavy_on_cpu']} of {placed['heavy']} "
                f"nodes that touch a weight or attend; on the CPU: {left or 'nothing'}"
            )
        if device.get("error") is not None:
            yield f"  error of the hidden states: {device['error']:.3f}"
        if "reason" in device:
            yield f"  {device['reason']}"
    if agreement := result["agreement"]:
        times = result["times"]
        yield (
            f"agreement: {agreement['same']} of {agreement['compared']} suggestions, with "
            f"confidences within {agreement['confidence_gap']:.3f}"
        )
        yield f"a key takes {times['key_ms']:.1f} ms, and opening {times['open_s']:.1f} s"
        yield (
            f"the reference on the CPU takes {times['cpu_key_ms']:.1f} ms a key, "
            f"and {times['cpu_pass_ms']:.2f} ms a pass"
        )
