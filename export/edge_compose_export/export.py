"""The export, from a model's name to a published bundle."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from edge_compose import _native, _runtime
from edge_compose._progress import Progress

from . import adapter, fused, head, publishing, sample_mail
from .calibration import Calibration, calibrate
from .conditioning import condition, condition_first_kv, random_rotation
from .fidelity import compare
from .llama import POSITIONS, Llama, make_llama, read_shape, read_tensors
from .manifest import write_manifest
from .source import Source, find_model
from .table_file import TableFile
from .trigger.fitting import fit_trigger, read_sample
from .trigger.network import Trigger
from .trigger.stops import find_stops
from .vocabulary import Vocabulary, read_vocabulary


@dataclass(frozen=True)
class Recipe:
    model: str  # a hub name or a local folder
    revision: str | None = None
    adapter: Path | None = None
    calibration_mail: Path | None = None
    calibration_characters: int = 150_000
    precision: float = 0.8


def export(recipe: Recipe, output: Path, progress: Progress) -> dict[str, Any]:
    """Returns the manifest."""
    output = output.resolve()
    with publishing.locked(output):
        publishing.check_replaceable(output)
        return export_locked(recipe, output, progress)


def export_locked(recipe: Recipe, output: Path, progress: Progress) -> dict[str, Any]:
    sample = None
    if recipe.calibration_mail:  # read first, so that a wrong path costs no export
        sample = read_sample(
            recipe.calibration_mail,
            recipe.calibration_characters,
            unseen_by_adapter=recipe.adapter is not None,
        )
    source = find_model(recipe.model, recipe.revision, progress)
    llama, vocabulary = load(source, recipe.adapter, progress)
    tokenizer = vocabulary.tokenizer()
    first_token = vocabulary.token_of(llama.shape.first_token)
    calibration = calibrate(
        llama, first_token, sample_mail.calibration_openings(tokenizer), progress
    )
    with publishing.staged(output) as folder:
        manifest = source.description() | _write(folder, llama, vocabulary, calibration, progress)
        write_manifest(folder, manifest)
        runtime = _runtime.open_model(folder)
        texts = progress.track("Comparing with float32", sample_mail.check_texts(tokenizer))
        fidelity = compare(llama, first_token, runtime, texts)
        fidelity.require_sound()
        manifest["fidelity"] = asdict(fidelity)
        if recipe.adapter:
            manifest["adapter"] = adapter.description(recipe.adapter)
            manifest |= adapter.own_trigger(recipe.adapter)
        if sample:
            fit = asdict(fit_trigger(find_stops(runtime, sample, progress), recipe.precision))
            manifest |= {"trigger": fit.pop("trigger"), "trigger_fit": fit}
        del runtime  # Windows cannot rename a folder whose files are mapped
        write_manifest(folder, manifest)
        _native.check_bundle(folder)
    return manifest


def load(source: Source, lora: Path | None, progress: Progress) -> tuple[Llama, Vocabulary]:
    shape = read_shape(source.read_json("config.json"))
    vocabulary = read_vocabulary(source.read_json("tokenizer.json"), shape.tokens)
    if lora:
        adapter.check_base(lora, source)
    tensors = read_tensors(source.weight_files(progress))
    if lora:
        adapter.merge(tensors, lora)
    return make_llama(shape, tensors, vocabulary.source_ids), vocabulary


def _write(
    folder: Path, llama: Llama, vocabulary: Vocabulary, calibration: Calibration, progress: Progress
) -> dict[str, Any]:
    """Write the graphs and tables; return their part of the manifest."""
    shape = llama.shape
    rotation = random_rotation(shape.hidden)
    writer = fused.FusedWriter(folder, shape, (rotation.T * llama.final_gain) @ rotation)
    for index, layer in enumerate(progress.track("Quantising", llama.layers)):
        writer.add_layer(condition(layer, index, shape, calibration, rotation))
    writer.finish()

    first = {
        "first_token": np.array([vocabulary.token_of(shape.first_token)], np.uint32),
        "first_kv": condition_first_kv(calibration.first_kv),
    }
    files = {
        "tokenizer.bin": vocabulary.tables(),
        "vocab.bin": head.head_tables(llama, calibration.hidden, rotation, progress) | first,
    }
    places: dict[str, Any] = {}
    for name, tables in files.items():
        file = TableFile(folder / name)
        places |= {table: file.add(table, array) for table, array in tables.items()}

    sizes = "tokens", "hidden", "layers", "heads", "kv_heads", "head_size"
    return {
        "layout": "fused",
        "graphs": fused.GRAPHS,
        "shape": {size: getattr(shape, size) for size in sizes} | {"positions": POSITIONS},
        "split_digits": vocabulary.split_digits,
        "context_template": sample_mail.context_template(),
        "trigger": asdict(Trigger()),
        "bounds": head.BOUNDS,
        "tables": places,
    }
