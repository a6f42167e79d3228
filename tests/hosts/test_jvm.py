"""The Java binding on a desktop virtual machine, with the real bundle."""

import re
from pathlib import Path

import pytest

import edge_compose as ec
from java_host import build_binding, missing_on_android, run_java
from parity import cases_in, encoded, expected_lines, session_moves
from support import output_of

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]


@pytest.fixture(scope="module")
def build(sdk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jvm")
    build_binding(sdk, folder)
    sources = Path(__file__).parent.glob("*.java")
    output_of("javac", "-cp", folder / "*", "-d", folder, *sources)
    return folder


@pytest.fixture
def java(build, sdk):
    def run(name, *arguments, **options):
        return run_java(build, name, sdk / "bundle", *arguments, **options)

    return run


def test_it_answers_as_python_does(java):
    assert java("hosts.Replay", input=cases_in("utf-16-be")).splitlines() == expected_lines(
        "utf-16-be"
    )


def test_its_session_shows_what_python_s_does(java):
    moves, lines = session_moves("utf-16-be")
    assert java("hosts.ReplaySession", input=encoded(moves, "utf-16-be")).splitlines() == lines


@pytest.mark.parametrize(
    "check",
    [
        "errors",
        "keysAndChoices",
        "feedback",
        "emoji",
        "memory",
        "profile",
        "closingInAStage",
        "closingAmidCalls",
        "exitingAmidAPass",
    ],
)
def test_the_library(java, tmp_path, check):
    file = tmp_path / "file"
    if check == "emoji":
        ec.PhraseSet.build(["🎉 Well done 👍", "Well, no"], file)
    assert java("hosts.Checks", check, file) == ""


def test_the_keyboard_fills_its_bar(java):
    *_, before_picking, picked = java("Demo", "See you next w").splitlines()
    assert re.fullmatch(r"See you next w\| \[week, w\w+, w\w+(, week.+)?\]", before_picking)
    assert picked == "See you next week | []"
    with_phrase = java("Demo", "Thanks for your help. Please let me kn").splitlines()[-2]
    assert re.search(r"\[know, .*, know if you have any questions.?\]", with_phrase)


def test_the_keyboard_picks_corrects_undoes_and_writes_entries(java, tmp_path):
    assert java("hosts.KeyboardChecks", tmp_path) == ""


def test_it_uses_only_what_android_has(build):
    assert missing_on_android(build / "edge-compose.jar") == []
