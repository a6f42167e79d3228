from pathlib import Path

from public_names import public_facts

RELEASED = Path(__file__).parents[1] / "fixtures" / "public_names.txt"
# None now stands for the style's own limit, which is 8 in the released style.
RESTATED = {"Draft.suggest(max_words) defaults to 8"}


def test_every_released_name_argument_and_option_is_still_there():
    released = set(RELEASED.read_text("utf-8").splitlines())
    assert released - public_facts() == RESTATED
