"""Mail as the tokens that the runtime would feed, each with what the model may learn from it."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from edge_compose.mail import Mail

from ..arrays import Tokens
from ..cleaning import Disguised, Terms
from ..models.config import read_shape
from ..models.source import Source
from ..models.vocabulary import Vocabulary, read_vocabulary
from ..sample_mail import FIELDS, encode_mail

MAX_BODY_TOKENS = 176  # about the window that the runtime reads

# Targets other than a token.
NOTHING = -1
SOME_NAME = -2


@dataclass(frozen=True, repr=False)
class Example:
    """Tokens have the source model's numbers. `targets[i]` is to be predicted after `tokens[i]`."""

    tokens: Tokens
    targets: Tokens

    def __len__(self) -> int:
        return len(self.tokens)

    def learned(self) -> int:
        return int((self.targets != NOTHING).sum())


class Encoder:
    def __init__(self, vocabulary: Vocabulary, first_token: int) -> None:
        self._tokenizer = vocabulary.tokenizer()
        self._source_ids = vocabulary.source_ids
        self._first_token = first_token
        self.pieces = [vocabulary.pieces[token] for token in np.argsort(vocabulary.source_ids)]

    @staticmethod
    def of(source: Source) -> "Encoder":
        """Refuses a model that `export` would refuse."""
        shape = read_shape(source.read_json("config.json"))
        vocabulary = read_vocabulary(source.read_json("tokenizer.json"), shape.tokens)
        return Encoder(vocabulary, vocabulary.first_id(shape.first_token))

    @staticmethod
    def in_own_numbers(vocabulary: Vocabulary, first_token: int) -> "Encoder":
        """For a model whose rows are in the runtime's order."""
        return Encoder(
            replace(vocabulary, source_ids=np.arange(len(vocabulary.pieces))), first_token
        )

    def encode(self, mail: Mail) -> tuple[list[int], list[int]]:
        """The first token with the context, and the body."""
        fields = {name: getattr(mail, name) for name in (*FIELDS, "body")}
        context, body = encode_mail(self._tokenizer, fields)
        return (
            [self._first_token, *self._source_ids[context].tolist()],
            self._source_ids[body].tolist(),
        )

    def example(self, disguised: Disguised) -> Example:
        context, whole = self.encode(disguised.mail)
        body = whole[:MAX_BODY_TOKENS]
        targets = np.array(body, np.int64)
        ends = np.cumsum([len(self.pieces[token]) for token in body])

        def token_at(character: int, side: int = 0) -> int:
            byte = len(disguised.mail.body[:character].encode()) - side
            return int(np.searchsorted(ends, byte, side="right"))

        for start, end in disguised.hidden:
            targets[token_at(start) : token_at(end, 1) + 1] = NOTHING
        for start, _ in disguised.names:
            targets[token_at(start) : token_at(start) + 1] = SOME_NAME
        return Example(
            np.array((context + body)[:-1], np.int64),
            np.concatenate([np.full(len(context) - 1, NOTHING), targets]),
        )

    def name_starts(self, terms: Terms) -> NDArray[np.bool_]:
        """The tokens with which a name may begin."""
        words = (re.fullmatch(rb" ?([A-Z][A-Za-z]*)", piece) for piece in self.pieces)
        return np.array(
            [
                word is not None
                and (not terms.is_ordinary(text := word[1].decode()) or _is_initial(text))
                for word in words
            ]
        )


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word not in "AI"
