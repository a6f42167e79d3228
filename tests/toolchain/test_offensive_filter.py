"""The corpus filter drops mail with a word that the runtime would never suggest."""

import pytest

for package in ("datasketch", "faker", "py3langid", "wordfreq"):
    pytest.importorskip(package)

from edge_compose.mail import Mail  # noqa: E402
from edge_compose_export.cleaning.filters import reason_to_drop  # noqa: E402

pytestmark = pytest.mark.export


@pytest.mark.parametrize("words", ["nsfw", "Pornography", "hand\njobs", "strap-on"])
def test_an_entry_of_the_sexual_list_drops_a_mail(words: str) -> None:
    assert reason_to_drop(Mail(body=f"I think that this is about {words} again.")) == "offensive"


@pytest.mark.parametrize("words", ["analysis", "grapes", "being hard on him", "backhand jobs"])
def test_a_part_of_an_entry_does_not(words: str) -> None:
    assert reason_to_drop(Mail(body=f"I think that this is about {words} again.")) is None
