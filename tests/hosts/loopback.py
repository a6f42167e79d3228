"""A network that has only loopback, since a new browser calls its maker."""

import contextlib
import ctypes
import subprocess
from pathlib import Path

import pytest

from support import needs

NEW_NETWORK = 0x40000000


@contextlib.contextmanager
def only_loopback():
    """For this thread, and the threads and processes that it starts."""
    needs(["ip", "link"])
    libc = ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as earlier:
        if libc.unshare(NEW_NETWORK) != 0:
            pytest.skip("needs to make a network namespace, as root can")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(earlier.fileno(), NEW_NETWORK) == 0
