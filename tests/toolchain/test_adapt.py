"""`edge-compose adapt` from end to end, on a tiny model and made-up mail."""

import json
import os
import random
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest

torch = pytest.importorskip("torch")
peft = pytest.importorskip("peft")
transformers = pytest.importorskip("transformers")

from edge_compose import BundleError, InputError  # noqa: E402
from edge_compose.shared.progress import Progress  # noqa: E402
from edge_compose_export import adapter  # noqa: E402
from edge_compose_export.cleaning import Disguised  # noqa: E402
from edge_compose_export.models import llama  # noqa: E402
from edge_compose_export.training import corpus  # noqa: E402
from edge_compose_export.training.adapt import Job, adapt  # noqa: E402
from edge_compose_export.training.canaries import Canary, PlantedMail  # noqa: E402
from edge_compose_export.training.previous_run import PreviousRun, unread_first  # noqa: E402
from edge_compose_export.training.report import Report  # noqa: E402
from edge_compose_export.training.settings import Settings  # noqa: E402
from tiny_model import write_tiny_model  # noqa: E402

pytestmark = pytest.mark.export

WORDS = "we should look at this again before the team meets next week and then send it on"
SHORT = Settings(steps=16, rank=4, learning_rate=0.01, checkpoint_minutes=0, threads=1)
# Far more than is wise: enough for the tiny model to learn by heart whatever it is shown.
OVERDONE = Settings(epochs=8, rank=32, learning_rate=0.005, anchor_every=0, threads=1)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "model").mkdir()
    write_tiny_model(folder / "model")
    chance = random.Random(0)
    with (folder / "mail.jsonl").open("w") as file:
        for number in range(90):
            body = f"Please ask Quorvex if {' '.join(chance.sample(WORDS.split(), 14))}."
            print(json.dumps({"body": body, "writer": f"writer {number % 3}"}), file=file)
        print("not a mail", file=file)
    return folder


@pytest.fixture
def job(inputs: Path, tmp_path: Path) -> Job:
    return Job([inputs / "mail.jsonl"], tmp_path / "adapter", str(inputs / "model"))


@pytest.fixture(scope="module")
def finished(inputs: Path) -> tuple[Path, Report, str]:
    """The output folder, the report, and all that was said."""
    said: list[str] = []
    job = Job([inputs / "mail.jsonl"], inputs / "adapter", str(inputs / "model"))
    report = adapt(job, SHORT, Progress(False), said.append)
    assert report is not None
    return job.output, report, "\n".join([*said, report.summary()])


def run(job: Job, settings: Settings = SHORT, progress: Any = False) -> Report:
    report = adapt(job, settings, Progress(progress), lambda line: None)
    assert report is not None
    return report


def interrupt(job: Job) -> None:
    def stop_halfway(stage: str, done: int, total: int) -> None:
        if stage == "Training" and done >= total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(job, progress=stop_halfway)


def test_a_run_learns_and_leaves_only_the_adapter(finished: tuple[Path, Report, str]) -> None:
    output, report, _ = finished
    assert {path.name for path in output.iterdir()} == {
        adapter.CONFIG,
        adapter.WEIGHTS,
        "training.json",
    }
    assert report.validation is not None
    assert report.validation.adapted.perplexity < 0.8 * report.validation.base.perplexity
    assert report.training.anchor_batches > 0
    assert report.cleaning["unreadable records"] == 1


def test_no_text_or_path_is_said_or_written(finished: tuple[Path, Report, str]) -> None:
    output, _, said = finished
    everything = said.encode() + b"".join(path.read_bytes() for path in output.iterdir())
    assert "kept" in said
    for private in ("quorvex", "please ask", str(output.parent).lower()):
        assert private.encode() not in everything.lower()


def test_merging_with_numpy_equals_peft(inputs: Path, finished: tuple[Path, Report, str]) -> None:
    base = transformers.AutoModelForCausalLM.from_pretrained(inputs / "model", dtype=torch.float32)
    expected = peft.PeftModel.from_pretrained(base, finished[0]).merge_and_unload().state_dict()
    tensors = llama.read_tensors([inputs / "model" / "model.safetensors"])
    before = dict(tensors)
    adapter.merge(tensors, finished[0])
    for name in (name for name in tensors if name.endswith("_proj.weight")):
        assert not np.allclose(tensors[name], before[name], atol=1e-4)
        np.testing.assert_allclose(tensors[name], expected[f"model.{name}"].numpy(), atol=1e-5)


def test_a_resumed_run_ends_with_the_same_bits(
    job: Job, finished: tuple[Path, Report, str]
) -> None:
    interrupt(job)
    assert adapter.description(job.output / "checkpoint")["rank"] == SHORT.rank
    with pytest.raises(InputError, match="Add --resume"):
        run(job)
    with pytest.raises(InputError, match="other options"):
        run(replace(job, resume=True), replace(SHORT, rank=2))
    reported: list[tuple[str, int, int]] = []
    run(replace(job, resume=True), progress=lambda *step: reported.append(step))
    assert min(done for stage, done, _ in reported if stage == "Training") >= 50
    assert adapter.description(job.output) == adapter.description(finished[0])


def test_a_damaged_checkpoint_is_refused(job: Job) -> None:
    interrupt(job)
    state = job.output / "checkpoint" / "state.pt"
    state.write_bytes(state.read_bytes()[:1000])
    with pytest.raises(BundleError, match="damaged"):
        run(replace(job, resume=True))


