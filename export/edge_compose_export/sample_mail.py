"""A language's mail, as tokens. Nobody in the shipped mail exists."""

import itertools
import json

from edge_compose.shared import native

from .language import ENGLISH, FIELDS, Language, Mail

__all__ = ["FIELDS", "calibration_openings", "check_texts", "encode_mail"]


def encode_mail(
    tokenizer: native.Tokenizer, mail: Mail, language: Language = ENGLISH
) -> tuple[list[int], list[int]]:
    """The context as the runtime renders it, and the body."""
    fields = (mail.get(field, "") for field in FIELDS)
    context = tokenizer.encode_context(json.dumps(language.context_template()), *fields)
    return context, tokenizer.encode(native.normalise(mail["body"]))


def calibration_openings(
    tokenizer: native.Tokenizer, language: Language = ENGLISH
) -> list[list[int]]:
    """Each context with two ways to begin, for the model to continue."""
    seeds = language.openings()
    starts = itertools.cycle(seeds["starts"])
    mails = (
        context | {"body": next(starts).replace("{name}", context.get("to", seeds["everyone"]))}
        for context in seeds["contexts"] * 2
    )
    texts = (encode_mail(tokenizer, mail, language) for mail in mails)
    return [context + body for context, body in texts]


def check_texts(
    tokenizer: native.Tokenizer, language: Language = ENGLISH
) -> list[tuple[list[int], list[int]]]:
    return [encode_mail(tokenizer, mail, language) for mail in language.check_mail()]
