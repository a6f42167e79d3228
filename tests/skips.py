"""Where EDGE_COMPOSE_MAY_SKIP is set, as in CI, a test may skip only if it names its marker."""

import os

import pytest


def fail_unless_excused(report, markers):
    excused = os.environ.get("EDGE_COMPOSE_MAY_SKIP")
    is_skipped = report.skipped and not hasattr(report, "wasxfail")
    if is_skipped and excused is not None and markers.isdisjoint(excused.split()):
        path, line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"{path}:{line}: {reason}. This run may not skip it."
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return fail_unless_excused((yield), {mark.name for mark in item.iter_markers()})


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    # A file that skips while it is imported has no markers yet. Only the export extra's files do.
    return fail_unless_excused((yield), {"export"})
