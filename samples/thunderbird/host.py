"""The native-messaging host: python host.py BUNDLE PROFILE

A message is its size as a 32-bit number, then JSON with a `type`:

    start    learns                          once, first
    context  draft, subject, previous, to
    suggest  draft, id, text, after          answered with draft, id, words
    accept   draft, id, typed, words         `typed` is what the writer typed of it first
    reject   draft, id, typed
    close    draft
    learn    text, subject, previous, to
    forget                                   answered with forgot; needs no start
"""

import json
import struct
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any, BinaryIO

import edge_compose as ec

MIN_CHARS = 5  # reading a shorter suggestion takes longer than typing it
SIZE = struct.Struct("=I")

Message = dict[str, Any]


def read_messages(stream: BinaryIO) -> Iterator[bytes]:
    while len(head := stream.read(SIZE.size)) == SIZE.size:
        yield stream.read(*SIZE.unpack(head))


class Host:
    def __init__(self, bundle: Path, profile: Path, output: BinaryIO) -> None:
        self._bundle, self._profile, self._output = bundle, profile, output
        self._writing = threading.Lock()
        self._composer: ec.Composer | None = None
        self._drafts: dict[int, ec.Draft] = {}
        self._offers: dict[tuple[int, int], ec.Suggestion] = {}

    def handle(self, message: Message) -> None:
        getattr(self, f"_on_{message.pop('type')}")(**message)

    def close(self) -> None:
        if self._composer:
            self._composer.close()

    def _send(self, **message: object) -> None:
        body = json.dumps(message).encode()
        with self._writing:
            self._output.write(SIZE.pack(len(body)) + body)
            self._output.flush()

    def _started(self) -> ec.Composer:
        if self._composer is None:
            raise SystemExit("edge_compose: the host has no composer. Run the installer again.")
        return self._composer

    def _draft(self, number: int) -> ec.Draft:
        if number not in self._drafts:
            self._drafts[number] = self._started().draft()
        return self._drafts[number]

    def _on_start(self, learns: bool) -> None:
        try:
            self._composer = ec.Composer(self._bundle, profile=self._profile if learns else None)
        except ec.ProfileError:
            self._composer = ec.Composer(self._bundle)  # suggestions go on without it
            raise

    def _on_context(self, draft: int, subject: str, previous: str, to: list[str]) -> None:
        self._draft(draft).update(subject=subject, previous=previous, to=to)

    def _on_suggest(self, draft: int, id: int, text: str, after: str) -> None:
        def answer(future: Future[ec.Suggestion | None]) -> None:
            found = None if future.exception() else future.result()
            if found and draft in self._drafts:
                self._offers[draft, id] = found
            self._send(draft=draft, id=id, words=found.words if found else [])

        self._drop_offers(draft)
        self._draft(draft).request(text, after=after, min_chars=MIN_CHARS).add_done_callback(answer)

    def _drop_offers(self, draft: int) -> None:
        for key in list(self._offers):
            if key[0] == draft:
                del self._offers[key]

    def _rest(self, draft: int, id: int, typed: str) -> ec.Suggestion | None:
        offer = self._offers.get((draft, id))
        return offer and offer.remainder(typed)

    def _on_accept(self, draft: int, id: int, typed: str, words: int) -> None:
        if rest := self._rest(draft, id, typed):
            self._draft(draft).accept(rest, words)

    def _on_reject(self, draft: int, id: int, typed: str) -> None:
        if rest := self._rest(draft, id, typed):
            self._draft(draft).reject(rest)

    def _on_close(self, draft: int) -> None:
        if closing := self._drafts.pop(draft, None):
            closing.close()
        self._drop_offers(draft)

    def _on_learn(self, text: str, subject: str, previous: str, to: list[str]) -> None:
        self._started().learn(text, subject=subject, previous=previous, to=to)

    def _on_forget(self) -> None:
        if self._profile.exists():
            with ec.Composer(self._bundle, profile=self._profile, power="saver") as composer:
                composer.forget()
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
