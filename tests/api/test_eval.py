"""`edge-compose eval`: its arithmetic on a scripted draft, and its output on the tiny model."""

import json
import re

import pytest

from edge_compose._cli import main
from edge_compose.evaluation.figures import Resampler, typing_figures
from edge_compose.evaluation.typist import is_right, type_mail
from support import made_up, run_python

BODY = "Hi <b>Quillon</b>, we could meet at the <script> on Friday"


class Scripted:
    def __init__(self, answers):
        self._answers = answers

    def suggest(self, typed, style=None):
        text = self._answers.get(typed)
        return text and made_up(re.findall(r" ?\S+", text))

    def accept(self, suggestion, words):
        pass


@pytest.mark.parametrize(
    ("body", "text", "right"),
    [
        ("can go", "can", True),
        ("cannot", "can", False),
        ("can’t", "can", False),
        ("好的", "好", True),
    ],
)
def test_a_suggestion_must_end_with_a_word(body, text, right):
    assert is_right(body, 0, text) == right


def test_figures():
    draft = Scripted({"t": "here", "th": "ere", "tha": "nk you"})
    typed = [type_mail(draft, body) for body in ("thank you!", "so long...")]
    figures = typing_figures(typed, Resampler(2))
    values = {
        name: figure and figure.value for name, figure in figures.items() if "_ms" not in name
    }
    assert values == pytest.approx(
        {
            "saved": 5 / 20,
            "precision": 1 / 3,
            "first_word": 1 / 3,
            "coverage": 3 / 15,
            "exact_match_1": 0,
            "exact_match_2": 1,
            "exact_match_3": None,
            "exact_match_4": None,
            "chars_per_accepted": 6,
            "multi_word_share": 1 / 3,
            "long_share": 0,
            "wrong_per_100_chars": 10,
            "calibration_error": 0.9 - 1 / 3,
            "first_word_calibration_error": 0.9 - 1 / 3,
        }
    )
    assert (figures["saved"].low, figures["saved"].high) == (0, 0.5)


@pytest.mark.parametrize(("style", "keys_saved"), [("phrase", 6), ("cautious", 0)])
def test_the_right_start_of_a_phrase_is_taken_for_a_key_a_word(style, keys_saved):
    draft = Scripted({"t": "hank you so much"})
    figures = typing_figures([type_mail(draft, "thank you all", style=style)], Resampler(1))
    assert figures["saved"].value == pytest.approx(keys_saved / 13)
    assert (figures["first_word"].value, figures["precision"].value) == (1, 0)


@pytest.fixture
def evaluate(tiny_bundle, tmp_path, capsys):
    mail, report = tmp_path / "mail.jsonl", tmp_path / "report.html"
    mail.write_text(f"{json.dumps({'body': BODY})}\nnot a mail\n" * 2)

    def run(*options):
        common = ["--bundle", str(tiny_bundle), "--threshold=0", "--report", str(report)]
        assert main(["eval", str(mail), *common, *options]) == 0
        return capsys.readouterr().out, report.read_text("utf-8")

    return run


def test_output_holds_no_mail_and_the_page_loads_nothing(evaluate, bundle_copy, caplog):
    printed, page = evaluate("--json", "--compare", str(bundle_copy))
    first, second = json.loads(printed)["results"]
    assert (first["characters"], first["bundle"], second["bundle"]) == (
        2 * len(BODY),
        "bundle",
        "copy",
    )
    assert first["figures"]["perplexity"] == second["figures"]["perplexity"]
    assert "line 2" in caplog.text
    assert not re.search("Quillon|Friday", printed + page + caplog.text)
    assert page.count("<svg") == 3
    assert not re.search(r'src=|href="[^#]|url\([^#]|<script|\bnan\b', page)


def test_examples_are_escaped(evaluate):
    printed, page = evaluate("--examples=200")
    assert "Keystrokes saved" in printed
    assert "&lt;b&gt;Quillon" in page
    assert not re.search("<b>Quillon|<script", page)


def test_a_silent_bundle_has_no_precision(evaluate):
    assert re.search("Precision +none", evaluate("--threshold=1")[0])


def test_a_report_without_matplotlib_names_the_extra(tmp_path):
    script = """
    import sys
    from edge_compose._cli import main
    sys.modules["matplotlib"], sys.stderr = None, sys.stdout
    assert main(["eval", "mail.jsonl", "--report", sys.argv[1]]) == 2
    """
    assert "edge-compose[report]" in run_python(script, tmp_path / "report.html")
