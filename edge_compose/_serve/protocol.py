"""JSON-RPC with an answer to every bad message and no text in any error."""

import asyncio
import functools
import json
import re
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from lsprotocol import converters, types
from lsprotocol.types import ErrorCodes, LSPErrorCodes

from ..shared.errors import InputError
from .faults import RpcError, explained

T = TypeVar("T")
Params = dict[str, Any]
Requests = dict[str, Callable[[Params], Awaitable[object]]]
Notifications = dict[str, Callable[[Params], None]]


def _exactly(value: object, kind: type) -> object:
    """By default any value would be converted, so that null became the text "None"."""
    if type(value) is not kind:
        raise TypeError
    return value


_converter = converters.get_converter()
_converter.register_structure_hook(str, _exactly)
_converter.register_structure_hook(int, _exactly)
_encoder = json.JSONEncoder(default=_converter.unstructure)


def structured(params: Params, kind: type[T]) -> T:
    try:
        return _converter.structure(params, kind)
    except Exception:  # of any type, and it quotes the values
        raise InputError(f"The params are not valid {kind.__name__}.") from None


def arguments(params: Params, *names: str) -> Params:
    """The params of a request of our own, as keywords of the Python API. Null is as if left out."""
    if params.keys() - names:
        raise InputError(f"There is an unknown param. This request takes {', '.join(names)}.")
    return {_keyword(name): value for name, value in params.items() if value is not None}


@functools.cache
def _keyword(name: str) -> str:
    return re.sub("([A-Z])", r"_\1", name).lower()


class Protocol:
    """Requests start in the order in which they came, and notifications run at once."""

    def __init__(self, send: Callable[[str], None], warn: Callable[[str], None]) -> None:
        self._send, self._warn = send, warn
        self._open: dict[asyncio.Future[object], int | str] = {}  # with their ids
        self.requests: Requests = {}
        self.notifications: Notifications = {types.CANCEL_REQUEST: self._cancel}
        self.is_initialized = False
        self.is_shut_down = False

    def receive(self, body: bytes | RpcError) -> None:
        request_id = None
        try:
            message = _parsed(body)
            request_id = message.get("id")
            if "method" in message or not message.keys() & {"result", "error"}:
                self._dispatch(message)
        except RpcError as error:
            self._refuse(request_id, error)

    def notify(self, method: str, params: object) -> None:
        self._write(method=method, params=params)

    def show(self, kind: types.MessageType, message: str) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(kind, message))

    async def finish(self, seconds: float) -> None:
        """Answers every open request, as cancelled if it takes longer."""
        if tasks := list(self._open):
            await asyncio.wait(tasks, timeout=seconds)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def _dispatch(self, message: Params) -> None:
        method, params = message.get("method"), message.get("params")
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
            raise _invalid('A message needs "jsonrpc": "2.0" and a method.')
        if params in (None, []):  # an empty table of Lua's is an array
            params = {}
        if "id" in message:
            self._check_request(method, params)
            task = asyncio.ensure_future(self.requests[method](params))
            self._open[task] = message["id"]
            task.add_done_callback(self._answer)
        elif method in self.notifications and (self.is_initialized or method == types.EXIT):
            try:
                self.notifications[method](params if isinstance(params, dict) else {})
            except Exception as error:
                self._warn(f"A notification was not applied. {explained(error).message}")

    def _check_request(self, method: str, params: object) -> None:
        if self.is_shut_down or (self.is_initialized and method == types.INITIALIZE):
            raise _invalid("It is too late for that. Start a new server.")
        if not self.is_initialized and method != types.INITIALIZE:
            raise RpcError(ErrorCodes.ServerNotInitialized, "Send initialize first.")
        if method not in self.requests:
            raise RpcError(ErrorCodes.MethodNotFound, "There is no such request. Check its name.")
        if not isinstance(params, dict):
            raise RpcError(ErrorCodes.InvalidParams, "The params must be an object.")

    def _cancel(self, params: Params) -> None:
        cancelled = structured(params, types.CancelParams).id
        for task, request_id in self._open.items():
            if request_id == cancelled:
                task.cancel()

    def _answer(self, task: asyncio.Future[object]) -> None:
        request_id = self._open.pop(task)
        if task.cancelled():
            self._refuse(request_id, RpcError(LSPErrorCodes.RequestCancelled, "It was cancelled."))
        elif error := task.exception():
            self._refuse(request_id, explained(error))
        else:
            self._write(id=request_id, result=task.result())

    def _refuse(self, request_id: object, error: RpcError) -> None:
        self._write(id=request_id, error=types.ResponseError(error.code.value, error.message))

    def _write(self, **members: object) -> None:
        self._send(_encoder.encode({"jsonrpc": "2.0"} | members))


def _invalid(reason: str) -> RpcError:
    return RpcError(ErrorCodes.InvalidRequest, reason)


def _parsed(body: bytes | RpcError) -> Params:
    if isinstance(body, RpcError):
        raise body
    try:
        # An editor may hold a stray byte, and to drop its change would put the text out of step.
        message = json.loads(body.decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        raise RpcError(
            ErrorCodes.ParseError, "A message is not JSON. Check its Content-Length."
        ) from None
    if not isinstance(message, dict) or type(message.get("id", 0)) not in (int, str):
        raise _invalid("A message must be an object, its id an integer or string.")
    return message
