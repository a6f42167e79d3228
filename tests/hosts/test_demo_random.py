"""Random keys, clicks and undos in the demo's page, each judged by demo_oracle.py."""

import itertools
import random

import pytest

from demo_oracle import RECORD, WATCH_FRAMES, Oracle
from support import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

SENTENCES = [
    "Thanks for yuor note. ",
    "Please let me know if you have any questions.\n",
    "I will send the revised budgte before Thursday, ",
    "We can go over teh timeline for the Lisbon office tomorow. ",
    "I look forward to hearing from you.\n\n",
    "Could you recieve the reprt on Monday? ",
]
UNDO, REDO = "Control+z", "Control+Shift+Z"
MOVES = [*(f"Arrow{way}" for way in ("Left", "Right", "Up", "Down")), "Home", "End"]
# With their weights. A name with # or [ is clicked.
GESTURES = [
    (30, [["Tab"], ["Tab"], ["Control+ArrowRight"], ["[part=ghost]"], ["Tab", UNDO], ["Escape"]]),
    (9, [[f"Alt+{at}"] for at in "123"] + [[f"#bar :nth-child({at})"] for at in "123"]),
    (9, [["Backspace"], ["Backspace"] * 3, ["Delete"], [" ", "Backspace"], [" ", UNDO]]),
    (6, [[UNDO] * back + [REDO] * on for back in (1, 2, 4) for on in (0, 1, back)]),
    (7, [[move] * times for move in MOVES for times in (1, 2)]),
    (3, [["Shift+ArrowLeft"], ["Shift+Home"], ["Shift+ArrowUp"], ["ArrowLeft", "Tab"]]),
    (4, [["#body"]]),
    (3, [["#status"], ["#learn"], ["Escape", "Tab", "Tab"]]),
    (1, [["#new"], ["#new", UNDO], ["#new", "#back"]]),
]


class Writer:
    def __init__(self, demo, seed):
        self.demo, self.random, self.oracle = demo, random.Random(seed), Oracle()
        self.sentence, self.before, self.trail = SENTENCES[0], "", []
        demo.run(RECORD)
        # This attaches the field anew, behind the recorder, from which it would else keep a click.
        demo.click("#forget")
        wait_for(lambda: demo.read("#question", "open"))
        demo.click("#erase")
        demo.wait_to_say("forgotten")
        demo.run(WATCH_FRAMES)

    def next_letters(self):
        """They go on from the text at the cursor, since nonsense would get no ghost text."""
        done = max(at for at in range(99) if self.before.endswith(self.sentence[:at]))
        if not 0 < done < len(self.sentence):
            self.sentence, done = self.random.choice(SENTENCES), 0
        gap = " " if done == 0 and self.before[-1:].strip() else ""
        return gap + self.sentence[done : done + self.random.randint(1, 16)]

    def do(self, action):
        page, shares = self.demo.page, [self.random.random() for _ in "xy"]
        if len(action) == 1:
            page.type(action)
        elif action == "#body":
            box = self.demo.box(action)
            page.click(box["x"] + shares[0] * (box["width"] - 20), box["y"] + 5 + shares[1] * 120)
        elif action[0] not in "#[":
            page.press(action)
        elif point := self.demo.middle(action):
            page.click(*point)

    def judge(self, least):
        steps, faults = self.demo.run("() => drain()")
        assert len(steps) > least, "A key did not arrive"
        for step, then in itertools.pairwise(steps):
            self.trail.append(step["action"])
            try:
                self.oracle.judge(step, then)
            except AssertionError as error:
                raise AssertionError(
                    f"Wrong text after {self.trail[-12:]}: {step} {then}"
                ) from error
        self.before = then["text"][: then["start"]]
        assert not faults, f"{faults[0]}, after {self.trail[-12:]}: {steps[-1]}"

    def write(self, count):
        """Each round is a few letters and a gesture. A third are bursts, in which nothing waits."""
        weights, kinds = zip(*GESTURES, strict=True)
        while count > 0:
            letters = self.next_letters()
            gesture = self.random.choice(self.random.choices(kinds, weights)[0])
            if self.random.random() < 0.4:
                gesture = [*gesture, "Control+End"]
            is_burst = self.random.random() < 1 / 3
            self.demo.page.type(letters)
            for action in gesture:
                if not is_burst:
                    self.demo.settle()
                self.do(action)
            if not is_burst:
                self.demo.settle()
            self.judge(len(letters))
            count -= len(letters) + len(gesture)


def test_no_text_is_lost_and_no_stale_ghost_text_shows(demo):
    writer = Writer(demo, seed=1)
    writer.write(2000)
    assert min(writer.oracle.seen.values()) >= 2 and demo.run("() => framesWithGhost") > 100


FAULTS = {
    "a key is dropped": (
        "Wrong text .*{'action': 'v'",
        "addEventListener('beforeinput', (event) => event.data === 'v' && event.preventDefault())",
    ),
    "a take eats a letter": (
        "Wrong text .*{'action': '(Tab|on ghost|Control.ArrowRight)'",
        """const command = document.execCommand.bind(document);
        document.execCommand = (...given) => (command("delete"), command(...given))""",
    ),
    "redo does nothing": (
        "Wrong text .*{'action': 'Control.Z'",
        "addEventListener('keydown', (event) => event.key === 'Z' && event.preventDefault())",
    ),
    "a move goes unseen": (
        "Ghost text shows (for another text|with a selection)",
        """addEventListener("selectionchange", (event) => event.stopPropagation(), true);
        addEventListener("keydown", (event) => event.key[3] && event.stopPropagation(), true)""",
    ),
    "ghost text is askew": (
        "Ghost text shows in another place",
        "find('[part=ghost]').parentNode.parentNode.host.style.transform = 'translateX(6px)'",
    ),
}


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
@pytest.mark.parametrize(("verdict", "fault"), FAULTS.values(), ids=FAULTS)
def test_the_oracle_finds_a_fault_that_is_put_in(demo, verdict, fault):
    writer = Writer(demo, seed=1)
    demo.run(f"() => {{ {fault} }}")
    with pytest.raises(AssertionError, match=verdict):
        writer.write(2000)
    demo.run("() => { faults.length = 0; faults.push = () => {}; }")
