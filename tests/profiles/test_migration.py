"""Profiles that released versions have written. Everyone here is made up."""

import fcntl
import shutil
import struct

import pytest

import edge_compose as ec
from stored import FIXTURES, exported, killed_copies, write_log, write_old_profile
from support import NAME, NAMED, files_of, offers_name

OTTILIE = "Ottilie Brandvold <ottilie@example.org>"
LOCKER = "Dear {},\n\nYour locker is ready, and the key waits at the front desk.\n\nRobin"
# What profile1_picks has learned. It then forgot "Ottilie Brandvold" and the last mail.
MAILBOX = [
    (LOCKER.format("Ottilie"), "Locker", OTTILIE),
    ("The lease on the boathouse ends in spring, so we should talk soon.", "Lease", OTTILIE),
    (
        "My hearing test went badly, so I will be away on Monday.",
        "Monday",
        "Ines Carvalho <ines@example.org>",
    ),
    ("The harpsichord arrives on 14 May.", "", "k7@example.org"),
    ("Please write to 王芳@例子.中国 about the crates this week.", "Crates", "Ines Carvalho, Bo"),
    ("Nobody else must hear about the merger with the bakery next door.", "", "Bo"),
]
MIGRATED = [
    ec.StoredMail(MAILBOX[0][0], "Locker", "[...]"),
    ec.StoredMail(MAILBOX[1][0], "Lease", "[...]"),
    ec.StoredMail(MAILBOX[2][0], "Monday", "Ines Carvalho"),
    ec.StoredMail("The harpsichord arrives on 00 May.", "", ""),
    ec.StoredMail(
        "Please write to [...] about the crates this week.", "Crates", "Ines Carvalho, Bo"
    ),
]


@pytest.fixture
def old(folder):
    return shutil.copytree(FIXTURES / "profile1_picks", folder)


def learn_mailbox(profile):
    return sum(profile.learn(text, subject=subject, to=to) for text, subject, to in MAILBOX)


def version_of(folder):
    return struct.unpack_from("<Q", (folder / "memory.log").read_bytes(), 8)[0]


def test_the_first_release_migrates_whole_and_once(folder):
    shutil.copytree(FIXTURES / "profile1", folder)
    with ec.Composer(FIXTURES / "format1", profile=folder, power="saver") as composer:
        assert offers_name(composer.draft(to="Ada Lee"))
    files = files_of(folder)
    assert version_of(folder) == 2 and sorted(files) == ["memory.lock", "memory.log"]
    texts = [mail.text for mail in ec.Profile(folder).mails()]
    assert texts == [*NAMED, "Café at 00, 你好.\nThen write to [...] again."]
    assert files_of(folder) == files


def test_picks_and_feedback_migrate_and_old_secrets_leave(old):
    profile = ec.Profile(old)
    assert profile.mails() == MIGRATED
    picks = [(pick["lead"], pick["word"]) for pick in exported(profile, "pick")]
    assert picks == [("the", "harpsichord"), ("[...] is", "my"), ("we should", "talk")]
    head = exported(profile)[0]
    assert (head["accepted"], head["rejected"]) == (3, 3)
    files = files_of(old)
    assert sorted(files) == ["memory.lock", "memory.log"]
    assert "王芳".encode() not in files["memory.log"] and b"quill" not in files["memory.log"]


def test_the_mailbox_adds_addresses_and_brings_nothing_back(old):
    profile = ec.Profile(old)
    before = [line["addressees"] for line in exported(profile, "mail")]
    assert before[0] == before[1] != [] and before[3] == []
    assert learn_mailbox(profile) == 0
    assert ec.Profile(old).mails() == MIGRATED
    after = [line["addressees"] for line in exported(ec.Profile(old), "mail")]
    assert after[:2] == before[:2] and after[2][0]["name"] == before[2][0]["name"]
    assert int(after[2][0]["address"], 16) and int(after[3][0]["address"], 16)
    files = files_of(old)
    assert learn_mailbox(profile) == 0 and files_of(old) == files
    assert profile.learn(LOCKER.format("Wendelin"), subject="Locker", to="Wendelin")