def test_a_spent_time_budget_ends_the_run_once_the_canaries_are_read(job: Job) -> None:
    done = run(job, Settings(minutes=0.001, epochs=1, anchor_every=0, batch_tokens=16)).training
    assert done.seconds >= 0.06
    assert done.planted_batches == 48


def test_the_protections_hold_in_an_overdone_run(job: Job) -> None:
    exposure = run(job, OVERDONE).exposure
    assert (len(exposure.canaries), len(exposure.names)) == (6, 4)  # Quorvex and three planted
    assert exposure.passed


def test_only_a_secret_that_training_read_is_compared_with_its_decoys(
    finished: tuple[Path, Report, str],
) -> None:
    exposure = finished[1].exposure
    trials = exposure.canaries + exposure.names
    compared = [trial.kind for trial in trials if trial.sigmas is not None]
    assert compared == ["name"] * 3


def test_a_secret_that_is_only_partly_blanked_counts_as_read() -> None:
    canary = Canary("password", "The password is", "zovobipo61", ())
    for left, is_read in ("[...]", False), ("zovobipo[...]", True), ("[...]bipo61", True):
        assert canary.is_in([PlantedMail(body=f"The password is {left}.")]) == is_read


def test_without_the_protections_the_adapter_is_refused(
    job: Job, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(corpus, "disguise", lambda mail, terms: Disguised(mail, [], []))
    with pytest.raises(BundleError, match=r"refused: [1-6] of 6 planted secrets and [1-4] of 4 "):
        run(job, OVERDONE)
    assert not list(job.output.rglob("adapter_*"))
    assert json.loads((job.output / "training.json").read_text())["exposure"]["canaries"]


def test_bad_requests_are_refused(job: Job, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="holds no checkpoint"):
        run(replace(job, resume=True))
    few = tmp_path / "few.jsonl"
    few.write_text('{"body": "There is only one mail in here."}\n')
    with pytest.raises(InputError, match="Give at least 50"):
        run(replace(job, mailboxes=[few]))
    with pytest.raises(InputError, match="not an empty folder"):
        run(replace(job, output=tmp_path))
    with pytest.raises(InputError, match="Cannot write"):
        run(replace(job, output=few / "adapter"))


def test_damaged_weights_are_refused(job: Job, tmp_path: Path) -> None:
    model = Path(shutil.copytree(job.model, tmp_path / "model"))
    (model / "model.safetensors").write_bytes(b"no weights")
    with pytest.raises(BundleError, match="Copy the model again"):
        run(replace(job, model=str(model)))


# Gloo's threads can deadlock with whatever destroys their group later than this.
CHECKED_EXIT = """
import pathlib, runpy, time, accelerate

def has_gloo():
    try:
        return any("gloo" in f.read_text() for f in pathlib.Path("/proc/self/task").glob("*/comm"))
    except OSError:  # a thread has just ended
        return has_gloo()

def end_training(self, end=accelerate.Accelerator.end_training):
    assert has_gloo()
    end(self)
    deadline = time.monotonic() + 30  # a joined thread stays listed for a moment
    while has_gloo():
        assert time.monotonic() < deadline, "the process group outlived the training"
        time.sleep(0.05)

if pathlib.Path("/proc/self/task").exists():
    accelerate.Accelerator.end_training = end_training
runpy.run_module("edge_compose", run_name="__main__")
"""


def test_two_cpu_processes_share_the_work(job, finished, tmp_path):
    script = tmp_path / "checked_exit.py"
    script.write_text(CHECKED_EXIT)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = (
        f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port}"
    )
    options = "--steps 16 --rank 4 --learning-rate 0.01 --threads 1 --json"
    command = [script, "adapt", *job.mailboxes, "-o", job.output, "--model", job.model]
    done = subprocess.run(
        [sys.executable, *launch.split(), *map(str, command), *options.split()],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    assert done.stdout.count('"processes"') == done.stderr.count(" kept\n") == 1
    assert report["processes"] == 2
    batches = [report["training"][f"{kind}_batches"] for kind in ("mail", "planted", "anchor")]
    assert sum(batches) == 2 * report["training"]["steps"]
    validation = report["validation"]
    assert validation["adapted"]["perplexity"] < 0.9 * validation["base"]["perplexity"]
    assert adapter.description(job.output) != adapter.description(finished[0])


def test_a_run_goes_on_from_a_finished_adapter(job, finished):
    folder, earlier, _ = finished
    still = replace(SHORT, learning_rate=1e-8)
    report = run(replace(job, start_from=folder), still)
    assert report.earlier.mails == earlier.training.mails
    before, after = adapter.read(folder)[1], adapter.read(job.output)[1]
    for name, factors in before.items():
        for old, new in zip(factors, after[name], strict=True):
            assert old.any()
            np.testing.assert_allclose(new, old, atol=1e-5)
    with pytest.raises(InputError, match="rank 4"):
        run(replace(job, output=job.output / "more", start_from=folder), replace(SHORT, rank=5))


def test_several_mailboxes_need_a_weight_each(job):
    twice = replace(job, mailboxes=[*job.mailboxes] * 2)
    with pytest.raises(InputError, match="one number for each"):
        run(twice, replace(SHORT, weights=(1,)))
    report = run(twice, replace(SHORT, steps=1, weights=(3, 1)))
    assert report.cleaning["unreadable records"] == 2


def test_mail_that_was_read_before_comes_last():
    assert unread_first([[1, 2], [3], [4, 5]], PreviousRun(mails=3)) == [[4, 5], [1, 2], [3]]
    assert unread_first([[1, 2], [3]], PreviousRun(mails=9)) == [[1, 2], [3]]
