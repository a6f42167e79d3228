"""Where the extension suggests, where it does not, and what a page can find out."""

import json
import time

import pytest

from options_page import options
from servers import OTHER_PAGES, PAGES
from support import wait_for

pytestmark = [pytest.mark.real, pytest.mark.extension, pytest.mark.slow]

OPENING = "Please let me kn"
TEXT = (
    "(id) => { const field = document.getElementById(id); return field.value ?? field.innerText }"
)


def is_served(browser, name):
    """Tab takes ghost text, or else leaves the field."""
    browser.click(f"#{name}")
    browser.screen.type(OPENING)
    if browser.holds('document.querySelector("edge-compose-ghost")'):
        browser.wait_for_ghost()
    browser.screen.press("Tab")
    text = f"({TEXT})('{name}')"
    browser.wait_until(f'document.activeElement.id !== "{name}" || {text} !== "{OPENING}"')
    assert browser.run(TEXT, name).startswith(OPENING)
    return browser.run(TEXT, name) != OPENING


def open_fields(browser, site=PAGES):
    browser.goto(f"{site}fields.html")


def names_in(browser, part):
    return browser.run(
        "(part) => [...document.querySelectorAll(`#${part} [id]`)].map((one) => one.id)", part
    )


def test_it_serves_prose_and_no_secret_recipient_code_or_field_that_opts_out(on_pages):
    open_fields(on_pages)
    served, shunned = names_in(on_pages, "served"), names_in(on_pages, "shunned")
    assert shunned and [name for name in served + shunned if is_served(on_pages, name)] == served


def test_a_site_that_is_off_gets_nothing(on_pages):
    open_fields(on_pages, OTHER_PAGES)
    assert not is_served(on_pages, "plain")


def test_a_page_may_opt_out_while_ghost_text_shows(on_pages):
    open_fields(on_pages)
    on_pages.click("#plain")
    on_pages.screen.type(OPENING)
    on_pages.wait_for_ghost()
    on_pages.run('() => void (document.documentElement.dataset.edgeCompose = "off")')
    on_pages.screen.press("Tab")
    on_pages.wait_until('document.activeElement.id === "rich"')
    assert on_pages.run(TEXT, "plain") == OPENING


def test_tab_leaves_a_field_that_shows_nothing(on_pages):
    open_fields(on_pages)
    on_pages.click("#plain")
    on_pages.screen.type("I look forward to hea")
    on_pages.wait_for_ghost()
    on_pages.screen.press("Escape", "Tab")
    on_pages.wait_until('document.activeElement.id === "rich"')


PLACES = {
    "shadow": """const root = place.attachShadow({ mode: "open" });
        window.field = root.appendChild(document.createElement("textarea"));
        field.style.cssText = "width: 100%; height: 100%";""",
    "rewritten frame": """const frame = place.appendChild(document.createElement("iframe"));
        frame.style.cssText = "width: 100%; height: 100%";
        await new Promise((later) => setTimeout(later, 200));
        frame.contentDocument.open().write("<body contenteditable style='height: 100%'>");
        window.field = frame.contentDocument.body;""",
    "frame in a shadow": """const frame = document.createElement("iframe");
        frame.style.cssText = "width: 100%; height: 100%";
        frame.srcdoc = "<textarea style='width: 95%; height: 90px'></textarea>";
        place.attachShadow({ mode: "open" }).append(frame);
        await new Promise((loaded) => (frame.onload = loaded));
        window.field = frame.contentDocument.querySelector("textarea");""",
    "design mode": """const frame = place.appendChild(document.createElement("iframe"));
        frame.style.cssText = "width: 100%; height: 100%";
        frame.contentDocument.open().close();
        frame.contentDocument.designMode = "on";
        window.field = frame.contentDocument.body;""",
}


@pytest.mark.parametrize("place", PLACES)
def test_it_reaches_frames_and_shadow_trees(on_pages, place):
    on_pages.goto(f"{PAGES}spy.html")
    on_pages.run(
        f"""async () => {{
          const place = document.body.appendChild(document.createElement("div"));
          place.id = "place";
          place.style.height = "120px";
          {PLACES[place]}
        }}"""
    )
    on_pages.click("#place")
    on_pages.complete(OPENING)
    on_pages.wait_until(f'(field.value ?? field.innerText).startsWith("{OPENING}ow")')


