"""One row of speed.py in a process of its own, so that no two engines share a library or a clock.

The typist and its stopwatch run in that process too: the pipe carries only mail and results.
"""

import contextlib
import dataclasses
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self

from keystrokes import Mail, first_answer_ms, type_into_session, type_mail
from peers.folder import NO_TELEMETRY, PeerFolder

EDGE_COMPOSE, LLAMA_CPP, GENAI = "edge_compose", "llama.cpp", "onnxruntime-genai"

# Longer than any engine's threads spin after a call.
SETTLE_SECONDS = 0.2
# Idle pools of numpy and tokenizers would be charged to the engine as CPU time.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


@dataclasses.dataclass(frozen=True)
class Setup:
    engine: str
    threads: int
    bundle: str
    peers: str
    template: dict[str, Any]
    threshold: float
    power: Literal["balanced", "saver"] = "balanced"
    pace_ms: float = 0.0
    remembers: bool = False
    has_session: bool = False


class WorkerError(Exception):
    pass


class Worker:
    """speed.py's end of the pipe."""

    def __init__(self, setup: Setup, release: Path | None = None) -> None:
        """`release` is a folder with an edge_compose to use in place of the installed one."""
        self._engine = setup.engine
        is_peer = setup.engine != EDGE_COMPOSE
        python = PeerFolder(Path(setup.peers)).python if is_peer else sys.executable
        packages = {"PYTHONPATH": str(release)} if release else {}
        self._process = subprocess.Popen(
            [python, __file__, json.dumps(dataclasses.asdict(setup))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | NO_TELEMETRY | _ONE_THREAD | packages,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def call(self, name: str, *arguments: object) -> Any:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps([name, *arguments]).encode() + b"\n")
            self._process.stdin.flush()
        answer = self._process.stdout.readline()
        if not answer:
            raise WorkerError(f"The process for {self._engine} ended. Its error is above.")
        time.sleep(SETTLE_SECONDS)
        return json.loads(answer)


@dataclasses.dataclass(frozen=True)
class _Row:
    composer: Any
    description: str
    bare_times: Callable[[], dict[str, float]]
    engine_seconds: Callable[[], float] = lambda: 0.0


def _open_edge_compose(setup: Setup) -> _Row:
    import edge_compose
    from edge_compose._cli.bench_times import bare_times

    bundle = Path(setup.bundle)
    composer = edge_compose.Composer(bundle, device="cpu", threads=setup.threads, power=setup.power)
    return _Row(composer, EDGE_COMPOSE, lambda: bare_times(bundle, setup.threads))


def _open_peer(setup: Setup) -> _Row:
    from peers.composer import PeerComposer
    from peers.engine import bare_times
    from peers.genai import GenaiEngine
    from peers.llama import LlamaEngine
    from peers.search import Limits
    from peers.vocabulary import Vocabulary

    folder = PeerFolder(Path(setup.peers))
    engine = (LlamaEngine if setup.engine == LLAMA_CPP else GenaiEngine)(folder, setup.threads)
    vocabulary, limits = Vocabulary(folder.tokenizer), Limits(setup.threshold)
    composer = PeerComposer(engine, vocabulary, setup.template, limits, setup.remembers)
    return _Row(composer, engine.describe(), lambda: bare_times(engine), lambda: engine.seconds)


def _serve(setup: Setup) -> None:
    # Whatever an engine prints must not land in the pipe.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    row = _open_edge_compose(setup) if setup.engine == EDGE_COMPOSE else _open_peer(setup)

    def type_one(mail: Mail) -> dict[str, Any]:
        start, inside = time.perf_counter(), row.engine_seconds()
        typist = type_into_session if setup.has_session else type_mail
        tally = typist(row.composer, mail, setup.pace_ms)
        if setup.engine != EDGE_COMPOSE:
            tally.driver_seconds = time.perf_counter() - start - (row.engine_seconds() - inside)
        return dataclasses.asdict(tally)

    calls: dict[str, Callable[..., object]] = {
        "describe": lambda: row.description,
        "type": type_one,
        "open": lambda mail: first_answer_ms(row.composer, mail),
        "bare": row.bare_times,
    }
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(calls[name](*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    _serve(Setup(**json.loads(sys.argv[1])))
