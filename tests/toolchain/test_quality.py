"""The `quality` preset, built from its real model."""

import pytest

import edge_compose as ec
from edge_compose_export.writing.manifest import read_manifest

pytestmark = [pytest.mark.real, pytest.mark.slow]


def test_it_has_the_larger_model_and_suggests():
    bundle = ec.prepare(preset="quality")
    assert read_manifest(bundle)["shape"]["layers"] == 32
    with ec.Composer(bundle) as composer, composer.draft() as draft:
        found = draft.suggest("Thanks for your help. Please let me kn", style="phrase")
        assert found.text.startswith("ow if you")
        assert draft.candidates("See you tomorow", correct=True)[0].text == "tomorrow"