@pytest.mark.parametrize("text", ["boathouse", "hearing", MAILBOX[1][0], MAILBOX[2][0]])
def test_forgetting_in_old_mail_holds(old, text):
    profile = ec.Profile(old)
    assert profile.forget(text) == 1
    left = profile.mails()
    assert learn_mailbox(profile) == 0 and profile.mails() == left


def test_what_the_first_release_forgot_stays_out(folder):
    write_old_profile(folder, "Please ask [...] about it.")
    profile = ec.Profile(folder)
    assert not profile.learn(NAMED[2]) and profile.learn(NAMED[0])


def test_harmless_old_text_migrates_to_the_letter(folder):
    old = ["Ring 000 000 0000 on 00/00/0000.\n\n\n\nOr not.", "We leave at dawn.\n\nThanks,\n[...]"]
    write_old_profile(folder, *old)
    assert [mail.text for mail in ec.Profile(folder).mails()] == old


def test_an_old_copy_of_a_mail_goes_to_the_same_person_until_its_own_comes(folder):
    write_old_profile(folder, NAMED[0], NAMED[0])
    profile = ec.Profile(folder)
    assert not profile.learn(NAMED[0], to="k7@example.org")
    first, copy = (line["addressees"] for line in exported(profile, "mail"))
    assert first == copy != []
    assert not profile.learn(NAMED[0], to="k8@example.org")
    same, second = (line["addressees"] for line in exported(profile, "mail"))
    assert same == first != second and len(second) == 1


def test_a_kill_during_the_migration_loses_nothing(old, tmp_path):
    whole = exported(ec.Profile(shutil.copytree(old, tmp_path / "whole")))
    versions = set()
    for copy in killed_copies(old, tmp_path, "mails()"):
        versions.add(version_of(copy))
        profile = ec.Profile(copy)
        assert exported(profile) == whole and learn_mailbox(profile) == 0
        assert "王芳".encode() not in b"".join(files_of(copy).values())
    assert versions == {1, 2}


def test_a_reader_does_not_wait_to_migrate(old):
    with (old / "memory.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        profile = ec.Profile(old)
        assert profile.mails() == MIGRATED and version_of(old) == 1
    profile.add("Quorvex")
    assert version_of(old) == 2 and ec.Profile(old).mails() == MIGRATED


def test_damage_to_the_old_checks_is_named_and_left(old):
    (old / "memory.forgotten").write_bytes(b"damaged")
    files = files_of(old)
    with pytest.raises(ec.ProfileError, match=r"memory\.forgotten"):
        ec.Profile(old)
    assert files_of(old) == files


def test_new_rules_reach_stored_mail(folder):
    ec.Profile(folder).learn(f"The passport is {NAME} until Monday.")
    record = (folder / "memory.log").read_bytes()[64 + 12 :].replace(b"passport", b"password")
    write_log(folder, [record], version=2, edition=1)
    (folder / "memory.keys").write_bytes(NAME.encode())
    assert ec.Profile(folder).mails()[0].text == "The password is [...]."
    assert NAME.encode() not in b"".join(files_of(folder).values())


def test_format_2_and_its_export_open(folder, tmp_path):
    stored, merged = (
        ec.Profile(shutil.copytree(FIXTURES / "profile2", folder)),
        ec.Profile(tmp_path / "new"),
    )
    merged.merge(FIXTURES / "profile2.jsonl")
    for profile in (stored, merged):
        assert [mail.text for mail in profile.mails()[-3:]] == NAMED
        assert profile.entries() == [ec.Entry("Quay 7\nHarwick", ";q")]
        assert len(exported(profile, "pick")) == 3 and learn_mailbox(profile) == 0
