"""The Java library and its JAR on a desktop virtual machine, with the real bundle."""

import dataclasses
import hashlib
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

import edge_compose as ec
from java_host import LIBRARY, failure_of, package, refusal_to_package, run_java
from parity import cases_in, encoded, expected_lines, pressed_keys, session_moves
from support import REPOSITORY, needs, output_of, wait_for

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]

SUGGESTION = "ow if you have any questions\n"
NATIVE = "edgecompose/native/"


@pytest.fixture(scope="module")
def build(sdk, tmp_path_factory):
    """The demo, which builds the JAR, and the library's checks."""
    needs(["javac", "-version"], ["cmake", "--version"])
    folder = tmp_path_factory.mktemp("jvm")
    given = f"-DCMAKE_PREFIX_PATH={sdk}", f"-DPython_EXECUTABLE={sys.executable}"
    output_of("cmake", "-S", REPOSITORY / "samples/jvm", "-B", folder, *given)
    output_of("cmake", "--build", folder)
    output_of("javac", "-cp", folder / "*", "-d", folder, *LIBRARY.glob("tests/*.java"))
    return folder


@pytest.fixture(scope="module")
def jar(build):
    return build / "edge-compose.jar"


@pytest.fixture
def java(build, sdk):
    def run(name, *arguments, **options):
        return run_java(build, name, sdk / "bundle", *arguments, **options)

    return run


def test_it_answers_as_python_does(java):
    assert java("hosts.Replay", input=cases_in("utf-16-be")).splitlines() == expected_lines(
        "utf-16-be"
    )


@pytest.mark.parametrize("recording", [session_moves, pressed_keys])
def test_its_session_shows_what_python_s_does(java, recording):
    moves, lines = recording("utf-16-be")
    assert java("hosts.ReplaySession", input=encoded(moves, "utf-16-be")).splitlines() == lines


@pytest.mark.parametrize(
    "check",
    [
        "Checks.errors",
        "Checks.keysAndChoices",
        "Checks.feedback",
        "Checks.emoji",
        "Checks.memory",
        "Checks.profile",
        "Checks.closingInAStage",
        "Checks.closingAmidCalls",
        "Checks.exitingAmidAPass",
        "CallbackChecks.throwing",
        "CallbackChecks.closing",
        "CallbackChecks.closingItselfAmidUpdates",
        "ContextChecks.unchangedUpdates",
        "ContextChecks.changedSets",
        "ContextChecks.secrets",
        "ValueChecks.equality",
        "ValueChecks.edits",
        "ValueChecks.privateData",
        "ValueChecks.badArguments",
    ],
)
def test_the_library(java, tmp_path, check):
    file = tmp_path / "file"
    if check == "Checks.emoji":
        ec.PhraseSet.build(["🎉 Well done 👍", "Well, no"], file)
    assert java("hosts.Checks", check, file) == ""


def test_it_counts_as_python_does(java):
    said = java("hosts.Checks", "ValueChecks.counters", "")
    counters = dict(line.split() for line in said.splitlines())
    with (
        ec.Composer(power="saver", tuning={"vocabulary": "full"}) as composer,
        composer.draft() as draft,
    ):
        wait_for(lambda: draft.stats.passes)  # or the context may share one with the first question
        draft.accept(draft.suggest("Please let me know if you have any qu"))
        draft.reject(draft.candidates("See you next w", 1)[0])
        draft.candidates("See you ")
        expected = dataclasses.asdict(draft.stats) | {"version": ec.__version__}
    assert float(counters.pop("head_seconds")) > 0 and expected.pop("head_seconds") > 0
    assert counters == {name: str(value).lower() for name, value in expected.items()}


def test_it_takes_an_onnx_runtime_that_the_app_names(java, sdk):
    assert java("hosts.Checks", "ValueChecks.onnxRuntime", sdk / "lib/libonnxruntime.so") == ""


def test_the_keyboard_fills_its_bar(java):
    *_, before_picking, picked = java("Demo", "See you next w").splitlines()
    assert re.fullmatch(r"See you next w\| \[week, w\w+, w\w+(, week.+)?\]", before_picking)
    assert picked == "See you next week | []"
    with_phrase = java("Demo", "Thanks for your help. Please let me kn").splitlines()[-2]
    assert re.search(r"\[know, .*, know if you have any questions.?\]", with_phrase)


def test_the_keyboard_picks_corrects_undoes_and_writes_entries(java, tmp_path):
    assert java("hosts.KeyboardChecks", tmp_path) == ""


