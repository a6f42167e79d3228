"""The native-messaging host: python host.py BUNDLE PROFILE

A message is its size as a 32-bit number, then JSON with a `type`:

    start    learns                          once, first
    context  draft, subject, previous, to, cc, sender
    edit     draft, id, before, after        a view is sent as draft, id, words, sure, replaces
    take     draft, words                    only as feedback: the add-on inserts them itself
    dismiss  draft
    pause    draft
    close    draft
    learn    text, subject, previous, to, cc
    forget                                   answered with forgot; needs no start
"""

import json
import struct
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import edge_compose as ec

SIZE = struct.Struct("=I")

Message = dict[str, Any]


def read_messages(stream: BinaryIO) -> Iterator[bytes]:
    while len(head := stream.read(SIZE.size)) == SIZE.size:
        yield stream.read(*SIZE.unpack(head))


class Host:
    def __init__(self, bundle: Path, profile: Path, output: BinaryIO) -> None:
        self._bundle, self._profile, self._output = bundle, profile, output
        # It keeps a view together with the id of its text, and a message in one piece.
        self._lock = threading.RLock()
        self._composer: ec.Composer | None = None
        self._sessions: dict[int, ec.Session] = {}
        self._edit_ids: dict[int, int] = {}

    def handle(self, message: Message) -> None:
        getattr(self, f"_on_{message.pop('type')}")(**message)

    def close(self) -> None:
        if self._composer:
            self._composer.close()

    def _send(self, **message: object) -> None:
        body = json.dumps(message).encode()
        with self._lock:
            self._output.write(SIZE.pack(len(body)) + body)
            self._output.flush()

    def _started(self) -> ec.Composer:
        if self._composer is None:
            raise SystemExit("edge_compose: the host has no composer. Run the installer again.")
        return self._composer

    def _session(self, draft: int) -> ec.Session:
        if draft not in self._sessions:
            self._sessions[draft] = self._started().session(on_change=lambda _: self._show(draft))
        return self._sessions[draft]

    def _show(self, draft: int) -> None:
        with self._lock:
            if draft in self._edit_ids:
                ghost = self._sessions[draft].view.ghost
                words, sure, cut = (
                    (ghost.words, ghost.sure, ghost.replaces) if ghost else ((), 0, 0)
                )
                edit = self._edit_ids[draft]
                self._send(draft=draft, id=edit, words=words, sure=sure, replaces=cut)

    def _on_start(self, learns: bool) -> None:
        try:
            self._composer = ec.Composer(self._bundle, profile=self._profile if learns else None)
        except ec.ProfileError:
            self._composer = ec.Composer(self._bundle)  # suggestions go on without it
            raise

    def _on_context(self, draft: int, **context: Any) -> None:
        self._session(draft).update(**context)

    def _on_edit(self, draft: int, id: int, before: str, after: str) -> None:
        with self._lock:
            self._session(draft).edit(before, after)
            self._edit_ids[draft] = id

    def _on_take(self, draft: int, words: int) -> None:
        self._session(draft).take(words)

    def _on_dismiss(self, draft: int) -> None:
        self._session(draft).dismiss()

    def _on_pause(self, draft: int) -> None:
        self._session(draft).pause()

    def _on_close(self, draft: int) -> None:
        with self._lock:
            self._edit_ids.pop(draft, None)
        if closing := self._sessions.pop(draft, None):
            closing.close()

    def _on_learn(
        self, text: str, subject: str, previous: str, to: list[str], cc: Sequence[str] = ()
    ) -> None:
        self._started().learn(text, subject=subject, previous=previous, to=to, cc=cc)

    def _on_forget(self) -> None:
        if self._profile.exists():
            ec.Profile(self._profile).erase()
        self._send(forgot=True)


def main() -> None:
    host = Host(Path(sys.argv[1]), Path(sys.argv[2]), sys.stdout.buffer)
    try:
        for body in read_messages(sys.stdin.buffer):
            # Standard error goes to Thunderbird's console, so it must never get what was typed.
            try:
                host.handle(json.loads(body))
            except ec.EdgeComposeError as error:
                print(f"edge_compose: {error}", file=sys.stderr, flush=True)
            except Exception as error:
                print(f"edge_compose: {type(error).__name__}", file=sys.stderr, flush=True)
    finally:
        host.close()


if __name__ == "__main__":
    main()
