"""Mail written for this project, as tokens. Nobody in it exists."""

import itertools
import json
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_compose import _native

Mail = dict[str, str]
FIELDS = "subject", "previous", "to", "sender"


def _text(name: str) -> str:
    return resources.files(__package__).joinpath("data", name).read_text("utf-8")


def _read(name: str) -> Any:
    return json.loads(_text(name))


def stock_phrases() -> NDArray[np.uint8]:
    """The bundle's table. tools/mine_stock_phrases.py writes the file."""
    return np.frombuffer(_text("stock_phrases.tsv").encode(), np.uint8)


def context_template() -> dict[str, Any]:
    template: dict[str, Any] = _read("context_template.json")
    return template


def encode_mail(tokenizer: _native.Tokenizer, mail: Mail) -> tuple[list[int], list[int]]:
    """The context as the runtime renders it, and the body."""
    fields = (mail.get(field, "") for field in FIELDS)
    context = tokenizer.encode_context(json.dumps(context_template()), *fields)
    return context, tokenizer.encode(_native.normalise(mail["body"]))


def calibration_openings(tokenizer: _native.Tokenizer) -> list[list[int]]:
    """Each context with two ways to begin, for the model to continue."""
    seeds = _read("openings.json")
    starts = itertools.cycle(seeds["starts"])
    mails = (
        context | {"body": next(starts).format(name=context.get("to", "all"))}
        for context in seeds["contexts"] * 2
    )
    return [context + body for context, body in (encode_mail(tokenizer, mail) for mail in mails)]


def check_mail() -> list[Mail]:
    """Whole mails that calibration never sees."""
    return list(_read("check_mail.json"))


def check_texts(tokenizer: _native.Tokenizer) -> list[tuple[list[int], list[int]]]:
    return [encode_mail(tokenizer, mail) for mail in check_mail()]
