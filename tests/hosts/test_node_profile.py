"""A profile in Node: its calls, and its turns with other writers."""

import contextlib
import shutil
import sys

import pytest

import edge_compose as ec
from edge_compose._cli import main
from node_host import TINY, run, running
from support import NAMED, REPOSITORY, files_of, needs, output_of

fcntl = pytest.importorskip("fcntl")
pytestmark = [pytest.mark.slow, pytest.mark.web]

OPENING = """const composer = await Composer.open({ bundle: given.bundle, profile: given.profile });
    const offersName = async (session, typed) => {
        session.edit(typed + " Zbig");
        return (await session.settled()).candidates.some((one) => one.text.startsWith("niewa"));
    };"""


@contextlib.contextmanager
def locked(profile):
    with (profile / "memory.lock").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def texts_in(profile):
    return [mail.text for mail in ec.Profile(profile).mails()]


def test_it_is_read_edited_and_moved_with_no_model(project, tmp_path):
    script = """const profile = await Profile.open(given.folder + "/first");
        const envelope = { subject: "Lunch", to: "Zoë <zoe@example.com>" };
        const sent = ["Ask Zbigniewa about the café 🎉", envelope];
        print([await profile.learn(...sent), await profile.learn(...sent)]);
        print([await profile.add("Kind regards,\\nSam", "kr"), await profile.add("Wickford")]);
        print(await profile.mails());
        print(await profile.entries());
        const blob = await profile.export(given.folder + "/Zoë.jsonl");
        const other = await Profile.open(given.folder + "/second");
        print([await other.merge(given.folder + "/Zoë.jsonl"), await other.merge(blob)]);
        print([await other.remove("Wickford"), await other.remove("Wickford")]);
        print([await other.forget("zbigniewa"), await other.erase()]);"""

    def counts(mails, entries):
        return {"mails": mails, "picks": 0, "entries": entries, "corrections": 0}

    assert run(project, script, folder=tmp_path) == [
        [True, False],
        [True, True],
        [{"text": "Ask Zbigniewa about the café 🎉", "subject": "Lunch", "to": "Zoë"}],
        [{"text": "Kind regards,\nSam", "shortcut": "kr"}, {"text": "Wickford", "shortcut": None}],
        [counts(1, 2), counts(0, 0)],
        [True, False],
        [counts(1, 0), counts(1, 1)],
    ]
    ec.Profile(tmp_path / "first").export(tmp_path / "python.jsonl")
    assert (tmp_path / "Zoë.jsonl").read_bytes() == (tmp_path / "python.jsonl").read_bytes()
    assert (tmp_path / "Zoë.jsonl").stat().st_mode & 0o077 == 0


def test_bad_input_is_an_error_of_its_kind_and_changes_nothing(project, tmp_path):
    (tmp_path / "file").write_text("kept")
    script = """const profile = await Profile.open(given.folder + "/profile");
        const plain = await Composer.open({ bundle: given.bundle });
        print([plain.profile, await plain.learn("Thanks for the notes.")]);
        await profile.learn("Thanks for the notes.");
        const lines = await profile.export();
        for (const call of [
            () => Profile.open(""),
            () => profile.forget(),
            () => profile.add(""),
            () => profile.merge(lines.slice(0, -4)),
            async () => profile.merge(await lines.text()),
            () => profile.merge(given.folder + "/none"),
            () => profile.export(given.folder + "/none/export"),
            () => profile.export(given.folder + "/profile/memory.log"),
            () => Profile.open(given.folder + "/file"),
            async () => (await profile.close(), profile.mails()),
        ]) {
            try { await call(); print(null); }
            catch (error) { print(error.message.includes("notes") || error.kind); }
        }"""
    printed = run(project, script, bundle=TINY, folder=tmp_path)
    assert printed == [[None, False], *["input"] * 8, "profile", "state"]
    assert texts_in(tmp_path / "profile") == ["Thanks for the notes."]


