"""The Android keyboard: its logic on a desktop virtual machine, and as much of its build as
needs neither Gradle nor the NDK."""

import json
import os
import re
import struct
import zipfile
from pathlib import Path

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared.progress import Progress
from edge_compose_export.export import Recipe, export_single_file
from java_host import build_binding, missing_on_android, run_java
from support import REPOSITORY, needs, output_of

pytestmark = [pytest.mark.host, pytest.mark.slow]

APP = REPOSITORY / "samples/android/app"
MAIN = APP / "src/main"
GRADLE = (APP / "build.gradle.kts").read_text("utf-8")
STRICT = "--release", "8", "-encoding", "UTF-8", "-Xlint:all,-options", "-Werror"


def setting(name):
    return re.search(rf'\b{name} \+?= (?:file\()?"?([\w./]+)', GRADLE)[1]


ASSET = Path(setting("modelBundle")).relative_to("src/main").as_posix()


@pytest.fixture(scope="module")
def bundle(tiny_source, tmp_path_factory):
    path = tmp_path_factory.mktemp("app") / ASSET
    export_single_file(Recipe(str(tiny_source)), path, Progress(False))
    return path


@pytest.fixture(scope="module")
def build(bundle, tmp_path_factory):
    """On the library with no ONNX Runtime. No android.jar is in reach of the logic."""
    sdk, folder = tmp_path_factory.mktemp("standalone"), tmp_path_factory.mktemp("android")
    assert main(["pack", "--standalone", "--bundle", str(bundle), "-o", str(sdk)]) == 0
    build_binding(sdk, folder)
    jar = folder / "edge-compose.jar"
    output_of("javac", *STRICT, "-cp", jar, "-d", folder, *MAIN.glob("java/*/typing/*.java"))
    checks = Path(__file__).parent.glob("android/*.java")
    output_of("javac", "-cp", f"{jar}{os.pathsep}{folder}", "-d", folder, *checks)
    return folder


@pytest.mark.parametrize("has_composer", [False, True])
@pytest.mark.parametrize(
    "check",
    [
        "layout",
        "shift",
        "composing",
        "backspace",
        "enter",
        "secrets",
        "aFieldThatHasGone",
        "waitsForTheApp",
        "lateReports",
    ],
)
def test_typing(build, bundle, check, has_composer):
    assert run_java(build, "hosts.android.TypingChecks", check, *[bundle] * has_composer) == ""


@pytest.mark.parametrize("check", ["picking", "pickingTooLate", "aComposerThatFails"])
def test_the_bar(build, bundle, check):
    assert run_java(build, "hosts.android.BarChecks", check, bundle) == ""


@pytest.mark.real
@pytest.mark.parametrize(
    "check",
    [
        "writingAMail",
        "mendingInsideAWord",
        "correctingOnlyWhereItMay",
        "correctingTooLate",
        "correctingInALongMail",
        "readingTouches",
    ],
)
def test_with_the_real_model(build, check):
    assert run_java(build, "hosts.android.BarChecks", check, ec.prepare()) == ""


def place_in(archive):
    """The bundle's offset and size, as an AssetFileDescriptor tells them."""
    with zipfile.ZipFile(archive) as opened:
        entry = opened.getinfo(ASSET)
    assert entry.compress_type == zipfile.ZIP_STORED
    lengths = struct.unpack_from("<HH", archive.read_bytes(), entry.header_offset + 26)
    return entry.header_offset + 30 + sum(lengths), entry.file_size


@pytest.fixture(scope="module")
def archive(bundle, tmp_path_factory):
    path = tmp_path_factory.mktemp("zip") / "app.zip"
    with zipfile.ZipFile(path, "w") as opened:
        # 4 more than a multiple of 8, which is the least alignment that an APK promises.
        opened.writestr("before", bytes(20_004 - (30 + len("before")) - (30 + len(ASSET))))
        opened.write(bundle, ASSET)
        opened.writestr("after", "more")
    assert place_in(path)[0] == 20_004
    return path


@pytest.fixture
def load(build, tmp_path):
    def run(archive, offset, size, check="typing", **options):
        arguments = check, str(offset), str(size), tmp_path / "profile"
        with archive.open("rb") as file:
            said = run_java(build, "hosts.android.LoadingChecks", *arguments, stdin=file, **options)
        return said.splitlines()

    return run


@pytest.fixture(scope="module")
def loaded(bundle):
    """What LoadingChecks prints if its bar is Python's."""
    with ec.Composer(bundle) as composer, composer.session(candidates=3, correct=True) as session:
        session.edit("thank y")
        words = [(one.fragment + one.text).strip() for one in session.wait().candidates]
    assert words
    return ["ready", *words]


def test_it_types_while_the_bundle_opens_from_inside_a_zip(load, archive, loaded, tmp_path):
    assert load(archive, *place_in(archive)) == loaded
    assert (tmp_path / "profile").is_dir()


def test_it_suggests_without_a_profile_that_it_cannot_open(load, archive, loaded, tmp_path):
    (tmp_path / "profile").write_text("not a folder")
    assert load(archive, *place_in(archive)) == loaded


