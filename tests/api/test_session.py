"""The session: one text field that keeps its own ghost text."""

import asyncio
import gc
import random
import threading
import weakref

import pytest

import edge_compose as ec
from support import NAME, NAMED, OPEN, PROSE, finish_looking_ahead, learn_all, wait_for

EMPTY = ec.View(None, (), False)
TYPED = "Let me "


@pytest.fixture
def session(composer):
    with composer.session(candidates=3, **OPEN) as opened:
        yield opened


def settle(session, before, after=""):
    session.edit(before, after)
    return session.wait()


class Writer:
    """Edits, takes and dismisses at random, mostly without waiting, and checks every view."""

    PASTES = (" ", "e", " th", "é", ". Please let me kn", ". Thank you for your pa", ". I look fo")

    def __init__(self, composer, seed, **options):
        self.chance, self.options = random.Random(seed), options
        self.session = composer.session(candidates=2, **options)
        self.draft = composer.draft()  # gives the right answer for any text
        self.text, self.kept, self.ghost = "", None, None
        self.ghosts = self.shrunk = 0
        self.session.edit(self.text)

    def look(self, view):
        """`kept` is what typing along has left of an earlier ghost text."""
        least = self.ghost or self.kept
        if least:
            assert view.ghost and view.ghost.text.startswith(least), "it flickered"
        if view.ghost and view.ghost.text != self.kept:
            assert self.answer().startswith(view.ghost.text), "it is stale"
        if not view.pending and not self.kept:
            assert (view.ghost.text if view.ghost else "") == self.answer()
        self.ghost = view.ghost and view.ghost.text
        self.ghosts += view.ghost is not None
        return view

    def answer(self):
        found = self.draft.suggest(self.text, style="phrase", **self.options)
        return found.text if found else ""

    def write(self, text):
        if text == self.text:
            return
        # An answer may land at any moment, so the view is read both before and after.
        earlier = self.look(self.session.view).ghost
        self.session.edit(text)
        view = self.session.view
        added = text.removeprefix(self.text) if text.startswith(self.text) else None
        rest = earlier and added and earlier.remainder(added)
        whole = self.answer()
        late = whole[len(added) :] if added and whole.startswith(added) else ""
        self.text, self.ghost, self.kept = text, None, rest.text if rest else None
        if view.ghost and late.startswith(view.ghost.text) and view.ghost.text != self.kept:
            assert view.ghost.text.startswith(self.kept or "")
            self.kept = view.ghost.text
        self.shrunk += bool(rest)
        self.look(view)

    def act(self):
        ghost, move = self.look(self.session.view).ghost, self.chance.random()
        if move < 0.3 and ghost:
            self.write(self.text + ghost.text[0])
        elif move < 0.4 and ghost:
            edit = self.session.take(1)
            assert edit == ec.Edit(0, ghost.words[0])
            self.write(self.text + edit.text)
        elif move < 0.45:
            self.dismiss(self.look(self.session.wait()).ghost)
        elif move < 0.55:
            self.write(self.text[: -self.chance.randint(1, 3)])
        elif move < 0.8:
            self.look(self.session.wait())
        else:
            self.write(self.text[-60:] + self.chance.choice(self.PASTES))

    def dismiss(self, ghost):
        self.session.dismiss()
        assert self.session.wait().ghost is None
        if ghost:
            self.draft.reject(ghost)
        self.session.pause()
        assert self.session.view == EMPTY
        self.session.edit(self.text)
        self.kept = self.ghost = None


def check_a_writer(composer, seed, moves, **options):
    writer = Writer(composer, seed, **options)
    writer.write("Thanks for your help. Please let me kn")
    for _ in range(moves):
        writer.act()
    assert writer.ghosts > moves / 10 and writer.shrunk > 3


@pytest.mark.parametrize("seed", range(4))
def test_it_is_never_stale_and_never_flickers(composer, seed):
    check_a_writer(composer, seed, 300, **OPEN)


@pytest.mark.real
def test_nor_is_it_while_tails_grow(real_composer):
    check_a_writer(real_composer, 0, 150, threshold=0.2)
    real_composer.forget()  # what the writer dismissed


MAIL = (
    "Hi Dana, thanks for the notes. I will send the new budget to the team on Friday. Could we "
    "meet next week to go over the plan for the launch?"
)


def passes(composer, sizes, **options):
    """All of them, and those that a key waited for."""
    with composer.session(**options) as session:
        for size in sizes:
            settle(session, MAIL[:size])
            finish_looking_ahead(composer)
        return session.stats.passes, session.stats.passes - session.stats.look_ahead_passes


@pytest.mark.real
@pytest.mark.parametrize(("power", "most"), [("saver", 1.05), ("balanced", 1.35)])
def test_a_bar_beside_ghost_text_costs_few_passes(power, most):
    with ec.Composer(power=power) as composer:
        alone = passes(composer, range(len(MAIL)))
        both = passes(composer, range(len(MAIL)), candidates=3)
        correcting = passes(composer, range(len(MAIL)), candidates=3, correct=True)
    assert both[0] <= most * alone[0] and both[1] - alone[1] <= len(MAIL) / 15
    # The model reads a word that may be a slip, and its rivals.
    assert correcting[0] - both[0] <= len(MAIL) / 7


@pytest.mark.real
@pytest.mark.parametrize(("picks", "most_waits"), [(False, 0.25), (True, 0.7)])
def test_the_bar_looks_ahead_where_the_next_key_needs_it(picks, most_waits):
    def bar_passes(power):
        with ec.Composer(power=power) as composer, composer.draft() as draft:
            size = 0
            while size < len(MAIL):
                words = [one.text + " " for one in draft.candidates(MAIL[:size]) if picks]
                finish_looking_ahead(composer)
                size += next((len(word) for word in words if MAIL.startswith(word, size)), 1)
            return draft.stats.passes, draft.stats.passes - draft.stats.look_ahead_passes

    needed, (run, waited) = bar_passes("saver")[0], bar_passes("balanced")
    assert waited <= most_waits * needed and run <= 1.6 * needed