def test_a_frame_may_go_while_it_shows_ghost_text(on_pages):
    open_webmail(on_pages, "proton")
    on_pages.wait_for_ghost()
    on_pages.run(
        """() => {
          document.querySelector(".composer").replaceWith(document.createElement("textarea"));
          Object.assign(document.querySelector("textarea"), { id: "next", cols: 70 });
        }"""
    )
    on_pages.shows_ghost_soon()
    on_pages.click("#next")
    on_pages.complete(OPENING)
    wait_for(lambda: on_pages.run(TEXT, "next").startswith(f"{OPENING}ow"))


def test_a_page_can_neither_take_nor_read_ghost_text(on_pages, served):
    with options(on_pages) as page:
        page.add("quorvex")
    on_pages.goto(f"{PAGES}spy.html")
    on_pages.click("#field")
    on_pages.screen.type("We use quor")
    on_pages.wait_for_ghost()
    found = on_pages.run(
        """() => {
          const field = document.getElementById("field");
          const host = document.querySelector("edge-compose-ghost");
          for (const key of [{ key: "Tab" }, { key: "ArrowRight", ctrlKey: true }]) {
            field.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true }));
          }
          const { left, top, right } = field.getBoundingClientRect();
          let isHit = false;
          for (let clientX = left; clientX < right; clientX += 4) {
            const point = { clientX, clientY: top + 10, bubbles: true };
            field.dispatchEvent(new MouseEvent("mousedown", point));
            isHit ||= document.elementFromPoint(clientX, top + 10) === host;
          }
          const { width, height } = host.getBoundingClientRect();
          const seen = { isHit, root: host.shadowRoot, size: width + height, text: field.value };
          const markup = document.documentElement.getHTML({ serializableShadowRoots: true });
          return { ...seen, ...findings(), isInMarkup: markup.includes("vex") };
        }"""
    )
    # The drivers have globals of their own.
    own = [name for name in found.pop("globals") if not name.startswith("__")]
    assert own == [] and found == {
        "isHit": False,
        "root": None,
        "size": 0,
        "text": "We use quor",
        "heard": [],
        "runtime": False,
        "isInMarkup": False,
    }
    assert on_pages.ghost() and "/font-for-x" not in served
    assert not on_pages.run('() => find("vex", false, false, true)')
    fetching = "(address) => fetch(address).then(() => true, () => false)"
    assert not on_pages.run(fetching, f"{on_pages.origin}/core.wasm")

    on_pages.click("#field")
    on_pages.complete("")
    wait_for(lambda: on_pages.run(TEXT, "field").startswith("We use quorvex"))
    wait_for(lambda: "/font-for-x" in served)
    served.clear()


AS_CONTENT_SCRIPT = """async (site, messages) => {
  const [{ id: tabId }] = await chrome.tabs.query({ url: site });
  const func = (messages) => new Promise((done) => {
    const port = chrome.runtime.connect();
    port.onMessage.addListener((got) => got.answer?.view.pending || done(JSON.stringify(got)));
    for (const message of messages) port.postMessage(message);
  });
  const script = { target: { tabId }, func, args: [messages] };
  return (await chrome.scripting.executeScript(script))[0].result;
}"""


def test_a_content_script_gets_a_session_and_no_other_call(on_pages):
    context = dict.fromkeys(["subject", "previous", "to", "sender", "language"], "")
    context |= {"field": "text", "phrases": None, "onlyPhrases": False}
    settings = {"style": "phrase", "correct": False}
    opening = {"move": "open", "ticket": 7, "moves": 1, "settings": settings, "context": context}
    export = {"call": "profile", "member": "export", "given": [], "id": 1}
    open_fields(on_pages)
    with options(on_pages):

        def reply_to(*messages):
            return json.loads(on_pages.run(AS_CONTENT_SCRIPT, "http://127.0.0.2/*", messages))

        answer = reply_to(opening)
        assert answer["ticket"] == 7 and "view" in answer["answer"]
        for messages in [export], [opening | export], [opening | {"move": "delete"}]:
            assert reply_to(*messages) == {"isReleased": True}


