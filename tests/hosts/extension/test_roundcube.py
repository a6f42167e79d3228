"""The packed extension in real Roundcube, with real keys. Only loopback exists."""

import pytest
from selectolax.lexbor import LexborHTMLParser

import servers
from options_page import options
from servers import PAGES, ROUNDCUBE
from support import NAME, wait_for

pytestmark = [pytest.mark.real, pytest.mark.extension, pytest.mark.slow]
both_formats = pytest.mark.parametrize("is_html", [False, True], ids=["plain", "html"])

EDITOR = 'document.getElementById("composebody_ifr")?.contentDocument.body'
SHOWN = f"() => ({EDITOR})?.innerText ?? composebody.value"


@pytest.fixture(scope="module")
def roundcube(screen, tmp_path_factory):
    with servers.roundcube(tmp_path_factory.mktemp("roundcube")):
        yield


def log_in(browser):
    browser.goto(ROUNDCUBE)
    browser.click("#rcmloginuser")
    browser.screen.type("sam@example.invalid\tsesame\n")
    browser.wait_until('document.getElementById("messagelist")')


def reply(browser, is_html=False, is_above=True):
    cookies = f"html={is_html:d}", f"above={is_above:d}"
    browser.run(
        """(cookies) => {
          for (const cookie of cookies) document.cookie = cookie;
          rcmail.compose_skip_unsavedcheck = true;
          localStorage.clear();
        }""",
        cookies,
    )
    browser.goto(f"{ROUNDCUBE}?_task=mail&_action=compose&_reply_uid=1&_mbox=INBOX")
    if is_html:  # Roundcube does not always give its frame the focus
        browser.wait_until("tinymce.activeEditor.initialized && !tinymce.activeEditor.focus()")
    browser.wait_until(f'document.activeElement.id === "composebody{"_ifr" * is_html}"')


def send(browser, delivered):
    count = len(delivered)
    browser.click(".formbuttons .send")
    wait_for(lambda: len(delivered) > count)
    browser.wait_until('document.getElementById("messagelist")')
    return delivered[-1]


@pytest.fixture(scope="module")
def writer(roundcube, browser):
    log_in(browser)
    with options(browser) as page:
        page.fill("name", "Sam Reed")
    reply(browser)
    browser.screen.type("Hi St")
    assert not browser.holds('document.querySelector("edge-compose-ghost")')
    browser.turn_on()
    browser.screen.type("e")
    browser.wait_for_ghost()  # with no reload
    return browser


def lines_of(text):
    return [line for line in text.replace("\xa0", " ").splitlines() if line.strip()]


@pytest.mark.parametrize("is_above", [True, False], ids=["above", "below"])
@both_formats
def test_a_reply_is_greeted_completed_and_sent_as_it_was_seen(writer, delivered, is_html, is_above):
    reply(writer, is_html, is_above)
    quote = lines_of(writer.run(SHOWN))
    if not is_above:
        writer.screen.press("ctrl+End")
    writer.complete("")
    writer.screen.type("\nHere is the Quil")
    writer.wait_for_ghost()
    writer.screen.press("ctrl+Right")
    writer.complete(" report.\nBest re")
    writer.screen.type("\nPlease let me kn")
    writer.wait_for_ghost()  # which is not taken
    own = ["Hi Stephanie,", "Here is the Quillfeather report.", "Best regards,", "Sam"]
    own.append("Please let me kn")
    expected = own + quote if is_above else quote + own
    assert lines_of(writer.run(SHOWN)) == expected

    mail = send(writer, delivered)
    sent = mail.get_body(("html", "plain"))
    assert sent.get_content_subtype() == ("html" if is_html else "plain")
    assert "edge-compose" not in sent.get_content()
    if is_html:
        text = LexborHTMLParser(sent.get_content()).body.text(separator=" ")
        assert text.split() == " ".join(expected).split()
    else:
        assert lines_of(sent.get_content()) == expected