@pytest.mark.real
def test_a_correction_does_not_end_look_ahead():
    text = "Thanks for the notes. I will send you the re"
    with ec.Composer() as composer, composer.draft() as draft:
        draft.candidates(text, correct=True)
        draft.correction(text)
        finish_looking_ahead(composer)
        assert draft.stats.look_ahead_passes > 0


def test_it_gives_what_a_draft_gives(session, composer):
    draft = composer.draft()
    assert session.view == EMPTY
    view = settle(session, TYPED)
    assert view.ghost == draft.suggest(TYPED, style="phrase", **OPEN) is not None
    assert list(view.candidates) == draft.candidates(TYPED)
    assert session.pick(1) == ec.Edit(0, view.candidates[1].text)
    assert session.take() == ec.Edit(0, view.ghost.text)
    assert session.pick(3) is None
    assert session.stats.accepted == 2


@pytest.mark.parametrize("lead", ["", PROSE[:3000]], ids=["short", "a sliding excerpt"])
def test_typing_along_shrinks_it_before_edit_returns(composer, lead):
    with composer.session(threshold=0, min_chars=2) as session:
        text = f"{lead} {TYPED}"
        ghost = settle(session, text[-1000:]).ghost
        session.edit((text + ghost.text[0])[-1000:])
        assert session.view.ghost.text.startswith(ghost.text[1:])


def test_the_same_text_again_asks_nothing(session):
    view, calls = settle(session, TYPED), session.stats.calls
    session.edit(TYPED.replace(" ", "\xa0"))
    session.update(subject="")
    assert (session.view, session.stats.calls) == (view, calls)


def test_a_dismissed_word_stays_away(session):
    first = settle(session, TYPED).ghost.words[0]
    session.dismiss()
    assert session.view.ghost is None and session.view.candidates and session.take() is None
    settle(session, "Another text")
    ghost = settle(session, TYPED).ghost
    assert (ghost and ghost.words[0]) != first and session.stats.rejected == 1


def test_a_new_context_renews_the_view(session, composer):
    settle(session, TYPED)
    session.update(subject="Lunch", sender="Ada")
    draft = composer.draft(subject="Lunch", sender="Ada")
    assert session.wait().ghost == draft.suggest(TYPED, style="phrase", **OPEN)


def test_a_secret_field_shows_and_keeps_nothing(session):
    settle(session, TYPED)
    session.update(field="secret")
    assert session.view == settle(session, TYPED + "in") == EMPTY
    session.update(field="text")
    assert session.wait() == EMPTY


def test_forgetting_takes_the_view_away(tiny_bundle, tmp_path):
    with ec.Composer(tiny_bundle, profile=tmp_path, power="saver") as composer:
        learn_all(composer, NAMED)
        with composer.session(**OPEN) as session:
            assert settle(session, f"Then tell {NAME[:4]}").ghost.text.startswith(NAME[4:])
            composer.forget(NAME)
            assert session.view == EMPTY


def test_on_change_ends_on_the_latest_view_and_may_make_any_call(composer):
    views, threads = [], set()

    def on_change(view):
        threads.add(threading.current_thread())
        session.wait()
        views.append(view)

    with composer.session(on_change=on_change, **OPEN) as session:
        for size in range(len(TYPED) + 1):
            session.edit(TYPED[:size])
        last = session.wait()
        wait_for(lambda: views[-1:] == [last])
        session.pause()
        wait_for(lambda: views[-1] == EMPTY)
    assert last.ghost and len(threads) == 1 and threading.current_thread() not in threads


def test_asyncio(session, draft):
    async def use():
        session.edit(TYPED)
        views = await asyncio.gather(session.settled(), session.settled())
        return views, await draft.request(TYPED, **OPEN), await draft.request_candidates(TYPED, 2)

    views, suggestion, candidates = asyncio.run(use())
    assert views == [session.view] * 2 and session.view.ghost and not session.view.pending
    assert (suggestion, candidates) == (draft.suggest(TYPED, **OPEN), draft.candidates(TYPED, 2))


def test_closing_the_composer_ends_a_wait(tiny_bundle):
    composer = ec.Composer(tiny_bundle)
    session = composer.session(previous=PROSE, **OPEN)

    async def use():
        session.edit(PROSE[:900])
        waiting = asyncio.ensure_future(session.settled())
        await asyncio.sleep(0)
        composer.close()
        return await asyncio.wait_for(waiting, 60)

    assert not asyncio.run(use()).pending and session.wait() == EMPTY
    with pytest.raises(ec.EdgeComposeError, match="closed"):
        session.edit(TYPED)


def test_a_dropped_session_is_not_kept_alive(composer):
    dropped = weakref.ref(composer.session(on_change=print))
    gc.collect()
    assert dropped() is None


@pytest.mark.parametrize(
    "call",
    [
        lambda composer: composer.session(style="bold"),
        lambda composer: composer.session(candidates=-1),
        lambda composer: composer.session(on_change=1),
        lambda composer: composer.session(correct="yes"),
        lambda composer: composer.session(colour="grey"),
        lambda composer: composer.session().edit(b"bytes"),
        lambda composer: composer.session().take(0),
        lambda composer: composer.session().wait(-1),
    ],
)
def test_bad_arguments_are_refused(composer, call):
    with pytest.raises(ec.InputError):
        call(composer)
