"""The manifests, the options page, and what its switches do."""

import json
import shutil
import zipfile

import pytest

import edge_compose as ec
from edge_compose._cli import main
from options_page import options
from servers import PAGES
from support import NAME, NAMED, REPOSITORY, wait_for

pytestmark = [pytest.mark.real, pytest.mark.extension, pytest.mark.slow]

FIXTURES = REPOSITORY / "tests/fixtures"
VALUE = 'document.getElementById("field").value'


@pytest.mark.parametrize("host", ["chromium", "firefox", "thunderbird"])
def test_it_is_small_and_asks_for_little(packed, host):
    with zipfile.ZipFile(packed(host)) as archive:
        text = archive.read("manifest.json").decode()
        unpacked = sum(entry.file_size for entry in archive.infolist())
        assert "licenses/edge_compose/NOTICE" in archive.namelist()
    assert max(packed(host).stat().st_size, unpacked) <= 90e6
    manifest = json.loads(text)
    assert manifest["manifest_version"] == 3 and "<all_urls>" not in text
    doors = "host_permissions", "content_scripts", "externally_connectable"
    assert not {*doors, "web_accessible_resources"} & set(manifest)
    own = {"compose"} if host == "thunderbird" else {"activeTab", "scripting"}
    assert set(manifest["permissions"]) == {"storage", "unlimitedStorage", *own}


def write(browser, text):
    browser.goto(f"{PAGES}spy.html")
    browser.click("#field")
    browser.screen.type("Thanks for your he")
    browser.wait_for_ghost()
    browser.screen.type(f"lp. {text}")


def test_corrections_are_a_switch_and_typing_stores_nothing(on_pages):
    def slip():
        write(on_pages, "I have recieved")
        on_pages.shows_ghost_soon()
        on_pages.screen.type(" ")
        on_pages.wait_until(f'{VALUE}.endsWith(" ")')
        return on_pages.run(f"() => {VALUE}").split()[-1]

    assert slip() == "recieved"
    with options(on_pages) as page:
        assert on_pages.holds("!learns.checked && !corrects.checked")
        page.add("on my way", "omw")
        page.switch(corrects=True)
        stored = page.files()
    assert slip() == "received"
    on_pages.screen.press("BackSpace")
    on_pages.wait_until(f'{VALUE}.includes("recieved")')
    on_pages.complete(" it, and I am omw")
    on_pages.wait_until(f'{VALUE}.endsWith("I am on my way")')
    write(on_pages, "")  # which has closed the field before
    with options(on_pages) as page:
        assert stored and page.files() == stored
        page.switch(corrects=False)


def test_entries_stay_text_and_a_bad_one_is_explained(browser):
    markup = "<img src=x> & <b>bold</b>"
    with options(browser) as page:
        page.erase()
        assert page.add(markup, ";m") == "The entry is added."
        assert "shortcut" in page.add("Harbour Lane", "two words").lower()
        assert browser.run("() => entry.value") == "Harbour Lane"
        assert page.rows("entries") == [f"{markup} ;m"]
        page.outcome_of(lambda: browser.click("#entries li button"))
        assert page.rows("entries") == []


def exported(page, folder):
    """What the page exports, as a profile."""
    profile = ec.Profile(folder)
    profile.merge(page.export())
    return profile


@pytest.mark.parametrize("fixture", ["profile1", "profile1_picks", "profile2"])
def test_a_released_profile_comes_over_whole(browser, tmp_path, fixture):
    old = shutil.copytree(FIXTURES / fixture, tmp_path / "old")
    assert main(["profile", "export", str(tmp_path / "old.jsonl"), "--profile", str(old)]) == 0
    with options(browser) as page:
        page.erase()
        assert page.merge(tmp_path / "old.jsonl").startswith("Merged")
        assert page.merge(tmp_path / "old.jsonl") == "That export has nothing new."
        exported(page, tmp_path / "new").export(tmp_path / "new.jsonl")
    assert (tmp_path / "new.jsonl").read_text() == (tmp_path / "old.jsonl").read_text()


def test_a_mail_is_forgotten_whole_and_only_after_a_question_if_more_would_go(browser, tmp_path):
    profile = ec.Profile(tmp_path / "two")
    profile.learn("Thanks!", subject="Lunch")
    profile.learn("Room 12 is free.\nMy password is tulip.\n\nBest,\nSam", subject="Rooms")
    profile.add("Thanks, and see you soon.")
    profile.export(tmp_path / "two.jsonl")
    with options(browser) as page:
        page.erase()
        page.merge(tmp_path / "two.jsonl")
        page.outcome_of(lambda: browser.click("#mails li button"))
        page.ask("#mails li button")
        browser.screen.press("Escape")
        assert page.mails() == ["Thanks!"] and len(page.rows("entries")) == 1


def test_thousands_of_mails_can_be_searched_and_forgotten(on_pages, tmp_path):
    profile = ec.Profile(tmp_path / "many")
    for number in range(2000):
        word = "".join("aeioubdklm"[int(digit)] for digit in f"{number:04}")
        profile.learn(f"The meeting about {word} has moved.", subject="Meeting")
    for text in NAMED:
        profile.learn(text, subject="A visitor")
    profile.export(tmp_path / "many.jsonl")
    (tmp_path / "cut.jsonl").write_bytes((tmp_path / "many.jsonl").read_bytes()[:-500])

    with options(on_pages) as page:
        page.erase()
        assert "line" in page.merge(tmp_path / "cut.jsonl").lower()
        assert page.merge(tmp_path / "many.jsonl") == "Merged 2,003 mails."
    write(on_pages, f"Please ask {NAME[:4]}")
    on_pages.complete("")
    on_pages.wait_until(f'{VALUE}.includes("{NAME}")')

    with options(on_pages) as page:
        on_pages.click("#mails input")
        on_pages.screen.type("can you call")
        wait_for(lambda: page.text("#mails .hint") == "1 of 2,003 mails")
        page.outcome_of(lambda: on_pages.screen.press("Tab", "Tab", "Return"))
        assert page.text("#mails .hint") == "0 of 2,002 mails"
        gone = page.outcome_of(lambda: page.fill("forgotten", f"{NAME}\n"))
        assert gone == "It is gone from 2 mails."
        page.ask("#erase")
        on_pages.screen.press("Return")  # the question starts on keeping them
        mails = exported(page, tmp_path / "rest").mails()
        assert len(mails) == 2002 and not [mail for mail in mails if NAME in mail.text]
        page.erase()
        assert page.mails() == []


def test_a_site_can_be_turned_off_there(on_pages):
    write(on_pages, "Please let me kn")
    on_pages.wait_for_ghost()
    with options(on_pages) as page:
        (site,) = page.rows("sites")
        assert site.startswith("http://127.0.0.2")
        on_pages.click("#sites button")
        wait_for(lambda: not page.rows("sites"))
    on_pages.screen.type("o")
    assert not on_pages.shows_ghost_soon()