def test_the_first_release_s_programs_run(build, sdk):
    start = "java", f"-Djava.library.path={build}", "-cp", build / "*"
    assert "[week, " in output_of(*start, "Demo", sdk / "bundle", "See you next w")
    assert output_of(*start, LIBRARY / "tests/Earlier.java", sdk / "bundle") == SUGGESTION


def test_the_manual_s_programs_run(jar, sdk, tmp_path):
    manual = (REPOSITORY / "docs/java.md").read_text("utf-8")
    (tmp_path / "Main.java").write_text(
        re.search(r"```java\n(import .*?)```", manual, re.DOTALL)[1]
    )
    assert output_of("java", "-cp", jar, tmp_path / "Main.java", sdk / "bundle") == SUGGESTION


@pytest.fixture
def project(jar, sdk, tmp_path):
    """A folder with the JAR and one compiled class, and the command that runs it there."""
    shutil.copy(jar, tmp_path)
    shutil.copy(LIBRARY / "Smoke.java", tmp_path)
    (tmp_path / "bundle").symlink_to(sdk / "bundle")
    output_of("javac", "-Xlint:all", "-Werror", "-cp", jar.name, "Smoke.java", cwd=tmp_path)

    def command(*flags, library=jar.name):
        path = f"{library}{os.pathsep}."
        return shutil.which("java"), *flags, "-cp", path, "Smoke", "bundle"

    return command


def test_a_new_project_needs_only_the_jar(project, tmp_path):
    assert output_of(*project(), cwd=tmp_path, env={}) == SUGGESTION


def test_the_workflows_smoke_test_passes(jar, sdk):
    smoke = sys.executable, REPOSITORY / "tools/smoke.py"
    assert output_of(*smoke, "jar", jar, "--bundle", sdk / "bundle") == SUGGESTION


def test_the_libraries_are_unpacked_in_private_and_leave_nothing(build, sdk, tmp_path):
    temporary = tmp_path / "temporary é"
    temporary.mkdir()
    path = f"{build}{os.pathsep}{build / '*'}"
    command = "java", f"-Djava.io.tmpdir={temporary}", "-cp", path, "hosts.Replay", sdk / "bundle"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        command, umask=0, env={**os.environ, "LC_ALL": "C.UTF-8"}, **pipes
    ) as running:
        running.stdin.write(b"\n" * 5)
        running.stdin.flush()
        running.stdout.readline()
        [folder] = temporary.iterdir()
        assert folder.stat().st_mode & 0o777 == 0o700 and not any(folder.iterdir())
        mapped = re.findall(
            r"/.*libedge_compose\w*\.so", Path(f"/proc/{running.pid}/maps").read_text("utf-8")
        )
        assert {Path(library).parent for library in mapped} == {folder}
    assert running.returncode == 0 and not any(temporary.iterdir())


def test_what_earlier_runs_had_to_leave_is_swept(build, tmp_path):
    for name in "edge-compose-own", "edge-compose-old", "edge-compose-loading", "another":
        (tmp_path / name).mkdir()
        (tmp_path / name / "libedge_compose.so").touch()
    for name in "edge-compose-old", "another":
        (tmp_path / name / "spent").mkdir()
    run_java(build, "edgecompose.Sweep", tmp_path / "edge-compose-own")
    left = {path.parent.name for path in tmp_path.glob("*/libedge_compose.so")}
    assert left == {path.name for path in tmp_path.iterdir()}
    assert left == {"edge-compose-own", "edge-compose-loading", "another"}
    assert (tmp_path / "edge-compose-own/spent").exists()


def test_an_app_may_keep_the_libraries_in_a_folder_of_its_own(project, jar, tmp_path):
    unwritable = "-Djava.io.tmpdir=Smoke.java"
    assert "Set java.io.tmpdir" in failure_of(*project(unwritable), cwd=tmp_path)
    assert "Put the JAR's libraries" in failure_of(
        *project("-Dedgecompose.libraries=."), cwd=tmp_path
    )
    shutil.unpack_archive(jar, tmp_path / "all", "zip")
    [folder] = (tmp_path / "all" / NATIVE).iterdir()
    named = f"-Dedgecompose.libraries={folder}"
    assert output_of(*project(unwritable, named), cwd=tmp_path) == SUGGESTION


