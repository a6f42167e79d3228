"""What the demo's draft must hold after each key and click, and where ghost text may be."""

from difflib import SequenceMatcher

# Notes the state as each key or click arrives, so that a burst is judged key by key too.
RECORD = """() => {
    const body = find("#body"), steps = [];
    const words = (text) => text.replace(/\\s/g, "");
    window.knowsTheText = () => {
        const { value, selectionStart: start, selectionEnd: end } = body;
        const [before = "", after = ""] = window.told ?? [];
        return document.activeElement === body && start === end &&
            before.split("\\n").at(-1) === value.slice(0, start).split("\\n").at(-1) &&
            words(before) === words(value.slice(0, start)) &&
            words(after) === words(value.slice(end));
    };
    const state = () => ({
        text: body.value, start: body.selectionStart, end: body.selectionEnd,
        focus: document.activeElement.id, drawn: find("[part=ghost]")?.textContent ?? "",
        view: knowsTheText() ? session.view : null,
    });
    const note = (action, more) => steps.push({ action, ...state(), inputs: [], ...more });
    const on = (name, call) => addEventListener(name, call, true);
    on("keydown", ({ key, ctrlKey, altKey }) => {
        if (["Control", "Alt", "Shift"].includes(key)) return;
        note(`${ctrlKey ? "Control+" : altKey ? "Alt+" : ""}${key}`);
    });
    on("pointerdown", ({ clientX: x, clientY: y, target }) => {
        const box = find("[part=ghost]")?.parentNode.getBoundingClientRect() ?? {};
        const isNear = x > box.left - 9 && x < box.right + 9 &&
            y > box.top - 9 && y < box.bottom + 9;
        note(target.shadowRoot ? "on ghost" : isNear ? "by ghost" : "pointer");
    });
    on("click", ({ target, detail }) => {
        const button = target.closest("button");
        if (!button || (button.id && detail > 1)) return;
        note(button.id || `Alt+${[...find("#bar").children].indexOf(button) + 1}`);
    });
    on("input", ({ inputType }) => steps.at(-1).inputs.push([inputType, body.value]));
    const { press } = Session.prototype;
    Session.prototype.press = function (key) {
        return (steps.at(-1).edit = press.call(this, key));
    };
    window.drain = () => [[...steps.splice(0), state()], faults.splice(0)];
}"""

# An observer of sizes is called after a frame's other scripts, just before it is painted.
WATCH_FRAMES = """() => {
    const body = find("#body"), make = (name) => document.createElement(name);
    const [twin, rest, pulse, start] = [make("div"), make("span"), make("div"), new Text()];
    twin.append(start, rest);
    rest.append("");
    document.body.append(twin, pulse);
    const cursor = () => {
        const box = body.getBoundingClientRect(), style = getComputedStyle(body);
        twin.style.cssText = `position: fixed; visibility: hidden; white-space: pre-wrap;
            overflow-wrap: break-word; padding: ${style.padding}; width: ${body.clientWidth}px;
            left: ${box.left}px; top: ${box.top - body.scrollTop}px`;
        start.data = body.value.slice(0, body.selectionStart);
        rest.firstChild.data = `\\u2060${body.value.slice(body.selectionStart)}`;
        const { left, top, height } = rest.getClientRects()[0];
        return { x: Math.min(left, box.right - parseFloat(style.paddingRight)), top, height };
    };
    const isAtCursor = (drawn) => {
        const { x, top, height } = cursor(), box = drawn.parentNode.getBoundingClientRect();
        if (getComputedStyle(drawn.parentNode).boxShadow !== "none") {  // a chip, beside the line
            const gap = Math.max(box.top - top - height, top - box.bottom);
            return gap >= 0 && gap < height && x > box.left - 12 && x < box.right + 12;
        }
        const first = [...drawn.getClientRects()].find((one) => one.width);
        const down = first.top - top;
        const isWrapped = down > height - 2 && down < 2 * height && first.left < box.left + 2;
        return isWrapped || (Math.abs(down) < 0.5 && Math.abs(first.left - x) < 2);
    };
    const faultOf = (drawn) => {
        if (document.activeElement !== body) return "without the focus";
        if (body.selectionStart !== body.selectionEnd) return "with a selection";
        const { ghost } = session.view;
        if (!knowsTheText() || ghost?.text !== drawn.textContent) return "for another text";
        if (!told[0].endsWith(ghost.fragment)) return "for another word";
        return isAtCursor(drawn) ? null : "in another place";
    };
    window.framesWithGhost = 0;
    new ResizeObserver(() => {
        const drawn = find("[part=ghost]");
        if (!drawn?.textContent) return;
        window.framesWithGhost += 1;
        const fault = faultOf(drawn);
        if (fault) faults.push(`Ghost text shows ${fault}: ${drawn.textContent}`);
    }).observe(pulse);
    const beat = (width) => {
        pulse.style.cssText = `position: fixed; width: ${width}px`;
        requestAnimationFrame(() => beat(3 - width));
    };
    beat(1);
}"""

