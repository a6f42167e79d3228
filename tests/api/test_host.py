"""What a host's process may do to the SDK, and what the SDK must not do to it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import run_python

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

START = """
import os, sys, threading, time
import edge_compose as ec
composer = ec.Composer(sys.argv[1], threads=2)
TEXT = "Thanks for the notes, we could meet next week and go over them. "
def resident_mib():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
"""


def test_eight_threads_suggest_update_trim_and_close(tiny_bundle):
    script = """
import random
shared, endings = composer.draft(), []
def work(seed):
    chance = random.Random(seed)
    try:
        while True:
            with composer.draft(subject=str(seed)) as own:
                for end in range(20):
                    draft = chance.choice([own, shared])
                    chance.choice([
                        lambda: draft.suggest(TEXT[:end], threshold=0),
                        lambda: draft.request(TEXT[:end]).result(),
                        lambda: draft.candidates(TEXT[:end], deadline_ms=1),
                        lambda: draft.update(previous=TEXT[:end]),
                        composer.trim,
                    ])()
    except ec.EdgeComposeError as error:
        endings.append(str(error))
threads = [threading.Thread(target=work, args=[seed]) for seed in range(8)]
for thread in threads: thread.start()
while shared.stats.calls < 400: time.sleep(0.01)
composer.close()
for thread in threads: thread.join()
print(sum("closed" in ending for ending in endings))
"""
    assert run_python(START + script, tiny_bundle) == "8"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_gets_an_error_and_may_start_anew(tiny_bundle):
    script = """
draft = composer.draft()
for _ in range(5):
    pending = draft.request(TEXT * 20, threshold=0)
    if os.fork() == 0:
        calls = lambda: draft.suggest(TEXT), lambda: draft.request(TEXT)
        for call in (*calls, draft.update, composer.draft):
            try:
                call()
                os._exit(3)
            except ec.EdgeComposeError as error:
                assert "fork" in str(error)
        draft.close()
        composer.close()
        assert ec.Composer(sys.argv[1], threads=2).draft().candidates(TEXT)
        sys.exit(0)
    print(os.wait()[1], end="", flush=True)
    pending.result()
    composer.trim()
"""
    assert run_python(START + script, tiny_bundle) == "00000"


@pytest.mark.parametrize("delay", [0, 0.003, 0.05])
def test_exit_during_calls(tiny_bundle, delay):
    script = """
def work():
    try:
        for number in range(10**9):
            composer.draft().suggest(f"{number} {TEXT * 12}", threshold=0)
    except ec.EdgeComposeError:
        pass
threading.Thread(target=work, daemon=True).start()
draft = composer.draft()
draft.request(TEXT * 20, threshold=0)
time.sleep(float(sys.argv[2]))
print("leaving")
"""
    assert run_python(START + script, tiny_bundle, delay) == "leaving"


@linux
@pytest.mark.slow
def test_memory_stays_flat_over_a_hundred_thousand_keys(tiny_bundle):
    script = """
composer = ec.Composer(sys.argv[1], threads=1)
for number in range(1000):
    text = f"{number} {TEXT * 2}"
    draft = composer.draft(subject=str(number))
    for end in range(100):
        draft.request(text[:end]).result() if end % 10 == 0 else draft.suggest(text[:end])
    if number % 2:  # the others are left to the collector
        draft.close()
    if number == 100:
        early = resident_mib()
print(resident_mib() - early)
"""
    assert float(run_python(START + script, tiny_bundle)) < 2


@linux
def test_too_much_text_is_refused_without_a_copy(tiny_bundle):
    script = """
import resource
draft, huge = composer.draft(), "é" * (200 << 20)
draft.suggest(TEXT)
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + (32 << 20),) * 2)
for call in (draft.suggest, ec.find_pii, lambda text: draft.update(previous=text)):
    try:
        call(huge)
    except ec.InputError as error:
        print("16 MiB" in str(error), end=" ")
"""
    assert run_python(START + script, tiny_bundle) == "True True True"


@linux
@pytest.mark.parametrize("executor", ["builtin", "onnxruntime"])
def test_too_little_memory_to_open_is_a_memory_error(tiny_bundle, executor):
    script = """
import resource
options = {"threads": 2, "tuning": {"executor": sys.argv[2]}}
ec.Composer(sys.argv[1], **options).close()
outcomes = set()
for spare in (*range(0, 1 << 21, 1 << 16), 1 << 22, 1 << 24, 1 << 32):
    used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    resource.setrlimit(resource.RLIMIT_AS, (used + spare, -1))
    try:
        ec.Composer(sys.argv[1], **options).close()
        outcomes.add("opened")
    except MemoryError:
        outcomes.add("refused")
    resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
