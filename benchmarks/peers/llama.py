"""llama.cpp through its C API. The bindings' `Llama` class would only add copies."""

import ctypes
import logging
import os
from collections.abc import Sequence

import numpy as np

from peers.engine import POSITIONS, Engine, Floats
from peers.folder import PeerFolder


class LlamaEngine(Engine):
    def __init__(self, folder: PeerFolder, threads: int) -> None:
        super().__init__()
        os.environ["LLAMA_CPP_LIB_PATH"] = str(folder.llama_libraries)
        import llama_cpp as api

        logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
        api.llama_backend_init()
        path = os.fsencode(folder.llama_model)
        model = api.llama_model_load_from_file(path, api.llama_model_default_params())
        if not model:
            raise RuntimeError(f"llama.cpp could not load {folder.llama_model}.")
        # The defaults, flash attention over a float16 cache, measured faster than the alternatives.
        options = api.llama_context_default_params()
        options.n_ctx = options.n_batch = POSITIONS
        options.n_threads = options.n_threads_batch = threads
        options.no_perf = True
        self._api = api
        self._context = api.llama_init_from_model(model, options)
        self._memory = api.llama_get_memory(self._context)
        self._size = api.llama_vocab_n_tokens(api.llama_model_get_vocab(model))

    def describe(self) -> str:
        features = self._api.llama_print_system_info().decode().split(":", 1)[1].split("|")
        enabled = [name.split("=")[0].strip() for name in features if "= 1" in name]
        return f"llama-cpp-python {self._api.__version__}, Q8_0, {' '.join(enabled)}"

    def _rewind(self, length: int) -> None:
        self._api.llama_memory_seq_rm(self._memory, 0, length, -1)

    def _append(self, tokens: Sequence[int]) -> Floats:
        array = (ctypes.c_int32 * len(tokens))(*tokens)
        batch = self._api.llama_batch_get_one(array, len(tokens))
        if status := self._api.llama_decode(self._context, batch):
            raise RuntimeError(f"llama_decode failed with status {status}.")
        logits = self._api.llama_get_logits_ith(self._context, -1)
        return np.ctypeslib.as_array(logits, (self._size,))
