"""What `edge-compose adapt` says before it needs PyTorch."""

import argparse
import sys

import pytest

from edge_compose import EdgeComposeError, InputError
from edge_compose._cli import adapt


def run(*options: str) -> None:
    parser = argparse.ArgumentParser()
    adapt.add_parser(parser.add_subparsers())
    arguments = parser.parse_args(["adapt", "mail.jsonl", "-o", "adapter", *options])
    arguments.run(arguments)


def test_a_missing_extra_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "edge_compose_export.training.adapt", raising=False)
    with pytest.raises(EdgeComposeError, match=r"torch.*edge-compose\[export\]"):
        run()


@pytest.mark.parametrize(
    "option", ["--minutes=0", "--minutes=nan", "--rank=-1", "--anchor-every=1", "--threads=0"]
)
def test_a_number_out_of_range_is_named(option: str) -> None:
    with pytest.raises(InputError, match=option.split("=")[0]):
        run(option)
