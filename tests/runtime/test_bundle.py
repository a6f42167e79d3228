"""Damaged, newer and older bundles."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import edge_compose as ec
from edge_compose_export.writing.manifest import read_manifest, write_manifest

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format1"
FILES = sorted(path.name for path in FORMAT_1.iterdir())


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) * 2 // 3] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "longer": lambda path: path.write_bytes(path.read_bytes() + b" "),
    "altered": flip_a_bit,
    "a folder": lambda path: (path.unlink(), path.mkdir()),
    "a pipe": lambda path: (path.unlink(), os.mkfifo(path)),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_names_the_file(bundle_copy, name, damage):
    DAMAGE[damage](bundle_copy / name)
    with pytest.raises(ec.BundleError, match=f"{name} in .*again"):
        ec.Composer(bundle_copy)


def test_a_missing_bundle_is_named(tmp_path):
    with pytest.raises(ec.BundleError, match=r"no bundle at .*nowhere"):
        ec.Composer(tmp_path / "nowhere")


def test_a_newer_format_asks_for_an_upgrade(bundle_copy):
    (bundle_copy / "manifest.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(ec.BundleError, match=r"newer.*Upgrade"):
        ec.Composer(bundle_copy)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("tables.head.offset", 2**39),
        ("tables.head_scales.offset", 1),
        ("tables.merges.count", 2**39),
        ("tables.head.type", "float32"),
        ("tables.head.file", "../vocab.bin"),
        ("tables.token_offsets.offset", 0),
        ("shape.tokens", 601),
        ("shape.layers", 1),
        ("shape.heads", 8),
        ("shape.positions", 600),
        ("shape.positions", 100),
        ("graphs.tree", "vocab.bin"),
        ("graphs.tree", "model.onnx"),
        ("trigger", {"threshold": "high"}),
        ("ranker.direct", [0] * 99),
        ("ranker.features", 99),
        ("ranker.kinds", {"model": [0, 0]}),
        ("layout", "other"),
        ("requires", ["telepathy"]),
        ("fitted", {"phrase.word": [0.4, 0.5]}),
        ("fitted", {"memory.words": [1e9]}),
        ("tokenizer", "other"),
        ("decoder.kind", "other"),
        ("decoder.layers", []),
    ],
)
def test_a_wrong_value_with_right_checksums_is_refused_at_load(bundle_copy, place, value):
    parent = manifest = read_manifest(bundle_copy)
    *path, key = place.split(".")
    for step in path:
        parent = parent[step]
    parent[key] = value
    write_manifest(bundle_copy, manifest)
    with pytest.raises(ec.BundleError):
        # Only ONNX Runtime reads the graphs.
        ec.Composer(bundle_copy, tuning={"executor": "onnxruntime" if "graphs" in path else "auto"})


@pytest.mark.parametrize(
    "change",
    [
        {"outputs": 65},
        {"outputs": 1},
        {"table": "layer0.qkv"},
        {"table": "none"},
        {"format": "int3"},
    ],
)
@pytest.mark.parametrize("matrix", ["output", "gate_up", "down"])
def test_a_wrong_layer_is_refused_by_the_builtin_executor(bundle_copy, matrix, change):
    manifest = read_manifest(bundle_copy)
    manifest["decoder"]["layers"][-1][matrix][0] |= change
    write_manifest(bundle_copy, manifest)
    with pytest.raises(ec.BundleError):
        ec.Composer(bundle_copy, tuning={"executor": "builtin"})


@pytest.mark.parametrize("table", ["index_clusters", "merges", "head_scales", "token_offsets"])
def test_a_table_of_rubbish_is_refused(bundle_copy, table):
    manifest = read_manifest(bundle_copy)
    place = manifest["tables"][table]
    with (bundle_copy / place["file"]).open("r+b") as file:
        file.seek(place["offset"])
        file.write(b"\xff" * place["count"] * np.dtype(place["type"]).itemsize)
    write_manifest(bundle_copy, manifest)
    with pytest.raises(ec.BundleError):
        ec.Composer(bundle_copy)


@pytest.mark.parametrize("tuning", [{}, {"vocabulary": "certified"}, {"operators": "standard"}])
def test_format_1_opens_and_means_the_same(tuning):
    """Never export the fixture again: it stands for the bundles that users have."""
    with ec.Composer(FORMAT_1, tuning=tuning) as composer:
        draft = composer.draft(subject="Lunch", previous="Shall we meet?", to="Ada")
        best = draft.candidates("Thanks for th")[0]
    assert (best.text, best.confidence) == ("emhor", pytest.approx(0.23, abs=0.06))
