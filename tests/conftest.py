import os

os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["ORTGENAI_DISABLE_TELEMETRY"] = "1"

import shutil

import pytest
from hypothesis import HealthCheck, settings

import edge_compose as ec
from edge_compose.shared.progress import Progress
from edge_compose_export.export import Recipe, export
from tiny_model import write_tiny_model

pytest_plugins = ["skips"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny_source(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("tiny") / "model")


@pytest.fixture(scope="session")
def tiny_bundle(tiny_source):
    bundle = tiny_source.with_name("bundle")
    export(Recipe(str(tiny_source)), bundle, Progress(False))
    return bundle


@pytest.fixture
def bundle_copy(tiny_bundle, tmp_path):
    return shutil.copytree(tiny_bundle, tmp_path / "copy")


@pytest.fixture
def composer(tiny_bundle):
    with ec.Composer(tiny_bundle, power="saver") as opened:
        yield opened


@pytest.fixture
def draft(composer):
    with composer.draft(subject="Lunch", previous="Shall we meet?", to="Ada") as opened:
        yield opened


@pytest.fixture(scope="session")
def real_composer():
    with ec.Composer(power="saver") as opened:
        yield opened


@pytest.fixture(scope="session")
def portable_bundle(tiny_source):
    pytest.importorskip("optimum.exporters.onnx")
    bundle = tiny_source.with_name("portable")
    export(Recipe(str(tiny_source), layout="portable"), bundle, Progress(False))
    return bundle
