"""An export reaches the disk before it takes the old one's place."""

import os
from types import SimpleNamespace

import pytest

from edge_compose.shared import replacing
from edge_compose.shared.progress import Progress
from edge_compose_export.export import Recipe, export, export_single_file


@pytest.mark.skipif(os.name == "nt", reason="imitates macOS")
@pytest.mark.parametrize("write", [export, export_single_file])
def test_on_macos_a_bundle_is_flushed_past_the_drive_s_cache(
    tiny_source, tmp_path, monkeypatch, write
):
    flushed = set()
    apple = SimpleNamespace(
        F_FULLFSYNC=51, fcntl=lambda file, call: flushed.add((os.fstat(file.fileno()).st_ino, call))
    )
    monkeypatch.setattr(replacing, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("fcntl.F_FULLFSYNC", apple.F_FULLFSYNC, raising=False)
    monkeypatch.setattr("fcntl.fcntl", apple.fcntl)
    write(Recipe(str(tiny_source)), bundle := tmp_path / "bundle", Progress(False))
    files = [*bundle.iterdir()] if bundle.is_dir() else [bundle]
    assert files and {(file.stat().st_ino, apple.F_FULLFSYNC) for file in files} <= flushed
