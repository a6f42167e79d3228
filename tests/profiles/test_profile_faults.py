"""A profile under crashes, a full disk, other processes, another bundle and damage."""

import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import edge_compose as ec
from edge_compose.shared import native
from stored import FIXTURES, killed_copies
from support import (
    NAME,
    NAMED,
    files_of,
    learn_all,
    needs,
    offers_name,
    output_of,
    run_python,
    wait_for_hashes,
)

OLD_BUNDLE = FIXTURES / "format1"
IN_FIXTURE = [
    ("Ada Lee", "Lunch", NAMED[0]),
    ("", "", NAMED[1]),
    ("", "", NAMED[2]),
    ("", "", "Café at 00, 你好.\nThen write to [...] again."),
]


@pytest.fixture
def folder(tmp_path):
    """In today's format, with its keys."""
    made = shutil.copytree(FIXTURES / "profile1", tmp_path / "profile")
    with ec.Composer(OLD_BUNDLE, profile=made) as composer:
        wait_for_hashes(composer)
    return made


def mails(folder):
    return native.Store(folder).mails()


def test_opening_writes_nothing(folder):
    assert mails(folder) == IN_FIXTURE
    before = files_of(folder)
    with ec.Composer(OLD_BUNDLE, profile=folder) as composer:
        assert offers_name(composer.draft())
        wait_for_hashes(composer)
        assert files_of(folder) == before
        composer.learn("More.")
    assert mails(folder) == [*IN_FIXTURE, ("", "", "More.")]


@pytest.mark.parametrize("fault", ["another bundle", "damaged keys"])
def test_keys_are_computed_again(folder, bundle_copy, fault):
    keys = folder / "memory.keys"
    if fault == "damaged keys":
        keys.write_bytes(keys.read_bytes()[:-9] + b"123456789")
    before = files_of(folder)
    with ec.Composer(
        OLD_BUNDLE if fault == "damaged keys" else bundle_copy, profile=folder
    ) as opened:
        assert offers_name(opened.draft())
        wait_for_hashes(opened)
    after = files_of(folder)
    assert after["memory.log"] == before["memory.log"]
    assert after["memory.keys"] != before["memory.keys"]


def test_any_damage_is_an_error_that_leaves_the_files_alone(folder):
    log = folder / "memory.log"
    sound = log.read_bytes()
    for at in range(len(sound)):
        for damaged in (sound[:at], sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]):
            log.write_bytes(damaged)
            before, store = files_of(folder), native.Store(folder)
            with pytest.raises(ec.ProfileError, match="backup"):
                store.learn_all([("More.", "", "", "")])
            with pytest.raises(ec.ProfileError, match="backup"):
                store.forget(NAME.encode())
            assert files_of(folder) == before
    with pytest.raises(ec.ProfileError):
        ec.Composer(OLD_BUNDLE, profile=folder)
    native.Store(folder).erase()
    assert mails(folder) == []


def test_a_newer_format_is_named(folder):
    log = bytearray((folder / "memory.log").read_bytes())
    log[8] = 3
    log[56:64] = native.hash_bytes(bytes(log[:56])).to_bytes(8, "little")
    (folder / "memory.log").write_bytes(log)
    with pytest.raises(ec.ProfileError, match=r"format 3.*Upgrade"):
        mails(folder)


def test_a_file_is_no_profile(folder):
    with pytest.raises(ec.ProfileError, match="writable folder"):
        ec.Composer(OLD_BUNDLE, profile=folder / "memory.log")


def test_what_a_crash_left_is_not_read_and_is_forgotten(folder):
    with (folder / "memory.log").open("ab") as log:
        log.write(b"half a record about Quorvex")
    (folder / "memory.log.new").write_bytes(b"Quorvex")
    (folder / "memory.keys.new").write_bytes(b"Quorvex")
    assert mails(folder) == IN_FIXTURE
    native.Store(folder).forget(b"Quorvex")
    assert b"Quorvex" not in b"".join(files_of(folder).values())
    assert mails(folder) == IN_FIXTURE


