"""Carrying out a plan. Each layer's last matrices are refitted to give what the whole one gave."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge_compose.shared.errors import BundleError
from edge_compose.shared.progress import Progress

from .. import adapter
from ..arrays import Floats, Tokens
from ..models.llama import MATRICES, Layer, Llama, Shape
from ..models.reference import normalise, times
from ..models.streams import activations_of, attend, feed
from ..models.vocabulary import Vocabulary
from .least_squares import refitted, truncation
from .plan import SPARE_RANK, Plan


def prune(
    model: Llama, vocabulary: Vocabulary, plan: Plan, progress: Progress
) -> tuple[Llama, Vocabulary]:
    """The model's layers must have their `first_kv`."""
    layers = model.layers
    if not (plan.layers.all() and plan.channels.all() and plan.groups.all()) or plan.ranks.any():
        layers = _prune_layers(model, plan, progress)
    kept = np.flatnonzero(plan.tokens)
    embedding = model.embedding[kept]
    head = embedding if model.head is model.embedding else model.head[kept]
    shape = replace(model.shape, tokens=len(kept), layers=len(layers))
    return Llama(shape, embedding, layers, model.final_gain, head), vocabulary.only(kept)


def merge_recovery(model: Llama, folder: Path) -> Llama:
    if adapter.description(folder)["rank"] > SPARE_RANK and any(x.ranks for x in model.layers):
        raise BundleError(
            f"The adapter in {folder} does not fit the factors. Train it at rank {SPARE_RANK}."
        )
    names = [
        {name: f"layers.{i}.{name}.weight" for name in MATRICES} for i in range(len(model.layers))
    ]
    pairs = list(zip(model.layers, names, strict=True))
    tensors = {key: getattr(layer, name) for layer, keys in pairs for name, key in keys.items()}
    adapter.merge(tensors, folder)
    merged = [
        replace(layer, **{n: tensors[key] for n, key in keys.items()}) for layer, keys in pairs
    ]
    return replace(model, layers=merged)


def spellings(whole: Vocabulary, plan: Plan) -> list[list[int]]:
    """Each token of the whole vocabulary in tokens of the pruned one; none for a control token."""
    parts = whole.parts()
    numbers = (np.cumsum(plan.tokens) - 1).tolist()

    def spell(token: int) -> list[int]:
        if plan.tokens[token]:
            return [numbers[token]]
        return [piece for part in parts.get(token, ()) for piece in spell(part)]

    return [spell(token) for token in range(len(whole.pieces))]


def text_after_pruning(whole: Vocabulary, plan: Plan) -> Tokens:
    spelled, length = spellings(whole, plan), plan.text.shape[1]
    texts = [[piece for token in text for piece in spelled[token]] for text in plan.text]
    return np.array([np.resize(text, length) for text in texts if text])


def _prune_layers(model: Llama, plan: Plan, progress: Progress) -> list[Layer]:
    shape, layers = model.shape, []
    stream = unpruned = model.embedding[plan.text]
    for index, whole in enumerate(progress.track("Pruning", model.layers)):
        # After a dropped layer, the next one is asked for the work of both.
        wanted = activations_of(shape, whole, unpruned)
        unpruned = wanted.end
        if not plan.layers[index]:
            continue
        layer = _sliced(shape, whole, plan.groups[index], plan.channels[index])
        for name, rank in zip(MATRICES, plan.ranks[index].tolist(), strict=True):
            # Other cuts may have made the whole matrix the smaller.
            if 0 < rank * sum(getattr(layer, name).shape) < getattr(layer, name).size:
                layer.ranks[name] = rank
        follows_gap = not plan.layers[max(index - 1, 0)]
        attends_anew = follows_gap or not plan.groups[index].all() or "qkv" in layer.ranks
        if attends_anew or layer.ranks or not plan.channels[index].all():
            attended = wanted.attended
            if attends_anew:
                attended = attend(shape, _cut(layer, "qkv", normalise(stream, shape)), stream)
                layer.output = refitted(layer.output, attended, wanted.middle - stream, wanted.end)
            middle = stream + times(attended, _cut(layer, "output", attended, wanted.end).output)
            active = feed(shape, _cut(layer, "gate_up", normalise(middle, shape)), middle)
            layer.down = refitted(layer.down, active, wanted.end - middle, wanted.end)
            unpruned = middle + times(active, _cut(layer, "down", active, wanted.end).down)
        stream = unpruned
        layers.append(layer)
    return layers


def _cut(layer: Layer, name: str, inputs: Floats, stream: Floats | None = None) -> Layer:
    """Lower the matrix's rank, if the plan says so."""
    if name in layer.ranks:
        cut = truncation(layer, name, inputs, inputs if stream is None else stream)
        setattr(layer, name, cut.at(layer.ranks[name] - SPARE_RANK))
    return layer


def _sliced(
    shape: Shape, layer: Layer, groups: NDArray[np.bool_], channels: NDArray[np.bool_]
) -> Layer:
    queries, keys = groups.repeat(shape.group_width), groups.repeat(shape.head_size)
    rows = np.concatenate([queries, keys, keys])
    return Layer(
        qkv=layer.qkv[rows],
        qkv_bias=None if layer.qkv_bias is None else layer.qkv_bias[rows],
        head_gains=layer.head_gains,
        output=np.ascontiguousarray(layer.output[:, queries]),
        gate_up=layer.gate_up[np.tile(channels, 2)],
        down=np.ascontiguousarray(layer.down[:, channels]),
        first_kv=None if layer.first_kv is None else layer.first_kv[:, groups],
    )
