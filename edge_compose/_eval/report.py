"""The report: one page that loads nothing."""

from collections.abc import Sequence
from html import escape
from importlib import resources
from string import Template

from . import table
from .evaluate import Result
from .plot import Axis, Mark, Series, log_axis, plot, share_axis

_CLASSES = ("first", "second")


def page(results: Sequence[Result]) -> str:
    named = list(zip(_CLASSES, results, strict=False))
    heading, *rows = table.rows(results)
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    return Template(template).substitute(
        scope=table.scope(results[0]),
        legend=" ".join(f'<b class="{css}">● {escape(result.bundle)}</b>' for css, result in named),
        curve=_curve(named),
        calibration=_calibration(named),
        latency=_latency(named),
        figures=_table(heading, rows),
        examples="".join(map(_examples, results)),
    )


def _curve(named: Sequence[tuple[str, Result]]) -> str:
    series = []
    for css, result in named:
        marks = [Mark((p.precision, p.saved), f"threshold {p.threshold}") for p in result.curve]
        line = [mark.place for mark in marks]
        if (precision := result.figures["precision"]) and (saved := result.figures["saved"]):
            marks.append(Mark((precision.value, saved.value), "as set", is_main=True))
        series.append(Series(css, line, marks))
    places = [mark.place for one in series for mark in one.marks]
    across = share_axis("Precision", [x for x, _ in places])
    return plot(across, share_axis("Keystrokes saved", [y for _, y in places]), series)


def _calibration(named: Sequence[tuple[str, Result]]) -> str:
    series = []
    for css, result in named:
        marks = [Mark((b.confidence, b.right), f"{b.count:,} shown") for b in result.reliability]
        series.append(Series(css, [mark.place for mark in marks], marks))
    values = [value for one in series for place in one.line for value in place]
    across, up = (share_axis(title, values) for title in ("Confidence", "Right"))
    ideal = Series("ideal", [(tick, tick) for tick in across.ticks])
    return plot(across, up, [ideal, *series])


def _latency(named: Sequence[tuple[str, Result]]) -> str:
    series = [
        Series(css, [(ms, rank / 100) for rank, ms in enumerate(result.latency_percentiles_ms, 1)])
        for css, result in named
    ]
    across = log_axis("Milliseconds", [ms for one in series for ms, _ in one.line])
    return plot(across, Axis("Keys answered", [0, 0.25, 0.5, 0.75, 1], ".0%"), series)


def _examples(result: Result) -> str:
    if not result.examples:
        return ""
    rows = [[e.typed, e.suggested, e.written, f"{e.confidence:.0%}"] for e in result.examples]
    return (
        f"<h2>The surest mistakes of {escape(result.bundle)}</h2><p>This is text of the mail.</p>"
        + _table(["Typed", "Suggested", "Written", "Confidence"], rows)
    )


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f"<table>{row('th', heading)}{''.join(row('td', cells) for cells in rows)}</table>"
