"""`export --preset mobile`."""

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared.progress import Progress
from edge_compose_export import presets
from edge_compose_export.export import export_single_file
from edge_compose_export.ranker.saved import read_fit


@pytest.mark.parametrize("arguments", [["distilbert/distilgpt2"], ["--adapter", "other"]])
def test_it_is_only_for_the_default_model(tmp_path, capsys, arguments):
    assert main(["export", "--preset", "mobile", "-o", str(tmp_path / "b"), *arguments]) == 2
    assert "--prune" in capsys.readouterr().err


def test_export_needs_a_model_or_the_preset(tmp_path, capsys):
    assert main(["export", "-o", str(tmp_path / "b")]) == 2
    assert "MODEL" in capsys.readouterr().err


@pytest.mark.real
@pytest.mark.slow
def test_it_fits_a_phone_and_suggests(tmp_path):
    manifest = export_single_file(presets.MOBILE, tmp_path / "b", Progress(False))
    assert (tmp_path / "b").stat().st_size <= 85_000_000
    assert manifest["ranker"] == read_fit(presets.MOBILE.fit)["ranker"]
    with ec.Composer(tmp_path / "b") as composer:
        draft = composer.draft()
        assert draft.suggest("Please let me know if you have any qu").text.startswith("estions")
        # Its tokens were pruned, so this is read byte by byte.
        assert draft.candidates("Zoë’s chinchilla 👍 is well. Please let me kn")[0].text == "ow"
        assert draft.candidates("See you tomorow", correct=True)[0].text == "tomorrow"
