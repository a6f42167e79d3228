"""The float32 forward pass, in numpy: the source of calibration data and the export's yardstick."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Tokens, log_softmax
from .llama import Llama

Observer = Callable[[int, str, Floats], None]  # layer, the matrix's name, its input


class Reference:
    """Reads `batch` texts of up to `length` tokens in step, keeping their keys and values."""

    def __init__(self, model: Llama, batch: int, length: int) -> None:
        shape = model.shape
        size = (shape.layers, batch, shape.kv_heads, length, shape.head_size)
        self.keys = np.zeros(size, np.float32)
        self.values = np.zeros(size, np.float32)
        self._model = model
        self._cos, self._sin = shape.rotary_tables()
        self._past = 0

    def read(self, tokens: Tokens, observe: Observer = lambda *_: None) -> Floats:
        """Take [batch, count] more tokens; return what the head multiplies, one row for each."""
        stream = self._model.embedding[tokens.ravel()]
        for index, layer in enumerate(self._model.layers):
            qkv = (self._normalise(stream) @ layer.qkv.T).reshape(*tokens.shape, -1)
            attended = self._attend(index, qkv)
            observe(index, "output", attended)
            stream += attended @ layer.output.T
            gate, up = np.split(self._normalise(stream) @ layer.gate_up.T, 2, axis=1)
            active = gate * (0.5 + 0.5 * np.tanh(0.5 * gate)) * up
            observe(index, "down", active)
            stream += active @ layer.down.T
        self._past += tokens.shape[1]
        return self._normalise(stream) * self._model.final_gain

    def _normalise(self, rows: Floats) -> Floats:
        power = np.mean(rows * rows, axis=1, keepdims=True)
        normalised: Floats = rows / np.sqrt(power + self._model.shape.epsilon)
        return normalised

    def _attend(self, layer: int, qkv: Floats) -> Floats:
        shape = self._model.shape
        batch, count, _ = qkv.shape
        new = slice(self._past, self._past + count)
        heads = qkv.reshape(batch, count, -1, shape.head_size).transpose(0, 2, 1, 3)
        low, high = np.split(heads[:, : -shape.kv_heads], 2, axis=-1)
        cos, sin = self._cos[new], self._sin[new]
        turned = np.concatenate([low * cos - high * sin, high * cos + low * sin], axis=-1)
        self.keys[layer, :, :, new] = turned[:, shape.heads :]
        self.values[layer, :, :, new] = heads[:, -shape.kv_heads :]

        queries = turned[:, : shape.heads].reshape(batch, shape.kv_heads, -1, shape.head_size)
        scores = queries @ self.keys[layer, :, :, : new.stop].swapaxes(2, 3) * shape.head_size**-0.5
        positions = np.tile(np.arange(new.start, new.stop), shape.heads // shape.kv_heads)
        scores[:, :, np.arange(new.stop) > positions[:, None]] = -np.inf
        mixed = np.exp(log_softmax(scores)) @ self.values[layer, :, :, : new.stop]
        by_head: Floats = mixed.reshape(batch, shape.heads, count, -1)
        return by_head.transpose(0, 2, 1, 3).reshape(batch * count, -1)


def log_probabilities(model: Llama, first_token: int, tokens: list[int]) -> Floats:
    """The distribution after each of `tokens`, which follow the first token."""
    hidden = Reference(model, 1, len(tokens) + 1).read(np.array([[first_token, *tokens]]))
    return log_softmax(hidden[1:] @ model.head.T)
