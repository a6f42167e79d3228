"""A loaded bundle and the thread that runs it."""

import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

from . import _checks, _native, _prepare, _runtime
from ._draft import Draft, Field
from ._errors import BundleError, DeviceError, InputError
from ._requests import Requests

if TYPE_CHECKING:
    from email.message import Message

Power = Literal["balanced", "saver"]

_HINTS: dict[str, tuple[object, ...]] = {
    "vocabulary": ("bounded", "certified", "full"),
    "operators": ("custom", "standard"),
    "speculate": (True, False),
}


@dataclass(frozen=True, slots=True)
class Device:
    """What really runs the model, and why."""

    kind: str
    provider: str
    reason: str


class Composer:
    """Loads a bundle folder; None is the default bundle, which the first use downloads.

    `power="saver"` does no work between keys. `block` is more words never to suggest. `tuning`
    holds hints, and one that is not understood only warns. Threads may share a composer.
    """

    def __init__(
        self,
        bundle: str | os.PathLike[str] | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        power: Power = "balanced",
        block: Iterable[str] = (),
        tuning: Mapping[str, object] | None = None,
    ) -> None:
        self._device = _choose_device(device)
        _check_power(power)
        hints = _read_hints(tuning)
        folder = _prepare.default_bundle() if bundle is None else _checks.path("bundle", bundle)
        options = _runtime.model_options(
            folder,
            threads=default_threads()
            if threads is None
            else _checks.count("threads", threads, 1, 64),
            operators=str(hints.get("operators", "custom")),
            vocabulary=str(hints.get("vocabulary", "bounded")),
            blocked=_checks.texts("block", block),
        )
        try:
            self._native = _native.Composer(options)
        except BundleError:
            if bundle is not None:
                raise
            _prepare.prepare()
            self._native = _native.Composer(options)
        self._requests = Requests(self._native)
        # It also runs at exit, so that no pass outlives the interpreter.
        weakref.finalize(self, _close, self._native, self._requests)
        self.power = power

    @property
    def device(self) -> Device:
        return self._device

    @property
    def power(self) -> Power:
        return self._power

    @power.setter
    def power(self, power: Power) -> None:
        _check_power(power)
        self._native.set_looks_ahead(power == "balanced")
        self._power = power

    def draft(
        self,
        *,
        subject: str = "",
        previous: str = "",
        to: str | Iterable[str] = "",
        field: Field = "text",
    ) -> Draft:
        """Open one text field. It returns at once, and the context is read in the background.

        `previous` is the mail being answered. A "secret" field is silent and keeps nothing.
        """
        return Draft(self, subject=subject, previous=previous, to=to, field=field)

    def draft_reply(self, message: "str | os.PathLike[str] | bytes | Message") -> Draft:
        """Open a reply to a mail, given as a path, its bytes or a parsed message."""
        from ._mail import reply_context

        context = reply_context(message)
        return self.draft(subject=context.subject, previous=context.previous, to=context.to)

    def trim(self) -> None:
        """Free the caches. Drafts stay valid, and their next call reads its text again."""
        self._native.trim()

    def close(self) -> None:
        """Wipe all drafts and unload the bundle. Calls in progress end in silence."""
        _close(self._native, self._requests)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _close(composer: _native.Composer, requests: Requests) -> None:
    composer.close()
    requests.finish()


def _check_power(power: object) -> None:
    _checks.choice("power", power, ("balanced", "saver"))


def default_threads() -> int:
    """A pass is bound by memory: a second thread helps a little, and more only heat the device."""
    return 2 if (os.cpu_count() or 1) >= 4 else 1


def _choose_device(device: object) -> Device:
    name = _checks.text("device", device)
    if name in ("gpu", "npu"):
        raise DeviceError(
            f'This version cannot run on a {name.upper()}. Use device="cpu" or "auto".'
        )
    is_asked_for = _checks.choice("device", name, ("auto", "cpu")) == "cpu"
    reason = "it was asked for" if is_asked_for else "it is the only supported device"
    return Device("cpu", "CPUExecutionProvider", reason)


def _read_hints(tuning: object) -> dict[str, object]:
    if tuning is None:
        return {}
    if not isinstance(tuning, Mapping):
        raise InputError('tuning must be a mapping, such as {"vocabulary": "full"}.')
    hints = {name: value for name, value in tuning.items() if value in _HINTS.get(name, ())}
    for name in tuning.keys() - hints.keys():
        warnings.warn(f"The tuning hint {name!r} is not understood, and is ignored.", stacklevel=3)
    return hints