def entries_of(jar):
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_jar_holds_only_its_own_classes_with_their_licences(jar):
    names = list(entries_of(jar))
    assert names[0] == "META-INF/MANIFEST.MF"
    assert {name.split("/")[0] for name in names} == {"META-INF", "edgecompose"}
    licensed = {name.split("/")[3] for name in names if name.startswith("META-INF/licenses/")}
    assert licensed == {
        "edge_compose",
        *(path.name for path in (REPOSITORY / "native/api/sdk/licenses").iterdir()),
    }
    described = output_of("jar", "--describe-module", "--file", jar)
    assert re.search(r"^edgecompose\b.* automatic$", described, re.MULTILINE)


def test_the_jars_of_two_platforms_merge(project, jar, sdk, tmp_path):
    other, merged = tmp_path / "other.jar", tmp_path / "merged.jar"
    package("jar", "--sdk", sdk, "--platform", "linux-s390x", "-o", other)
    assert "are not in the JAR" in failure_of(*project(library=other), cwd=tmp_path)
    package("merge", other, jar, "-o", merged)
    for flags in [], ["-Dos.arch=s390x"]:
        assert output_of(*project(*flags, library=merged), cwd=tmp_path) == SUGGESTION
    said = failure_of(
        *project("-Dos.name=Mac OS X", "-Dos.arch=aarch64", library=merged), cwd=tmp_path
    )
    assert "for macos-aarch64 are not in the JAR" in said

    assert "second JAR for linux-s390x" in refusal_to_package("merge", other, merged, "-o", merged)
    with zipfile.ZipFile(tmp_path / "older.jar", "w") as older:
        for name, content in entries_of(other).items():
            older.writestr(name, content.replace(b"Source-Digest: ", b"Source-Digest: 0"))
    assert "other sources" in refusal_to_package("merge", jar, older.filename, "-o", merged)


def test_packaging_names_what_is_wrong(build, tmp_path):
    output = "-o", tmp_path / "out.jar"
    assert "Give a C SDK" in refusal_to_package("jar", "--sdk", tmp_path, *output)
    assert "is no JAR" in refusal_to_package("merge", __file__, *output)
    assert "no native library" in refusal_to_package("merge", build / "demo.jar", *output)
    assert "Give --jar" in refusal_to_package("maven", *output)
    assert not any(tmp_path.iterdir())


def test_a_maven_repository_has_the_jar_its_sources_and_its_reference(jar, tmp_path):
    package("maven", "--jar", jar, "-o", tmp_path)
    [pom] = tmp_path.rglob("*.pom")
    project = ElementTree.parse(pom)
    group, artifact, version = (
        project.findtext(f"{{*}}{key}") for key in ("groupId", "artifactId", "version")
    )
    start = tmp_path / group / artifact / version / f"{artifact}-{ec.__version__}"
    assert Path(f"{start}.jar.sha1").read_text() == hashlib.sha1(jar.read_bytes()).hexdigest()
    assert "edgecompose/Session.java" in entries_of(f"{start}-sources.jar")
    assert b"It never blocks" in entries_of(f"{start}-javadoc.jar")["edgecompose/Session.html"]


@pytest.fixture(scope="module")
def kotlinc(jar):
    needs(["kotlinc", "-version"])
    return "kotlinc", "-Werror", "-cp", jar


def test_kotlin_uses_it_with_properties_and_lambdas(kotlinc, jar, sdk, tmp_path):
    manual = (REPOSITORY / "docs/java.md").read_text("utf-8")
    shown = re.search(r"```kotlin\n(.*?)```", manual, re.DOTALL)[1]
    start = "import edgecompose.*\nfun shown(bundle: java.io.File, draw: (String?) -> Unit) {\n"
    (tmp_path / "Manual.kt").write_text(f"{start}{shown}}}\n")
    sources = LIBRARY / "tests/Typing.kt", tmp_path / "Manual.kt"
    output_of(*kotlinc, *sources, "-include-runtime", "-d", tmp_path / "app.jar")
    shutil.copy(jar, tmp_path)
    assert run_java(tmp_path, "TypingKt", sdk / "bundle", tmp_path / "set") == SUGGESTION


def test_kotlin_knows_what_may_be_null(kotlinc, tmp_path):
    source = LIBRARY / "tests/Mistakes.kt"
    said = failure_of(*kotlinc, source, "-d", tmp_path)
    refused = [int(line) for line in re.findall(r"Mistakes\.kt:(\d+):\d+: error: .*null", said)]
    lines = enumerate(source.read_text("utf-8").splitlines(), 1)
    assert refused == [number for number, line in lines if line.endswith("// refused")]
