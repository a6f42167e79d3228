"""Checking one provider after another against the CPU."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..shared.errors import EdgeComposeError
from .replay import Agreement, Replay, compare
from .worker import StepError, run_step


@dataclass
class Result:
    name: str
    outcome: Literal["passed", "failed", "skipped"] = "failed"
    reason: str = ""
    layout: str | None = None
    # Each with its kind and its ids, and once it was tried, its placement, error and time.
    devices: list[dict[str, Any]] = field(default_factory=list)
    agreement: Agreement | None = None
    times: dict[str, float] = field(default_factory=dict)


class Checker:
    """`bundle_of` gives the bundle for a layout, and is asked only for those that are needed."""

    def __init__(self, bundle_of: Callable[[str], Path], threads: int) -> None:
        self._bundle_of, self._threads = bundle_of, threads
        self._references: dict[Path, Replay] = {}

    def check(self, name: str, *, emulated_too: bool = False) -> Result:
        """For "cpu", the graph that devices get is compared with the runtime's own operators."""
        result = Result(name)
        try:
            if name == "cpu":
                result.layout = "fused"
            elif not self._find(result, emulated_too):
                result.outcome = "skipped"
                return result
            self._try_out(result)
        except StepError as error:
            result.reason = str(error)
        return result

    def _find(self, result: Result, emulated_too: bool) -> bool:
        """Whether there is a device to try."""
        rows = run_step("find", result.name)
        if rows[0]["reason"]:
            result.reason = rows[0]["reason"]
            return False
        result.layout = rows[0]["layout"]
        result.devices = [
            {key: row[key] for key in ("kind", "hardware", "emulated")} for row in rows
        ]
        if rows[0]["emulated"] and not emulated_too:  # real devices come first
            result.reason = f"it is only emulated, which is slow. Add --device {result.name}"
            return False
        return True

    def _try_out(self, result: Result) -> None:
        assert result.layout
        try:
            bundle = self._bundle_of(result.layout)
        except EdgeComposeError as error:
            result.outcome, result.reason = "skipped", str(error)
            return
        cpu, *verdicts = run_step("survey", str(bundle), result.name, self._threads)
        result.times["cpu_pass_ms"] = cpu["pass_ms"]
        # A bundle in one file gets no verdicts, and the replay says why.
        for device, verdict in zip(result.devices, verdicts, strict=False):
            device |= {key: verdict[key] for key in ("reason", "placement", "error", "pass_ms")}
        if verdicts and all(verdict["pass_ms"] is None for verdict in verdicts):
            raise StepError(verdicts[0]["reason"])

        if bundle not in self._references:
            self._references[bundle] = self._replay(bundle, "cpu", "custom")
        expected = self._references[bundle]
        found = self._replay(bundle, result.name, "standard" if result.name == "cpu" else "custom")
        result.times |= {"cpu_key_ms": expected.key_ms, "key_ms": found.key_ms}
        result.times["open_s"] = found.open_s
        result.agreement = compare(expected, found)
        if not result.agreement.is_sound():
            raise StepError("its suggestions are too far from the CPU's")
        result.outcome, result.reason = "passed", "it types as the CPU does"

    def _replay(self, bundle: Path, name: str, operators: str) -> Replay:
        return Replay(**run_step("replay", str(bundle), name, self._threads, operators))
