"""What differs most between systems. These tests also run on Windows, so they use no POSIX call."""

import os
import shutil
from pathlib import Path

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared.progress import Progress
from edge_compose.shared.replacing import replace
from edge_compose_export.export import Recipe, export, export_single_file
from support import NAME, NAMED, OPEN, learn_all, offers_name, run_python


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Zoë's 邮件 папка 📬").mkdir()
    return folder


def answer(composer):
    with composer.draft() as draft:
        return draft.suggest("Thanks for the notes, we could ", **OPEN)


@pytest.mark.parametrize("executor", ["builtin", "onnxruntime"])
def test_a_path_may_have_spaces_and_any_script(tiny_bundle, composer, folder, executor):
    bundle = shutil.copytree(tiny_bundle, folder / "模型")
    with ec.Composer(bundle, tuning={"executor": executor}) as moved:
        assert answer(moved).text == answer(composer).text
    with pytest.raises(ec.BundleError, match="邮件 папка"):
        ec.Composer(folder / "none")


# ONNX Runtime can refuse a long path on Windows.
@pytest.mark.parametrize("executor", ["builtin"] if os.name == "nt" else ["builtin", "onnxruntime"])
def test_a_bundle_s_path_may_be_long(tiny_bundle, composer, folder, executor):
    bundle = shutil.copytree(tiny_bundle, folder.joinpath(*["a long name " * 4 + "too"] * 6))
    with ec.Composer(bundle, tuning={"executor": executor}) as moved:
        assert answer(moved).text == answer(composer).text


def test_two_processes_share_a_profile(tiny_bundle, folder):
    script = """
        import sys, edge_compose as ec
        with ec.Composer(sys.argv[1], profile=sys.argv[2]) as composer:
            print(composer.forget(sys.argv[3]))
    """
    with ec.Composer(tiny_bundle, profile=folder) as composer:
        learn_all(composer, NAMED)
        assert offers_name(draft := composer.draft())
        assert run_python(script, tiny_bundle, folder, NAME) == "3"
        assert not offers_name(draft)
        composer.learn("We met at the quay.")
        assert run_python(script, tiny_bundle, folder, "quay") == "1"


@pytest.mark.parametrize("write", [export, export_single_file])
def test_a_bundle_in_use_is_replaced(tiny_source, folder, write):
    def build():
        write(Recipe(str(tiny_source)), bundle, Progress(False))

    bundle = folder / "bundle"
    build()
    with ec.Composer(bundle) as older:
        build()
        with ec.Composer(bundle) as newer:
            assert answer(older) == answer(newer) is not None
    del older, newer
    build()
    assert {path.name for path in folder.iterdir()} <= {"bundle", ".bundle.lock"}


def test_a_phrase_set_in_use_is_replaced(folder):
    older = ec.PhraseSet.build(["Ada Byron"], folder / "names")
    newer = ec.PhraseSet.build(["Zoë Quill"], folder / "names")
    assert "Ada Byron" in older and "Zoë Quill" in newer and "Ada Byron" not in newer


def test_an_sdk_in_use_is_packed_again(tiny_bundle, composer, folder):
    command = ["pack", "--bundle", str(tiny_bundle), "-o", str(folder / "sdk")]
    assert main(command) == 0
    with ec.Composer(folder / "sdk/bundle") as older:
        assert main(command) == 0
        assert answer(older).text == answer(composer).text


@pytest.mark.parametrize("stuck", [None, "a", "b"])
def test_a_folder_that_cannot_be_renamed_goes_file_by_file(tmp_path, monkeypatch, stuck):
    """As NTFS has it, which Wine does not imitate."""

    def rename(path, place, real=Path.rename):
        if path.is_relative_to(target) and (path.is_dir() or path.name == stuck):
            raise PermissionError
        return real(path, place)

    new, target = tmp_path / "new", tmp_path / "target"
    for place in new, target:
        (place / "inner").mkdir(parents=True)
        for name in "a", "inner/b":
            (place / name).write_text(place.name)
    monkeypatch.setattr(Path, "rename", rename)
    if stuck:
        with pytest.raises(PermissionError):
            replace(new, target)
    else:
        replace(new, target)
    found = [(target / name).read_text() for name in ("a", "inner/b")]
    assert found == ["target" if stuck else "new"] * 2 and not [*tmp_path.glob(".*")]
