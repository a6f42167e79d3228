"""A file of arrays that is used by mapping it. The manifest or the graph records their places."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALIGNMENT = 64  # a cache line


class TableFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.places: dict[str, dict[str, Any]] = {}
        path.touch()

    def add(self, name: str, array: NDArray[Any]) -> dict[str, Any]:
        with self.path.open("ab") as file:
            file.write(bytes(-file.tell() % ALIGNMENT))
            self.places[name] = {
                "file": self.path.name,
                "offset": file.tell(),
                "type": array.dtype.name,
                "count": array.size,
            }
            file.write(np.ascontiguousarray(array).tobytes())
        return self.places[name]