print(*sorted(outcomes))
"""
    assert run_python(START + script, tiny_bundle, executor) == "opened refused"


@linux
@pytest.mark.parametrize(
    ("learns", "ending"),
    [
        (False, "draft.close(); session.close()"),
        (False, "draft.update(field='secret'); session.update(field='secret')"),
        (True, "draft.close(); session.close(); composer.forget()"),
    ],
)
def test_no_copy_of_the_text_is_left_in_memory(tiny_bundle, tmp_path, learns, ending):
    """It goes past the Python layer, whose own strings cannot be wiped."""
    script = """
import ctypes
text = f"We could meet at the {sys.argv[2]} and th".encode()
place = ctypes.cast(text, ctypes.POINTER(ctypes.c_ubyte))
for at in range(21, len(text) - 7):  # unmasked in place, so that Python makes no copy
    place[at] ^= 1
if sys.argv[4]:
    composer = ec.Composer(sys.argv[1], profile=sys.argv[4])
    for _ in range(3):
        composer._native.learn(text, text, b"", b"")
    while composer._native.has_mail_to_hash():
        time.sleep(0.02)
draft, session = composer.draft(), composer.session(threshold=0, min_chars=1, candidates=2)
kind = ec.shared.native.FieldKind.text
for field in (draft, session):
    field._native.set_context(b"", text, text, text, b"", kind, None, False)
for size in (21, 23, 99):
    draft._native.ask(text[:size], text[-4:], ec.shared.native.Goal(False, 0, 1, 8), None, 0)
    session._native.edit(text[:size], text[-4:])
    time.sleep(0.02)
session._native.press(b" ", None)  # the text that it expects is a copy too
ctypes.memset(text, 0, len(text))
for step in ("", sys.argv[3]):
    exec(step)
    print(flush=True)
    input()
"""
    word = "quillwortmarjoramsaffron"
    masked = bytes(byte ^ 1 for byte in word.encode()).decode()
    command = [sys.executable, "-c", START + script, tiny_bundle, masked, ending]
    command.append(tmp_path if learns else "")
    counts = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        while child.stdout.readline():
            counts.append(copies_in_memory(child.pid, word.encode()))
            os.write(child.stdin.fileno(), b"\n")
    assert counts[0] > 0
    assert counts[1] == 0


def copies_in_memory(pid, needle):
    count = 0
    with Path(f"/proc/{pid}/mem").open("rb", 0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, rights = line.split()[:2]
            start, end = (int(part, 16) for part in span.split("-"))
            if rights == "rw-p":
                memory.seek(start)
                count += memory.read(end - start).count(needle)
    return count


@pytest.fixture
def trace(tmp_path):
    """Runs a script in an empty home and a network namespace of its own; returns its calls."""
    alone = ["unshare", "--map-root-user", "--net"]
    can_run = all(map(shutil.which, ("unshare", "strace")))
    if not can_run or subprocess.run([*alone, "strace", "-o", os.devnull, "true"]).returncode:
        pytest.skip("needs unshare and strace")

    def run(script, *arguments):
        home, log = tmp_path / "home", tmp_path / "calls"
        home.mkdir()
        # Neither the telemetry switch nor a CI variable, which also turns telemetry off.
        environment = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "PATH": os.environ["PATH"],
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        strace = ["strace", "-f", "-o", log, "-e", "trace=%network,%file"]
        run_python(script, *arguments, prefix=[*alone, *strace], env=environment, cwd=home)
        return re.findall(r".*(?:AF_INET|O_CREAT|O_WRONLY|mkdir).*", log.read_text())

    return run


def test_no_socket_is_opened_and_no_file_is_written(trace, tiny_bundle):
    script = """
composer.draft_reply(b"From: Ada <a@example.com>\\n\\nLunch?").request(TEXT, threshold=0).result()
ec.Composer(sys.argv[1], tuning={"operators": "standard"}).draft().suggest(TEXT)
time.sleep(2)
"""
    assert trace(START + script, tiny_bundle) == []


def test_the_trace_would_show_either(trace):
    calls = trace("import socket; socket.socket(); open('device-id', 'w')")
    assert "AF_INET" in calls[0]
    assert "device-id" in calls[-1]
