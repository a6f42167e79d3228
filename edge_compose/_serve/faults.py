"""JSON-RPC's errors, none of which holds the user's text."""

from lsprotocol.types import ErrorCodes, LSPErrorCodes

from ..shared.errors import EdgeComposeError, InputError


class RpcError(Exception):
    def __init__(self, code: ErrorCodes | LSPErrorCodes, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


def explained(error: BaseException) -> RpcError:
    """Only our own errors are known to hold none of the user's text."""
    if isinstance(error, RpcError):
        return error
    if isinstance(error, InputError):
        return RpcError(ErrorCodes.InvalidParams, str(error))
    if isinstance(error, EdgeComposeError):
        return RpcError(LSPErrorCodes.RequestFailed, str(error))
    return RpcError(ErrorCodes.InternalError, f"The server failed with {type(error).__name__}.")
