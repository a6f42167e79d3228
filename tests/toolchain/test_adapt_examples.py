"""What training reads, in which order, and what it is told to learn."""

from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("peft")

from edge_compose.mail import Mail  # noqa: E402
from edge_compose.shared.progress import Progress  # noqa: E402
from edge_compose_export.cleaning import Terms, disguise  # noqa: E402
from edge_compose_export.models.source import Source  # noqa: E402
from edge_compose_export.training.anchors import write_anchors  # noqa: E402
from edge_compose_export.training.batches import Batch, by_turns, group, mixed  # noqa: E402
from edge_compose_export.training.examples import (  # noqa: E402
    NOTHING,
    SOME_NAME,
    Encoder,
    Example,
)
from edge_compose_export.training.model import MailStudent  # noqa: E402
from tiny_model import write_tiny_model  # noqa: E402

pytestmark = pytest.mark.export

MAIL = Mail(subject="news", body="we met — and asked Zoë about the frobnitz too")
TERMS = Terms([MAIL])


@pytest.fixture(scope="module")
def source(tmp_path_factory: pytest.TempPathFactory) -> Source:
    folder: Path = tmp_path_factory.mktemp("model")
    write_tiny_model(folder)
    return Source("tiny", folder, None)


@pytest.fixture(scope="module")
def encoder(source: Source) -> Encoder:
    return Encoder.of(source)


@pytest.fixture(scope="module")
def student(source: Source, encoder: Encoder) -> MailStudent:
    return MailStudent(source, 2, encoder.name_starts(TERMS))


def filled(length: int, token: int = 1) -> Example:
    return Example(np.full(length, token), np.full(length, token))


def test_only_the_ordinary_words_of_the_body_are_targets(encoder: Encoder) -> None:
    example = encoder.example(disguise(MAIL, TERMS))
    learned = example.targets >= 0
    text = b"".join(encoder.pieces[token] for token in example.targets[learned]).decode()
    assert " ".join(text.split()) == "we met — and asked about the too"
    assert (example.targets == SOME_NAME).sum() == 1
    assert np.array_equal(example.targets[:-1][learned[:-1]], example.tokens[1:][learned[:-1]])


def test_the_loss_at_a_name_favours_no_name(encoder: Encoder, student: MailStudent) -> None:
    example = encoder.example(disguise(MAIL, TERMS))
    (place,) = np.flatnonzero(example.targets == SOME_NAME)
    targets = np.where(example.targets == SOME_NAME, SOME_NAME, NOTHING)
    batch = Batch.of([Example(example.tokens, targets)])
    with torch.no_grad():
        chances = student.log_chances(student.hidden(batch.tokens)[0, place]).exp()
        unused = student.name_starts.clone()
        unused[batch.tokens[0]] = False
        assert float(student(batch)) == pytest.approx(-float(chances[unused].sum().log()), rel=1e-4)


def test_anchors_cost_nothing_until_the_adapter_moves(source: Source, encoder: Encoder) -> None:
    student = MailStudent(source, 2, encoder.name_starts(TERMS))
    anchors = write_anchors(student, encoder, 10, 0, Progress(False))
    assert len(anchors) == 10
    with torch.no_grad():
        assert max(float(student(batch).max()) for batch in anchors) < 1e-4
        for weight in (weight for weight in student.parameters() if weight.requires_grad):
            weight.normal_()
        assert float(student(anchors[0]).mean()) > 1e-3


def test_writers_take_turns() -> None:
    examples = [("prolific", filled(5, 1))] * 20 + [("rare", filled(5, 2))] * 2
    order = [int(example.tokens[0]) for example in by_turns(examples, seed=0)]
    assert order == [1, 2, 1, 2] + [1] * 18


def test_mailboxes_are_read_by_weight_until_each_runs_out() -> None:
    mailboxes = [[[filled(5, token)] for _ in range(size)] for token, size in ((1, 12), (2, 3))]

    def order(weights):
        return "".join(str(batch[0].tokens[0]) for batch in mixed(mailboxes, weights))

    assert order((1, 2)) == "212211111111111"
    assert order(None) == "112111121111211"


def test_batches_hold_every_example_and_little_padding() -> None:
    lengths = np.random.default_rng(0).integers(10, 200, 2000)
    groups = group([filled(length) for length in lengths], tokens=448, seed=0)
    assert sorted(len(example) for rows in groups for example in rows) == sorted(lengths)
    assert sum(Batch.of(rows).tokens.numel() for rows in groups) < 1.02 * lengths.sum()
