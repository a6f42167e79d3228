"""onnxruntime-genai through its Generator."""

import json
import os
from collections.abc import Sequence

import numpy as np

from peers.engine import POSITIONS, Engine, Floats
from peers.folder import NO_TELEMETRY, PeerFolder


class GenaiEngine(Engine):
    def __init__(self, folder: PeerFolder, threads: int) -> None:
        super().__init__()
        os.environ.update(NO_TELEMETRY)
        import onnxruntime_genai as api

        config = api.Config(str(folder.genai_model))
        session = {"intra_op_num_threads": threads, "inter_op_num_threads": 1}
        config.overlay(json.dumps({"model": {"decoder": {"session_options": session}}}))
        self._version = api.__version__
        self._model = api.Model(config)
        options = api.GeneratorParams(self._model)
        options.set_search_options(max_length=POSITIONS, past_present_share_buffer=True)
        self._generator = api.Generator(self._model, options)

    def describe(self) -> str:
        return f"version {self._version}, INT8"

    def _rewind(self, length: int) -> None:
        self._generator.rewind_to(length)

    def _append(self, tokens: Sequence[int]) -> Floats:
        self._generator.append_tokens(np.array(tokens, np.int32))
        logits: Floats = self._generator.get_logits()[0, -1]
        return logits
