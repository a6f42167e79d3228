"""The built-in executor, and bundles in one file."""

import json
from pathlib import Path

import numpy as np
import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared import runtime
from support import OPEN, PROSE

FIXTURES = Path(__file__).parents[1] / "fixtures"
BUILTIN = {"executor": "builtin"}


def export_one_file(source, path):
    return main(["export", str(source), "--single-file", "-o", str(path)])


@pytest.fixture(scope="module")
def one_file(tiny_source, tmp_path_factory):
    path = tmp_path_factory.mktemp("one") / "tiny é.bundle"
    assert export_one_file(tiny_source, path) == 0
    return path


def states(bundle, provider, **options):
    model = runtime.open_model(bundle, **options)
    assert model.device()[1] == provider
    tokens = model.encode(PROSE[:300])
    return np.concatenate(
        [model.hidden_states(tokens[:-1]), model.hidden_states(tokens[-1:], len(tokens) - 1)]
    ).tobytes()


@pytest.mark.parametrize("threads", [1, 3])
def test_both_executors_and_both_forms_give_the_same_bits(tiny_bundle, one_file, threads):
    expected = states(tiny_bundle, "CPUExecutionProvider")
    assert states(tiny_bundle, "builtin", threads=threads, **BUILTIN) == expected
    assert states(one_file, "builtin", threads=threads) == expected


@pytest.mark.real
def test_they_agree_on_the_default_model():
    assert states(ec.prepare(), "builtin", **BUILTIN) == states(
        ec.prepare(), "CPUExecutionProvider"
    )


def test_the_hint_is_followed_only_where_it_can_be(tiny_bundle):
    assert ec.Composer(tiny_bundle, tuning=BUILTIN).device.provider == "builtin"
    assert ec.Composer(FIXTURES / "format1", tuning=BUILTIN).device.provider != "builtin"


def test_one_file_suggests_as_its_folder_does_but_only_on_the_cpu(one_file, composer, capsys):
    expected = composer.draft().suggest("Let me ", **OPEN)
    assert expected and ec.Composer(one_file).draft().suggest("Let me ", **OPEN) == expected
    with pytest.raises(ec.DeviceError, match="one file"):
        ec.Composer(one_file, device="gpu")
    assert main(["devices", "--json", "--bundle", str(one_file)]) == 0
    assert [row["provider"] for row in json.loads(capsys.readouterr().out)] == ["builtin"]


@pytest.mark.parametrize("share", [0, 0.00001, 0.001, 0.2, 0.7, 0.99999])
def test_a_file_that_is_cut_or_altered_is_refused(one_file, tmp_path, share):
    sound = one_file.read_bytes()
    at = int(share * len(sound))
    for damaged in sound[:at], sound[:at] + bytes([sound[at] ^ 64]) + sound[at + 1 :]:
        (tmp_path / "b").write_bytes(damaged)
        with pytest.raises(ec.BundleError):
            ec.Composer(tmp_path / "b")


def test_it_replaces_only_another_bundle_in_one_file(tiny_source, one_file, tmp_path):
    assert export_one_file(tiny_source, one_file) == 0
    assert [path for path in one_file.parent.iterdir() if path.suffix != ".lock"] == [one_file]
    (tmp_path / "notes").write_text("mine")
    assert export_one_file(tiny_source, tmp_path / "notes") == 1
    assert (tmp_path / "notes").read_text() == "mine"