def test_the_released_package_s_profile_migrates_once_and_whole(project, tmp_path):
    released = REPOSITORY / "tests/fixtures/profile1_node"
    profile = shutil.copytree(released, tmp_path / "profile")
    (profile / "memory.log.partial").write_text("What a kill has left of Quillfeather")
    opening = OPENING + "await composer.close();"
    run(project, opening, bundle=TINY, profile=profile)
    migrated = files_of(profile)
    assert migrated["memory.log"] != files_of(released)["memory.log"]
    assert not any(b"Quillfeather" in content for content in migrated.values())
    script = """print((await composer.profile.mails()).map((mail) => mail.text));
        print(await composer.learn(given.text, { to: "Zoë" }));"""
    forgotten = "The café in Łódź opens early, so Quillfeather and I will wait for you there."
    assert run(project, OPENING + script, bundle=TINY, profile=profile, text=forgotten) == [
        [*NAMED, forgotten.replace("Quillfeather", "[...]")],
        False,
    ]
    assert files_of(profile)["memory.log"] == migrated["memory.log"]


def test_two_composers_of_one_process_lose_no_mail(project, tmp_path):
    texts = [
        f"Please send the {a}{b}ish notes to the whole team." for a in "bcdfg" for b in "aeiou"
    ]
    script = """const open = () => Composer.open({ bundle: given.bundle, profile: given.profile });
        const both = await Promise.all([open(), open()]);
        await Promise.all(given.texts.map((text, at) => both[at % 2].learn(text)));"""
    run(project, script, bundle=TINY, profile=tmp_path, texts=texts)
    assert sorted(texts_in(tmp_path)) == texts


def test_it_waits_for_a_slow_writer_and_suggests_meanwhile(project, tmp_path):
    script = """let isDone = false;
        const learning = Promise.all(given.texts.map((text) => composer.learn(text)));
        learning.then(() => (isDone = true));
        const found = await composer.suggest("Let me ", { threshold: 0, minChars: 1 });
        print([found !== null, isDone]);
        await composer.close();
        print(await learning);"""
    with contextlib.ExitStack() as turn:
        turn.enter_context(locked(tmp_path))
        with running(project, OPENING + script, bundle=TINY, profile=tmp_path, texts=NAMED) as node:
            assert node.printed() == [True, False] and texts_in(tmp_path) == []
            turn.close()
            assert node.printed() == [True] * 3
    assert texts_in(tmp_path) == NAMED


def test_node_holds_the_system_s_lock_until_it_is_killed(project, tmp_path):
    script = """const { tryLock } = await import(given.module);
        print([tryLock(given.file) !== null, tryLock(given.file) !== null]);
        await told();"""
    module = project / "node_modules/edge-compose/dist/worker/file_lock.js"
    with running(project, script, module=module.as_uri(), file=tmp_path / "memory.lock") as node:
        assert node.printed() == [True, False]
        with pytest.raises(BlockingIOError), locked(tmp_path):
            pass
    with locked(tmp_path):
        pass


def test_an_open_field_stops_offering_what_another_process_forgot(project, tmp_path):
    script = """for (const text of given.texts) await composer.learn(text);
        const session = composer.session({ candidates: 3 });
        while (!(await session.isSettled()));
        print(await offersName(session, "Then tell"));
        await told();
        print(await offersName(session, "Then ask"));"""
    with running(project, OPENING + script, bundle=TINY, profile=tmp_path, texts=NAMED) as node:
        assert node.printed() is True
        assert main(["forget", "--profile", str(tmp_path), "Zbigniewa"]) == 0
        node.tell()
        assert node.printed() is False


def test_python_c_and_node_lose_nothing_when_they_are_killed(project):
    needs(["cc", "--version"])
    assert "8 kills" in output_of(sys.executable, REPOSITORY / "benchmarks/kills.py", "--kills=8")