def test_it_types_if_the_range_is_wrong(load, archive):
    offset, size = place_in(archive)
    for wrong in (offset + 4, size), (offset, size // 2), (offset, 1 << 40):
        assert load(archive, *wrong) == ["BUNDLE"]
    for wrong in (offset, 0), (offset, -1), (-4, size):
        assert load(archive, *wrong) == ["INPUT"]


def test_it_types_if_the_library_is_missing(load, archive, tmp_path):
    said = load(archive, *place_in(archive), libraries=tmp_path)
    assert said == ["class java.lang.UnsatisfiedLinkError"]


def test_a_composer_that_opens_too_late_is_closed(load, archive):
    assert load(archive, *place_in(archive), check="closingEarly") == []


def test_the_logic_uses_only_what_android_has(build):
    assert missing_on_android(build / "edgecompose/typing") == []


def test_the_jni_library_is_aligned_to_16_kb(build):
    needs(["readelf", "--version"])
    headers = output_of("readelf", "-lW", build / "libedge_compose_jni.so")
    assert set(re.findall(r"^ +LOAD .* (\w+)$", headers, re.MULTILINE)) == {"0x4000"}


def test_gradle_s_arguments_configure_a_core_with_no_onnx_runtime(tmp_path):
    """With the desktop's compiler in the NDK's place. Nothing is compiled."""
    needs(["cmake", "--version"])
    (tmp_path / "nlohmann").mkdir()
    (tmp_path / "nlohmann/json.hpp").touch()
    given = [re.sub(r"\$\{.*", str(tmp_path), one) for one in re.findall(r'"(-D.*)"', GRADLE)]
    given += "-DANDROID=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    output_of("cmake", "-S", REPOSITORY / "samples/jvm", "-B", tmp_path / "build", *given)
    commands = json.loads((tmp_path / "build/compile_commands.json").read_text("utf-8"))
    sources = [Path(command["file"]) for command in commands]
    assert [source.name for source in sources if source.parent.name == "onnx"] == ["absent.cpp"]
    assert REPOSITORY / "samples/jvm/jni/calls.cpp" in sources
    assert [copy.stat().st_size for copy in tmp_path.glob("build/**/json.hpp")] == [0]


@pytest.fixture(scope="module")
def android_jar():
    path = os.environ.get("ANDROID_JAR", "ANDROID_JAR")
    # zipalign has no option that only succeeds, so it shows here that it and the jar are there.
    needs(["aapt2", "version"], ["zipalign", "-c", "1", path])
    return path


@pytest.fixture(scope="module")
def apk(android_jar, bundle, tmp_path_factory):
    """The manifest, resources and bundle, packaged as Gradle is told to. R.java is beside it."""
    folder = tmp_path_factory.mktemp("apk")
    manifest = (MAIN / "AndroidManifest.xml").read_text("utf-8")
    named = manifest.replace("<manifest ", f'<manifest package="{setting("namespace")}" ')
    (folder / "AndroidManifest.xml").write_text(named, "utf-8")
    output_of("aapt2", "compile", "--dir", MAIN / "res", "-o", folder / "res.zip")
    link = "aapt2 link res.zip --manifest AndroidManifest.xml --java . -o loose.apk"
    link += f" --min-sdk-version {setting('minSdk')} --target-sdk-version {setting('targetSdk')}"
    link += f" -0 .{setting('noCompress')}"
    output_of(*link.split(), "-I", Path(android_jar).resolve(), "-A", bundle.parent, cwd=folder)
    output_of("zipalign", "4", "loose.apk", "app.apk", cwd=folder)
    return folder / "app.apk"


def test_the_android_classes_compile(android_jar, apk, tmp_path):
    needs(["javac", "-version"])
    folders = (
        MAIN,
        apk.parent,
        REPOSITORY / "samples/jvm/src",
        Path(__file__).parent / "android/api24",
    )
    sources = [source for folder in folders for source in folder.rglob("*.java")]
    output_of("javac", *STRICT, "-cp", android_jar, "-d", tmp_path, *sources)
    classes = tmp_path / setting("namespace").replace(".", "/")
    named = re.findall(r'android:name="\.(\w+)"', (MAIN / "AndroidManifest.xml").read_text("utf-8"))
    assert named and all((classes / f"{name}.class").is_file() for name in named)
    assert Path(ASSET).name.encode() in (classes / "KeyboardService.class").read_bytes()


def test_the_package_is_a_keyboard_with_no_permission_and_no_backup(apk):
    needs(["aapt", "version"])
    badging = output_of("aapt", "dump", "badging", apk)
    assert "provides-component:'ime'" in badging and "launchable-activity:" in badging
    assert "permission" not in badging
    manifest = output_of("aapt", "dump", "xmltree", apk, "AndroidManifest.xml")
    assert re.search(r"android:allowBackup\S+=\(type 0x12\)0x0$", manifest, re.MULTILINE)
    assert not re.search(r"^dependencies\b", GRADLE, re.MULTILINE)  # a library could merge one in


def test_the_bundle_opens_from_inside_the_package(load, apk, loaded):
    assert load(apk, *place_in(apk)) == loaded
