"""A net under every change to the judge: fixed mail, typed into the default bundle.

The adapter was trained on this model-written mail, so the figures say nothing of real mail.
"""

import itertools

import pytest

from edge_compose.evaluation.typist import type_mail
from edge_compose.mail import read_mail
from support import REPOSITORY

MAILS = list(itertools.islice(read_mail(REPOSITORY / "export/corpora/written_mail.jsonl"), 25))


# Each bound is about two points below what the bundle reaches. Bundles differ a little between
# processors, since export measures the model in floats.
@pytest.mark.real
@pytest.mark.parametrize(
    ("style", "saved", "first_word", "precision"),
    [("phrase", 0.40, 0.83, 0.665), ("cautious", 0.29, 0.88, 0.86)],
)
def test_keystrokes_saved_and_precision(real_composer, style, saved, first_word, precision):
    shown = []
    for mail in MAILS:
        context = {name: getattr(mail, name) for name in ("subject", "previous", "to", "sender")}
        with real_composer.draft(**context) as draft:
            shown += type_mail(draft, mail.body, style=style).shown
    assert sum(one.keys_saved for one in shown) / sum(len(mail.body) for mail in MAILS) >= saved
    assert sum(one.is_first_right for one in shown) / len(shown) >= first_word
    assert sum(one.is_right for one in shown) / len(shown) >= precision
