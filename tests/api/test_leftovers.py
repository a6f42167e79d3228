"""What killed commands and older versions leave on disk, and waiting for another process."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

import edge_compose as ec
from edge_compose.shared import native, paths
from edge_compose.shared.replacing import beside, replace, write_whole
from edge_compose.shared.scratch import scratch_folder
from edge_compose_export import presets
from edge_compose_export.export import Recipe
from support import OPEN, needs, output_of, run_python, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it kills, and makes links")

KILLED_IN = """
import os, signal, sys
from edge_compose._cli import main

def kill(event, arguments):
    if event == sys.argv[1]:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
main(sys.argv[2:])
"""


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("command", ["pack", "profile"])
def test_the_next_run_removes_what_a_killed_one_left(command, tiny_bundle, tmp_path):
    folder, profile = tmp_path / "out", tmp_path / "profile"
    folder.mkdir()
    ec.Profile(profile).add("Zylotrix")
    arguments = {
        "pack": ["pack", "--bundle", tiny_bundle, "-o", folder / "result"],
        "profile": ["profile", "export", folder / "result", "--profile", profile],
    }[command]
    killed = subprocess.run([sys.executable, "-c", KILLED_IN, "os.rename", *arguments])
    assert killed.returncode == -signal.SIGKILL
    assert names_in(folder) and not (folder / "result").exists()
    subprocess.run([sys.executable, "-m", "edge_compose", *arguments], check=True)
    assert names_in(folder) == ["result"]


def test_building_a_phrase_set_removes_what_a_killed_build_left(tmp_path):
    # The set is larger than any of its scratch files, so the limit kills the build as it writes.
    script = """
import resource, signal, sys, edge_compose as ec
def build(name):
    ec.PhraseSet.build((f"{n}" for n in range(50_000)), f"{sys.argv[1]}/{name}")
build("set")
size = len(open(f"{sys.argv[1]}/set", "rb").read())
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (size - 1, size - 1))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
build("other")
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -signal.SIGXFSZ
    assert list(tmp_path.glob(".phrases-*[0-9]"))
    ec.PhraseSet.build(["Item"], tmp_path / "set")
    assert names_in(tmp_path) == ["set"]


def test_building_a_phrase_set_spares_a_running_build_and_other_files(tmp_path):
    for name in ".phrases-12", ".phrases-34", ".phrases-mine":
        (tmp_path / name).write_text("part")
    with FileLock(tmp_path / ".phrases-12.lock"):
        ec.PhraseSet.build(["Item"], tmp_path / "set")
        assert names_in(tmp_path) == [".phrases-12", ".phrases-12.lock", ".phrases-mine", "set"]


def test_a_long_wait_for_a_profile_is_told_once(tmp_path, caplog):
    profile = ec.Profile(tmp_path / "profile")
    with ThreadPoolExecutor(1) as pool:
        with FileLock(tmp_path / "profile/memory.lock"):
            added = pool.submit(profile.add, "Zylotrix")
            wait_for(lambda: caplog.messages)
        assert added.result()
    assert caplog.messages == ["Waiting for another writer of the profile."]


def test_scratch_that_is_in_use_stays(tmp_path):
    with scratch_folder(tmp_path) as scratch:
        (scratch / "part").write_text("half")
        write_whole(tmp_path / "other", b"whole")
        assert (scratch / "part").read_text() == "half"
    assert names_in(tmp_path) == ["other"]


NO_LOCKS = "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }"
LEFT = ".edge-compose.0.tmp", ".phrases-0"
WRITE_BOTH = """
import pathlib, sys, edge_compose as ec
from edge_compose.shared.replacing import write_whole
write_whole(pathlib.Path(sys.argv[1], "file"), b"whole")
ec.PhraseSet.build(["Item"], f"{sys.argv[1]}/set")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="preloads a library")
def test_with_no_locks_writing_works_and_removes_only_its_own(tmp_path):
    needs(["cc", "--version"])
    output_of("cc", "-shared", "-fPIC", "-o", tmp_path / "locks.so", "-xc", "-", input=NO_LOCKS)
    (folder := tmp_path / "out").mkdir()
    left = [name + suffix for name in LEFT for suffix in ("", ".lock")]
    for name in left:
        (folder / name).touch()
    run_python(WRITE_BOTH, folder, env=os.environ | {"LD_PRELOAD": str(tmp_path / "locks.so")})
    assert (folder / "file").read_text() == "whole"
    assert names_in(folder) == [*left, "file", "set"]
    run_python(WRITE_BOTH, folder)
    assert names_in(folder) == ["file", "set"]


def test_a_link_in_a_lock_s_place_makes_no_file_elsewhere(tmp_path):
    (folder := tmp_path / "out").mkdir()
    for name in LEFT:
        (folder / name).touch()
        (folder / f"{name}.lock").symlink_to(tmp_path / "elsewhere")
    run_python(WRITE_BOTH, folder)
    assert names_in(tmp_path) == ["out"]


def test_a_folder_that_a_killed_replacement_had_moved_aside_goes(tmp_path):
    (beside(tmp_path / "sdk", "replaced") / "older" / "sdk").mkdir(parents=True)
    (tmp_path / "new").mkdir()
    replace(tmp_path / "new", tmp_path / "sdk")
    assert names_in(tmp_path) == ["sdk"]


@pytest.fixture
def current(tiny_source, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGE_COMPOSE_HOME", str(tmp_path))
    monkeypatch.setitem(presets.RECIPES, "default", Recipe(str(tiny_source)))
    return paths.default_bundle()


def test_a_second_first_run_says_what_it_waits_for(current, tiny_bundle, caplog):
    stages = []
    with ThreadPoolExecutor(1) as pool:
        with FileLock(beside(current, "lock")):
            second = pool.submit(ec.prepare, lambda stage, *_: stages.append(stage))
            wait_for(lambda: stages)
            shutil.copytree(tiny_bundle, current)
        assert second.result() == current
    assert stages == ["Waiting"]
    assert caplog.messages == [f"Waiting for another process, which is building {current}."]


def age(bundle, *, read, written=400):
    for file in bundle.iterdir():
        os.utime(file, tuple(time.time() - days * 24 * 3600 for days in (read, written)))
    return bundle


def test_an_unused_older_edition_gives_up_its_space_and_still_opens(current, tiny_bundle):
    shutil.copytree(tiny_bundle, current)
    older = shutil.copytree(tiny_bundle, current.with_name("default-1"))
    with ec.Composer(older) as running:
        before = running.draft().suggest("Let me ", **OPEN)
        age(older, read=40)
        ec.prepare()
        running.trim()
        assert running.draft().suggest("Let me ", **OPEN) == before
    assert older.resolve() == current
    native.check_bundle(older)
    assert len(list(current.parent.rglob("weights.bin"))) == 1


def test_editions_that_another_version_may_need_stay(current, tiny_bundle):
    shutil.copytree(tiny_bundle, current)
    days = {"default-1": 3, "default-2": 40, "default-9999": 40, "default-mine": 40, "mobile-1": 40}
    others = [shutil.copytree(tiny_bundle, current.with_name(name)) for name in days]
    for other in others:
        age(other, read=days[other.name])
    with FileLock(beside(others[1], "lock")):  # its version is building it again
        ec.prepare()
    assert not any(other.is_symlink() for other in others)