MOST_LETTERS_MENDED = 5  # by one key, which may correct two words
KEYS = {"Enter": "\n", "Backspace": "\b"}


def applied(step, edit, text=None):
    """The text before and after the cursor."""
    before, after = step["text"][: step["start"]], step["text"][step["end"] :]
    assert before.endswith(edit["replaced"]) and after.startswith(edit["replacedAfter"])
    kept = before.removesuffix(edit["replaced"])
    return kept + (text or edit["text"]), after.removeprefix(edit["replacedAfter"])


def letters_lost(old, new):
    kept = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return len(old) - sum(block.size for block in kept)


def after_key(step, key):
    before, after = step["text"][: step["start"]], step["text"][step["end"] :]
    edit = step.get("edit")
    if edit and (edit["text"] if key == "\b" else edit["replaces"] or edit["text"] != key):
        assert letters_lost(edit["replaced"], edit["text"]) <= MOST_LETTERS_MENDED
        return applied(step, edit)
    if key == "\b":
        return (before if step["start"] < step["end"] else before[:-1]), after
    return before + key, after


def after_pick(step, candidate):
    """One space follows the word, unless a space or a closing mark does already."""
    before, after = applied(step, candidate)
    if after.startswith(" "):
        return [(before, after), (before + " ", after[1:])]
    return [(before + " ", after), *([(before, after)] if after[:1] in {*".,?\n"} else [])]


class Oracle:
    def __init__(self):
        self.past, self.future, self.written = [""], [], set()
        self.is_emptied_by_redo = False
        self.before_take = None  # the text that the next undo must give
        self.seen = dict.fromkeys(["taken", "picked", "corrected", "undone", "redone"], 0)

    def judge(self, step, then):
        """`then` is the state that the step has left."""
        self.written.add(step["text"])
        kinds = [kind for kind, _ in step["inputs"]]
        if step["action"] == "Control+z":
            self.judge_undo(step["text"], then["text"], "historyUndo" in kinds)
        elif step["action"] == "Control+Z":
            self.judge_redo(step["text"], then["text"])
        else:
            self.judge_edit(step, then)
            if kinds:
                self.future.clear()
                self.past += [text for _, text in step["inputs"]]

    def judge_undo(self, old, new, has_undone):
        """How much typing makes one step is the browser's choice."""
        assert has_undone or old == new == ""
        assert self.before_take in (None, new) and new in self.past
        self.before_take = None
        while self.past[-1] != new:
            self.past.pop()
        if has_undone:
            self.future.append(old)
            self.seen["undone"] += 1

    def judge_redo(self, old, new):
        expected = self.future.pop() if self.future else old
        # In a plain field too, Chromium redoes nothing more once a redo has emptied it.
        assert new == expected or (self.is_emptied_by_redo and new == "")
        self.is_emptied_by_redo = new == "" and (old != "" or self.is_emptied_by_redo)
        self.past.append(new)
        self.seen["redone"] += new != old

    def judge_edit(self, step, then):
        action, text = step["action"], step["text"]
        left = then["text"][: then["start"]], then["text"][then["end"] :]
        view = step["view"] or {"ghost": None, "candidates": []}
        key, ghost, is_changed = KEYS.get(action, action), view["ghost"], then["text"] != text
        if step["inputs"]:
            self.before_take = None
        if len(key) == 1:
            assert left == after_key(step, key) and then["start"] == then["end"]
            self.seen["corrected"] += key != "\b" and bool(step.get("edit", {}).get("replaces"))
        elif action == "Delete":
            assert (
                then["text"] == text[: step["start"]] + text[max(step["end"], step["start"] + 1) :]
            )
        elif ghost and action in ("Tab", "Control+ArrowRight", "on ghost", "by ghost"):
            assert is_changed or action == "by ghost" or step["drawn"] != ghost["text"]
            if is_changed:
                piece = ghost["words"][0] if action == "Control+ArrowRight" else None
                assert left == applied(step, ghost, piece)
                self.before_take = text
                self.seen["taken"] += 1
        elif action.startswith("Alt+") and (picked := view["candidates"][int(action[4]) - 1 :]):
            assert left in after_pick(step, picked[0])
            self.seen["picked"] += 1
        elif action in ("new", "back"):
            assert then["text"] in (self.written - {""} if action == "back" else [""])
        else:
            assert not is_changed
