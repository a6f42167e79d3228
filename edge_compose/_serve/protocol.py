"""JSON-RPC through pygls, with an answer to every bad message and no text in any error."""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from lsprotocol import converters, types
from pygls import exceptions as rpc
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage

from ..shared.errors import EdgeComposeError, InputError

T = TypeVar("T")
Params = dict[str, Any]
Requests = dict[str, Callable[[Params], Awaitable[object]]]
Notifications = dict[str, Callable[[Params], None]]

_log = logging.getLogger("edge_compose")


def _exactly(value: object, kind: type) -> object:
    """By default any value would be converted, so that null became the text "None"."""
    if type(value) is not kind:
        raise TypeError
    return value


_converter = converters.get_converter()
_converter.register_structure_hook(str, _exactly)
_converter.register_structure_hook(int, _exactly)


def structured(params: Params, kind: type[T]) -> T:
    try:
        return _converter.structure(params, kind)
    except Exception:  # of any type, and it quotes the values
        raise InputError(f"The params are not valid {kind.__name__}.") from None


def arguments(params: Params, *names: str) -> Params:
    """The params of a request of our own, as keywords of the Python API. Null is as if left out."""
    if params.keys() - names:
        raise InputError(f"There is an unknown param. This request takes {', '.join(names)}.")
    return {
        re.sub("([A-Z])", r"_\1", name).lower(): value
        for name, value in params.items()
        if value is not None
    }


def explained(error: Exception) -> rpc.JsonRpcException:
    """Only our own errors are known to hold none of the user's text."""
    if isinstance(error, rpc.JsonRpcException):
        return error
    if isinstance(error, InputError):
        return rpc.JsonRpcInvalidParams(str(error))
    if isinstance(error, EdgeComposeError):
        return rpc.JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value)
    return rpc.JsonRpcInternalError(f"The server failed with {type(error).__name__}.")


class Protocol(JsonRPCProtocol):
    """pygls runs, cancels and answers the requests. This decides what reaches it."""

    is_initialized = False
    is_shut_down = False

    def add(self, requests: Requests, notifications: Notifications) -> None:
        """Requests start in the order in which they came, and notifications run at once."""
        for method, answer in requests.items():
            self._add_request(method, answer)
        self._notifications = notifications

    def receive(self, body: bytes | rpc.JsonRpcException) -> None:
        request_id = None
        try:
            message = _parsed(body)
            request_id = message.get("id")
            if "method" in message or not message.keys() & {"result", "error"}:
                self._dispatch(message)
        except rpc.JsonRpcException as error:
            # pygls would leave out an id of null, which JSON-RPC requires.
            fault = {"code": error.code, "message": error.message}
            self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": fault})

    def show(self, kind: types.MessageType, message: str) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(kind, message))

    async def finish(self, seconds: float) -> None:
        """Answers every open request, as cancelled if it takes longer."""
        if tasks := [asyncio.wrap_future(task) for task in self._request_futures.values()]:
            await asyncio.wait(tasks, timeout=seconds)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def _add_request(self, method: str, answer: Callable[[Params], Awaitable[object]]) -> None:
        async def explaining(params: Params) -> object:
            try:
                return await answer(params)
            except Exception as error:
                raise explained(error) from None

        self.fm.add_builtin_feature(method, explaining)

    def _dispatch(self, message: Params) -> None:
        method, params = message.get("method"), message.get("params")
        if message.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            raise rpc.JsonRpcInvalidRequest('A message needs "jsonrpc": "2.0" and a method.')
        if params in (None, []):  # an empty table of Lua's is an array
            params = {}
        if "id" in message:
            self._check_request(method, params)
            self.handle_message(JsonRPCRequestMessage(message["id"], method, self.VERSION, params))
            return
        try:
            self._take_notice(method, params)
        except Exception as error:
            _log.warning("A notification was not applied. %s", explained(error).message)

    def _check_request(self, method: str, params: object) -> None:
        if self.is_shut_down or (self.is_initialized and method == types.INITIALIZE):
            raise rpc.JsonRpcInvalidRequest("It is too late for that. Start a new server.")
        if not self.is_initialized and method != types.INITIALIZE:
            raise rpc.JsonRpcServerNotInitialized("Send initialize first.")
        if method not in self.fm.builtin_features:
            raise rpc.JsonRpcMethodNotFound("There is no such request. Check the method's name.")
        if not isinstance(params, dict):
            raise rpc.JsonRpcInvalidParams("The params must be an object.")

    def _take_notice(self, method: str, params: Params) -> None:
        if method == types.CANCEL_REQUEST:
            cancel = structured(params, types.CancelParams)
            self.handle_message(JsonRPCNotification(method, self.VERSION, cancel))
        elif method in self._notifications and (self.is_initialized or method == types.EXIT):
            self._notifications[method](params if isinstance(params, dict) else {})


def _parsed(body: bytes | rpc.JsonRpcException) -> Params:
    if isinstance(body, rpc.JsonRpcException):
        raise body
    try:
        # An editor may hold a stray byte, and to drop its change would put the text out of step.
        message = json.loads(body.decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        raise rpc.JsonRpcParseError("A message is not JSON. Check its Content-Length.") from None
    if not isinstance(message, dict) or type(message.get("id", 0)) not in (int, str):
        raise rpc.JsonRpcInvalidRequest("A message must be an object, its id an integer or string.")
    return message
