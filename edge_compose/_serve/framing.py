"""LSP's frames. After a bad header, reading goes on with the next good one."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lsprotocol.types import ErrorCodes

from .faults import RpcError

LARGEST_MESSAGE = 32 << 20
_CHUNK = 1 << 16
# It need not open its line: what is left of a refused message may stand before it.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d+)\s*\Z", re.IGNORECASE)


def write_message(stream: BinaryIO, message: str) -> None:
    body = message.encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def read_messages(stream: BinaryIO) -> Iterator[bytes | RpcError]:
    """Each message's body, or why it is refused."""
    size, has_header = None, False
    while line := _end_of_line(stream):
        if line.strip():
            has_header = True
            if length := _LENGTH.search(line):
                size = int(length[1])
        elif has_header:
            if size is None:
                yield RpcError(
                    ErrorCodes.ParseError, "A header has no valid Content-Length. Give it in bytes."
                )
            elif size > LARGEST_MESSAGE:
                # Its size may be untrue, so the body is passed over as if it were a header.
                yield RpcError(
                    ErrorCodes.InvalidRequest,
                    f"A message is over {LARGEST_MESSAGE >> 20} MiB. Send less text.",
                )
            else:
                yield stream.read(size)
            size, has_header = None, False


def _end_of_line(stream: BinaryIO) -> bytes:
    """A line may be of any length, and only its end is kept. Empty once the input has ended."""
    end = b""
    while not end.endswith(b"\n"):
        if not (chunk := stream.readline(_CHUNK)):
            return b""
        end = (end + chunk)[-256:]
    return end
