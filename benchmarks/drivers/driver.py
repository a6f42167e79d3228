"""Plays the steps of calls_script.py through the Python package."""

import sys
import time

import edge_compose as ec


class Player:
    composer: ec.Composer
    draft: ec.Draft
    session: ec.Session
    field: ec.Draft | ec.Session
    text = ""
    edit = ec.Edit(0, "")

    def play(self, call: str, given: list[str]) -> int:
        match call, *given:
            case "open", bundle, profile, power, *keys:
                places = {key[0]: tuple(map(float, key[1:].split())) for key in keys}
                self.composer = ec.Composer(
                    bundle,
                    threads=1,
                    profile=profile or None,
                    power="saver" if power == "saver" else "balanced",
                    keyboard=places or None,  # type: ignore[arg-type]
                )
            case ("close",):
                self.composer.close()
            case "draft", subject, previous, to:
                self.field = self.draft = self.composer.draft(
                    subject=subject, previous=previous, to=to
                )
            case "session", subject, previous, to, bar:
                self.field = self.session = self.composer.session(
                    subject=subject,
                    previous=previous,
                    to=to,
                    candidates=int(bar),
                    correct=bar != "0",
                    on_change=lambda _: None,
                )
            case ("leave",):
                self.field.close()
                self.text = ""
            case "write", text:
                self.text += text
            case ("suggest",):
                found = self.draft.suggest(self.text)
                return len(found.words) if found else 0
            case "rank", *options:
                return len(self.draft.rank(self.text, options))
            case ("edit",):
                self.session.edit(self.text)
            case ("wait",):
                view = self.session.wait()
                return len(view.candidates) + (len(view.ghost.words) if view.ghost else 0)
            case "press", key, x, y:
                self.edit = self.session.press(key, (float(x), float(y)))
            case ("apply",):
                self.text = self.text[: len(self.text) - self.edit.replaces] + self.edit.text
            case "sleep", ms:
                time.sleep(int(ms) / 1000)
            case "learn", subject, previous, to, text:
                return self.composer.learn(text, subject=subject, previous=previous, to=to)
            case "forget", text:
                return self.composer.forget(text).mails
            case "merge", path if self.composer.profile:
                return self.composer.profile.merge(path).mails
            case _:
                raise ValueError(f"There is no step {call}.")
        return 0


def main() -> None:
    player = Player()
    for line in sys.stdin.buffer:
        reply = []
        for step in line.decode()[:-1].replace("\v", "\n").split("\f"):
            call, *given = step.split("\t")
            start = time.perf_counter()
            count = player.play(call, given)
            reply.append(f"{1000 * (time.perf_counter() - start)} {count:d}")
        print(" ".join(reply), flush=True)


if __name__ == "__main__":
    main()
