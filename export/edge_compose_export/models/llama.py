"""A Llama-family model as float32 arrays. Matrices are [outputs, inputs]."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open

from edge_compose._errors import BundleError

from ..arrays import Floats, Tokens

POSITIONS = 640  # the context, the window and a search together; see native/query/limits.h


@dataclass(frozen=True)
class Shape:
    tokens: int
    hidden: int
    channels: int
    layers: int
    heads: int
    kv_heads: int
    head_size: int
    epsilon: float
    rope_theta: float
    first_token: int  # the source's id of the token that opens every text

    @property
    def group_width(self) -> int:
        """Of the query heads that share one K/V head."""
        return self.heads // self.kv_heads * self.head_size

    def rotary_tables(self) -> tuple[Floats, Floats]:
        """Cosines and sines, [position, head_size / 2]."""
        frequencies = self.rope_theta ** -(np.arange(0, self.head_size, 2) / self.head_size)
        angles = np.outer(np.arange(POSITIONS), frequencies)
        return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


MATRICES = ("qkv", "output", "gate_up", "down")


@dataclass
class Layer:
    """Each norm's gain is folded into the matrix that follows it."""

    qkv: Floats
    output: Floats
    gate_up: Floats
    down: Floats
    # After pruning: the first token's [key or value, group, head size] from before it.
    first_kv: Floats | None = None
    ranks: dict[str, int] = field(default_factory=dict)  # of the matrices stored as two factors

    def groups(self, shape: Shape) -> int:
        return int(self.output.shape[1]) // shape.group_width


@dataclass
class Llama:
    shape: Shape
    embedding: Floats
    layers: list[Layer]
    final_gain: Floats
    head: Floats  # the embedding itself where the model ties them


def is_llama(config: dict[str, Any]) -> bool:
    return config.get("model_type") in ("llama", "mistral")


def architecture_of(config: dict[str, Any]) -> str:
    names = [*(config.get("architectures") or []), config.get("model_type", "unnamed")]
    return " / ".join(map(str, names))


def first_token_of(config: dict[str, Any]) -> int:
    keys = "bos_token_id", "eos_token_id"
    first = next((config[key] for key in keys if config.get(key) is not None), 0)
    return int(first[0] if isinstance(first, list) else first)


def read_shape(config: dict[str, Any]) -> Shape:
    if not is_llama(config):
        raise _unsupported(f"The architecture {architecture_of(config)}")
    try:
        return _read_shape(config)
    except (KeyError, TypeError, ValueError, ZeroDivisionError, AttributeError) as error:
        raise BundleError(
            f"config.json lacks a setting or has a wrong one ({error}). Copy the model again."
        ) from error


def _read_shape(config: dict[str, Any]) -> Shape:
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if (scaling := rope.get("rope_type", rope.get("type", "default"))) != "default":
        raise _unsupported(f"Rotary scaling of type {scaling}")
    if config.get("hidden_act", "silu") != "silu":
        raise _unsupported(f"The activation {config['hidden_act']}")
    for option in ("attention_bias", "mlp_bias", "rope_interleaved", "quantization_config"):
        if config.get(option):
            raise _unsupported(f"A model with {option}")
    if (config.get("sliding_window") or POSITIONS) < POSITIONS:
        raise _unsupported(f"A sliding_window under {POSITIONS}")

    hidden, heads = int(config["hidden_size"]), int(config["num_attention_heads"])
    shape = Shape(
        tokens=int(config["vocab_size"]),
        hidden=hidden,
        channels=int(config["intermediate_size"]),
        layers=int(config["num_hidden_layers"]),
        heads=heads,
        kv_heads=int(config.get("num_key_value_heads") or heads),
        head_size=int(config.get("head_dim") or hidden // heads),
        epsilon=float(config.get("rms_norm_eps", 1e-6)),
        rope_theta=float(rope.get("rope_theta") or config.get("rope_theta", 10000)),
        first_token=first_token_of(config),
    )
    if shape.head_size % 16:
        raise _unsupported(f"A head size of {shape.head_size}, not a multiple of 16,")
    if shape.heads % shape.kv_heads or not 0 <= shape.first_token < shape.tokens:
        raise ValueError("num_key_value_heads or bos_token_id")
    return shape


class NotLlamaError(BundleError):
    """The model may be sound, but it is not one that the toolchain can compute itself."""


def _unsupported(what: str) -> BundleError:
    return NotLlamaError(
        f"{what} is not supported here. Choose a Llama-family model such as SmolLM2; others can "
        "only be exported as they are, with --layout portable."
    )


def make_llama(shape: Shape, tensors: dict[str, Floats], source_ids: Tokens) -> Llama:
    """Vocabulary rows are put in the order of `source_ids`. It empties `tensors`."""

    def take(name: str, *size: int) -> Floats:
        tensor = tensors.pop(f"{name}.weight", None)
        if tensor is None or tensor.shape != size:
            raise BundleError(
                f"The weights have no {name}.weight of the size that config.json implies. "
                "Copy the model again."
            )
        if not np.isfinite(tensor).all():
            raise BundleError(f"{name}.weight holds NaN or infinity. Export a sound checkpoint.")
        return tensor

    embedding = take("embed_tokens", shape.tokens, shape.hidden)[source_ids]
    head = embedding
    if "lm_head.weight" in tensors:
        untied = take("lm_head", shape.tokens, shape.hidden)[source_ids]
        head = embedding if np.array_equal(untied, embedding) else untied
    layers = [_read_layer(shape, f"layers.{index}", take) for index in range(shape.layers)]
    return Llama(shape, embedding, layers, take("norm", shape.hidden), head)


def read_tensors(files: list[Path]) -> dict[str, Floats]:
    tensors = {}
    for file in files:
        try:
            with safe_open(file, framework="np") as opened:
                for name in opened.keys():  # noqa: SIM118 (not a dict)
                    tensors[name.removeprefix("model.")] = opened.get_tensor(name).astype("f4")
        except (SafetensorError, OSError, TypeError) as error:
            raise BundleError(f"Cannot read {file} ({error}). Copy the model again.") from error
    return tensors


def _read_layer(shape: Shape, name: str, take: Callable[..., Floats]) -> Layer:
    hidden, queries = shape.hidden, shape.heads * shape.head_size
    keys = shape.kv_heads * shape.head_size
    qkv = [
        take(f"{name}.self_attn.{part}_proj", rows, hidden)
        for part, rows in (("q", queries), ("k", keys), ("v", keys))
    ]
    gate_up = [take(f"{name}.mlp.{part}_proj", shape.channels, hidden) for part in ("gate", "up")]
    return Layer(
        qkv=np.concatenate(qkv) * take(f"{name}.input_layernorm", hidden),
        output=take(f"{name}.self_attn.o_proj", hidden, queries),
        gate_up=np.concatenate(gate_up) * take(f"{name}.post_attention_layernorm", hidden),
        down=take(f"{name}.mlp.down_proj", hidden, shape.channels),
    )
