"""The report's three plots, as inline SVG, so that the page loads nothing."""

import io
from collections.abc import Iterator, Sequence

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, ScalarFormatter

from .evaluate import Result

# The page's legend has the same colours.
_COLOURS = "#2a7ad2", "#d9730d"
_GREY = "#888888"  # reads on a light page and on a dark one


def saved_against_precision(results: Sequence[Result]) -> str:
    axes = _axes("Precision", "Keystrokes saved")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    for colour, result in _coloured(results):
        curve = result.curve
        axes.plot([p.precision for p in curve], [p.saved for p in curve], ".-", color=colour)
        if (precision := result.figures["precision"]) and (saved := result.figures["saved"]):
            axes.plot(precision.value, saved.value, "o", ms=11, fillstyle="none", color=colour)
    return _svg(axes)


def calibration(results: Sequence[Result]) -> str:
    axes = _axes("Confidence", "Right")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.axline((1, 1), slope=1, color=_GREY, linestyle="--", linewidth=1)
    for colour, result in _coloured(results):
        bins = result.reliability
        axes.plot([b.confidence for b in bins], [b.right for b in bins], ".-", color=colour)
    return _svg(axes)


def latency(results: Sequence[Result]) -> str:
    axes = _axes("Milliseconds", "Keys answered")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(ScalarFormatter())
    for colour, result in _coloured(results):
        times = result.latency_percentiles_ms
        axes.plot(times, [rank / 100 for rank in range(1, len(times) + 1)], color=colour)
    return _svg(axes)


def _coloured(results: Sequence[Result]) -> Iterator[tuple[str, Result]]:
    return zip(_COLOURS, results, strict=False)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(4.2, 3.3), layout="constrained").add_subplot(frameon=False)
    axes.set_xlabel(across, color=_GREY)
    axes.set_ylabel(up, color=_GREY)
    axes.tick_params(which="both", colors=_GREY, length=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color=_GREY, alpha=0.25)
    return axes


def _svg(axes: Axes) -> str:
    figure, text = axes.figure, io.StringIO()
    assert isinstance(figure, Figure)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(text, format="svg", transparent=True)
    return text.getvalue()[text.getvalue().index("<svg") :]