@pytest.mark.parametrize(
    ("step", "largest"),
    [
        ("learn_all([('More.', '', '', '')])", 10_000),
        ("learn_all([('More words than there is room for.', '', '', '')])", 280),
        (f"forget(b'{NAME}')", 10_000),
        ("erase()", 10_000),
    ],
)
def test_a_kill_at_any_system_call_leaves_the_old_or_the_new(folder, tmp_path, step, largest):
    *killed, finished = [
        (mails(copy), native.Store(copy).forget(NAME.encode()), files_of(copy))
        for copy in killed_copies(folder, tmp_path, step, largest)
    ]
    new = finished[0]
    assert new != IN_FIXTURE
    for found, _, files in killed:
        assert found in (IN_FIXTURE, new) and NAME.encode() not in b"".join(files.values())
    assert any(found == IN_FIXTURE for found, _, _ in killed)
    assert any(found == new for found, _, _ in killed)


def test_a_full_disk_loses_nothing(folder):
    script = """
        import resource, signal, sys, edge_compose as ec
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        composer = ec.Composer(sys.argv[1], profile=sys.argv[2], power="saver")
        for limit, call in [(800, composer.learn), (100, composer.forget)]:
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, -1))
            try:
                call("Many more words. " * 50)
            except ec.ProfileError as error:
                print("free space" in str(error))
        resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
        composer.learn("More.")
    """
    assert run_python(script, OLD_BUNDLE, folder).split() == ["True", "True"]
    assert mails(folder) == [*IN_FIXTURE, ("", "", "More.")]
    assert b"Many" not in b"".join(files_of(folder).values())


def test_processes_that_learn_and_forget_together(folder):
    script = """
        import sys, edge_compose as ec
        with ec.Composer(sys.argv[1], profile=sys.argv[2]) as composer:
            for count in range(1, 31):
                composer.learn(f"Kept {sys.argv[3] * count}.")
                composer.learn(f"Gone{sys.argv[3]}", subject="s" * count)
                with composer.draft() as draft:
                    draft.accept(draft.suggest("Let me ", threshold=0, min_chars=1))
                composer.forget(f"Gone{sys.argv[3]}")
    """
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda letter: run_python(script, OLD_BUNDLE, folder, letter), "xyz"))
    kept = [f"Kept {letter * count}." for letter in "xyz" for count in range(1, 31)]
    assert sorted(body for _, _, body in mails(folder)[len(IN_FIXTURE) :]) == kept


@pytest.mark.parametrize("forget", [lambda o, _: o.forget(NAME), lambda _, f: shutil.rmtree(f)])
def test_what_another_composer_forgets_does_not_return(tmp_path, forget):
    folder = tmp_path / "profile"
    with (
        ec.Composer(OLD_BUNDLE, profile=folder, power="saver") as one,
        ec.Composer(OLD_BUNDLE, profile=folder, power="saver") as other,
    ):
        learn_all(other, NAMED)
        draft = one.draft()
        assert offers_name(draft)
        forget(other, folder)
        assert not offers_name(draft)
        one.power = "balanced"
        wait_for_hashes(one)
        assert not (folder / "memory.keys").exists()
        one.learn("More.")
        assert not offers_name(one.draft())
    assert NAME.encode() not in b"".join(files_of(folder).values())


def test_only_a_writer_waits_for_the_lock_and_ctrl_c_ends_that(folder):
    script = """
        import fcntl, os, signal, sys, threading, edge_compose as ec
        from edge_compose.shared import native
        composer = ec.Composer(sys.argv[1], profile=sys.argv[2], power="saver")
        native.Store(sys.argv[2]).learn_all([(f"{w} Quorvexin.", "", "", "") for w in "ABC"])
        lock = open(sys.argv[2] + "/memory.lock")
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = threading.Thread(target=composer.learn, args=["More."])
        waiting.start()
        for one in (composer, ec.Composer(sys.argv[1], profile=sys.argv[2])):
            with one.draft() as draft:
                print("exin" in [found.text for found in draft.candidates("Ask Quorv")])
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for call in (composer.learn, composer.forget):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.05)
                call("Quorvexin")
            except KeyboardInterrupt:
                print(waiting.is_alive())
        lock.close()
        waiting.join()
    """
    assert run_python(script, OLD_BUNDLE, folder).split() == ["True"] * 4
    assert [body for _, _, body in mails(folder)[-2:]] == ["C Quorvexin.", "More."]