def test_it_reaches_a_window_with_no_address(on_pages):
    on_pages.goto(f"{PAGES}spy.html")
    on_pages.run(
        """() => void (document.getElementById("field").onclick = () => {
          const { document } = (window.draft = open("", "", "popup,width=600,height=300"));
          document.title = "A draft";
          document.body.append((window.written = document.createElement("textarea")));
          written.cols = 60;
          written.focus();
        })"""
    )
    on_pages.click("#field")
    on_pages.screen.focus("^A draft")
    on_pages.screen.type(OPENING)
    on_pages.shows_ghost_soon()
    on_pages.screen.press("Tab")
    try:
        on_pages.wait_until(f'written.value.startsWith("{OPENING}ow")')
    finally:
        on_pages.run("() => draft.close()")
        on_pages.screen.focus("looks for ghost text")


def open_webmail(browser, site):
    name, mark, query = site.partition("?")
    browser.goto(f"{PAGES}{name}.html{mark}{query}")
    browser.click("#body")
    browser.screen.press("ctrl+Home")


def written(browser):
    return browser.run("() => editor().innerText").replace("\xa0", " ")


@pytest.mark.parametrize("site", ["gmail", "gmail?unfolded", "outlook", "proton"])
def test_it_finds_the_recipient_the_subject_and_the_quote(on_pages, site):
    open_webmail(on_pages, site)
    on_pages.complete("")
    for start in "\nHere is the Quil", "\nAttached is the Thistl":
        on_pages.screen.type(start)
        on_pages.wait_for_ghost()
        on_pages.screen.press("ctrl+Right")
    expected = "Hi Stephanie,\nHere is the Quillfeather\nAttached is the Thistlewood\n"
    wait_for(lambda: written(on_pages).startswith(expected))


def test_it_stays_out_of_outlooks_recipients(on_pages):
    open_webmail(on_pages, "outlook")
    on_pages.wait_for_ghost()
    on_pages.click("#recipients")
    on_pages.screen.type(OPENING)
    assert not on_pages.holds('document.querySelector("edge-compose-ghost")')


def test_it_yields_to_the_sites_own_ghost_text(on_pages):
    open_webmail(on_pages, "gmail")
    on_pages.screen.type(OPENING)
    on_pages.wait_for_ghost()
    on_pages.run(
        """() => {
          const own = Object.assign(document.createElement("span"), { contentEditable: "false" });
          own.append("it you a scarf");
          getSelection().focusNode.after(own);
          editor().onkeydown = (event) => ((window.gotKey = event.key), false);
        }"""
    )
    wait_for(lambda: not on_pages.ghost())
    on_pages.screen.press("Tab")
    on_pages.wait_until('window.gotKey === "Tab"')
    on_pages.run('() => editor().querySelector("span").remove()')
    on_pages.wait_for_ghost()


def test_it_learns_what_stays_sent_and_nothing_in_proton(on_pages):
    def send(site, text):
        on_pages.open_tab(f"{PAGES}{site}.html")
        open_webmail(on_pages, site)
        on_pages.wait_for_ghost()
        on_pages.screen.type(text)
        on_pages.click("#send")
        on_pages.wait_until('!document.getElementById("send")')

    with options(on_pages) as page:
        page.switch(learns=True)
    send("proton", "This one is encrypted.")
    send("gmail", "This one is taken back.")
    on_pages.run("() => undoSend()")
    send("gmail", "The first has gone.")
    send("outlook", "The second has gone.")
    with options(on_pages) as page:
        wait_for(lambda: "The second has gone." in page.mails() or time.sleep(2))
        assert page.mails() == ["The second has gone.", "The first has gone."]
        records = map(json.loads, page.export().read_text().splitlines())
    for mail in (record for record in records if record["type"] == "mail"):
        assert mail["subject"] == "Re: The Thistlewood contract"
        # With the one in Cc, and without the copy to the writer.
        assert mail["to"] == "Stephanie Okonkwo" and len(mail["addressees"]) == 2