@both_formats
def test_it_learns_own_words_of_sent_mail_and_only_when_asked_to(writer, delivered, is_html):
    def write(text):
        reply(writer, is_html)
        writer.wait_for_ghost()
        writer.screen.type(text)

    with options(writer) as page:
        page.erase()
    write("This went before learning was on.")
    send(writer, delivered)
    with options(writer) as page:
        page.switch(learns=True)

    write("A script has sent this one.")
    writer.run('() => document.querySelector(".formbuttons .send").click()')
    writer.wait_until('document.getElementById("messagelist")')
    write("This one is undeliverable.")
    writer.click(".formbuttons .send")
    writer.wait_until('document.querySelector("#messagestack .error")')
    writer.run('() => rcmail.command("savedraft")')  # as its timer does
    writer.wait_until('document.querySelector("#messagestack .confirmation")')
    write(f"I met {NAME} today.")
    send(writer, delivered)
    with options(writer) as page:
        wait_for(page.mails)
        assert page.mails() == [f"I met {NAME} today."]
        assert "Stephanie Okonkwo" in page.rows("mails")[0]
        page.switch(learns=False)


def test_a_private_window_uses_no_entry_and_teaches_nothing(writer, delivered):
    def write():
        reply(writer)
        writer.complete("")
        writer.screen.type(" qway")
        writer.screen.press("space", "BackSpace")

    with options(writer) as page:
        page.erase()
        page.switch(learns=True)
        page.add("Take the ferry to Quorvex.", "qway")
    with writer.private_window():
        log_in(writer)
        write()
        assert not writer.shows_ghost_soon()
        assert "Hi Stephanie, qway" in send(writer, delivered).get_content()
    write()
    writer.complete("")
    send(writer, delivered)
    with options(writer) as page:
        wait_for(page.mails)
        (mail,) = page.mails()
        assert mail.startswith("Hi Stephanie, Take the ferry")
        page.switch(learns=False)


@both_formats
def test_typing_goes_on_when_the_background_ends(writer, is_html):
    reply(writer, is_html)
    writer.wait_for_ghost()
    writer.end_background()
    writer.screen.type("Thanks. Please let me know ")
    writer.end_background()  # perhaps while it loads
    writer.screen.type("if you have any qu")
    writer.wait_for_ghost()
    writer.end_background()
    wait_for(lambda: not writer.ghost())
    writer.complete("")  # it has come back with no key
    text = "Thanks. Please let me know if you have any questions"
    wait_for(lambda: lines_of(writer.run(SHOWN))[0].startswith(text))


def test_the_site_stays_on_after_a_restart_and_goes_off_at_once(writer):
    writer.stop()
    writer.start()
    log_in(writer)
    reply(writer)
    writer.wait_for_ghost()
    writer.press_switch()
    writer.screen.press("Escape")
    writer.click("#composebody")
    writer.screen.press("ctrl+Home")
    writer.screen.type("Please let me kn")
    assert not writer.shows_ghost_soon()
    with options(writer) as page:
        assert page.rows("sites") == []


def test_no_request_has_left_the_extension(writer, served):
    """It comes last, and judges all that the tests above did in this browser."""
    with options(writer):
        fetching = "(address) => fetch(address, { mode: 'no-cors' }).then(() => true, () => false)"
        assert not writer.run(fetching, f"{PAGES}fetched")
        # No policy forbids following a link, so this shows that a request would be seen.
        writer.run("(address) => void setTimeout(() => location.assign(address))", f"{PAGES}led")
        wait_for(lambda: "/led" in served)
    assert "/fetched" not in served
    requests = writer.requests()
    assert {address for origin, address in requests if origin == writer.origin} == {f"{PAGES}led"}
    # A content script's request would count as its page's.
    from_pages = {address for origin, address in requests if origin == ROUNDCUBE.rstrip("/")}
    assert from_pages and all(address.startswith(ROUNDCUBE) for address in from_pages)