STALLING_DISK = """
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
int fsync(int file) {
  while (access("stall", F_OK) == 0) mkdir("stalled", 0700), usleep(1000);
  return 0;
}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="preloads a library")
@pytest.mark.parametrize(
    "work",
    [
        "threading.Thread(target=composer.learn, args=['More.']).start()",
        "threading.Thread(target=composer.forget, args=['lunch']).start()",
        "threading.Thread(target=composer.profile.add, args=['Quorvex']).start()",
        "typing.pick(0); typing.close()",
    ],
)
def test_fields_open_and_close_while_the_disk_stalls(folder, tmp_path, work):
    needs(["cc", "--version"])
    output_of("cc", "-shared", "-fPIC", "-o", tmp_path / "disk.so", "-xc", "-", input=STALLING_DISK)
    script = f"""
        import os, signal, sys, threading, time, edge_compose as ec
        signal.alarm(60)  # only so that a failure does not hang
        with ec.Composer(sys.argv[1], profile=sys.argv[2], power="saver") as composer:
            earlier, typing = composer.draft(), composer.session(candidates=1)
            typing.edit("Then tell Zbig")
            typing.wait()
            open("stall", "w").close()
            {work}
            while not os.path.exists("stalled"):
                time.sleep(0.001)
            earlier.reject(earlier.candidates("Let me ")[0])
            earlier.close()
            with composer.session() as session:
                session.edit("Let me ")
            later = composer.draft()
            os.remove("stall")
            while threading.active_count() > 1:
                time.sleep(0.001)
            print("niewa" in [found.text for found in later.candidates("Then tell Zbig")])
    """
    environment = os.environ | {"LD_PRELOAD": str(tmp_path / "disk.so")}
    assert run_python(script, OLD_BUNDLE, folder, env=environment, cwd=tmp_path) == "True"


def test_a_draft_that_catches_up_gets_no_later_mail(tmp_path):
    for turn in range(20):
        folder = tmp_path / str(turn)
        with ec.Composer(OLD_BUNDLE, profile=folder, power="saver") as composer:
            native.Store(folder).learn_all([(f"{w} Quorvexin.", "", "", "") for w in "ABC"])
            draft = composer.draft()
            learn_all(composer, NAMED)
            assert "exin" in [found.text for found in draft.candidates("Ask Quorv")]
            assert not offers_name(draft)


def test_damage_after_opening_is_told_to_the_first_call(folder):
    with ec.Composer(OLD_BUNDLE, profile=folder, power="saver") as composer:
        (folder / "memory.log").write_bytes(b"damaged")
        draft = composer.draft()
        with pytest.raises(ec.ProfileError, match="backup"):
            draft.candidates("Let me ")
        assert draft.candidates("Let me ")


def test_no_key_reads_a_file(folder, tmp_path):
    needs(["strace", "true"])
    script = """
        import os, sys, edge_compose as ec
        with ec.Composer(sys.argv[1], profile=sys.argv[2], power="saver") as composer:
            draft, session = composer.draft(), composer.session()
            os.path.exists("first key")
            for size in range(20):
                draft.suggest("Please ask Zbigniewa"[:size])
                session.edit("Please ask Zbigniewa"[:size])
            os.path.exists("last key")
    """
    trace = tmp_path / "trace"
    run_python(script, OLD_BUNDLE, folder, prefix=["strace", "-fo", trace, "-e%file,read,pread64"])
    before, _, rest = trace.read_text().partition("first key")
    assert "memory.log" in before
    assert not re.search(r"memory\.|pread64", rest.partition("last key")[0])
