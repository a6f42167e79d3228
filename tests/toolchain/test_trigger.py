"""Fitting the trigger, and its agreement with the runtime."""

from dataclasses import asdict, replace
from itertools import accumulate

import numpy as np
import pytest

import edge_compose as ec
from edge_compose.evaluation.typist import type_mail
from edge_compose.mail import Mail
from edge_compose.shared.progress import Progress
from edge_compose.shared.runtime import open_model
from edge_compose_export.trigger.fitting import fit_trigger
from edge_compose_export.trigger.network import LOG_ODDS, Trigger, sigmoid
from edge_compose_export.trigger.stops import Stops, find_stops
from edge_compose_export.writing.manifest import read_manifest, write_manifest
from support import PROSE

THREAD_FEATURES = slice(14, 19)  # in the thread, in the draft, after the same word, two rivals


def overconfident_stops(count):
    """Odds that are too high by a nat, except where the last feature is set."""
    random = np.random.default_rng(0)
    odds, is_known = random.uniform(-0.3, 5, count), random.random(count) < 0.3
    is_right = random.random(count) < sigmoid(odds - 1 + 2 * is_known)
    features = np.stack([np.ones(count), odds, is_known], axis=1)
    ones = np.ones(count, np.int64)
    ends = np.arange(1, count // 20 + 1) * 100
    places, is_expected = np.arange(count) * 5, np.zeros(count, np.bool_)
    return Stops(ends, places, 4 * ones, ones, is_right, is_expected, sigmoid(odds), features)


def test_the_fit_finds_the_true_chance_and_reaches_the_precision():
    stops = overconfident_stops(20_000)
    modest, strict = (fit_trigger(stops, precision) for precision in (0.88, 0.95))
    truth = sigmoid(stops.features @ [-1, 1, 2])
    assert (
        np.abs(modest.trigger.confidence(stops.probability, stops.features) - truth).mean() < 0.015
    )
    assert 0.88 <= modest.precision < 0.9 < 0.95 <= strict.precision
    assert modest.saved > strict.saved


@pytest.mark.parametrize(("count", "precision"), [(100, 0.8), (2000, 0.9999)])
def test_too_little_mail_or_too_high_a_precision_is_explained(count, precision):
    stops = overconfident_stops(count)
    with pytest.raises(ec.InputError, match=r"more mail|lower one"):
        fit_trigger(replace(stops, is_right=stops.is_right & (stops.place % 4 > 0)), precision)


def test_the_runtime_computes_the_same_confidence(bundle_copy):
    stops = open_model(bundle_copy).stops("Lunch", "", "", "", [("Thanks for th", 0)], None)[0]
    noise = np.random.default_rng(0).normal(0, 0.05, (3, len(stops[0][2])))
    noise[0, LOG_ODDS] += 1  # so that the search goes the same way
    weights = noise.tolist()
    trigger = Trigger(direct=weights[0], units=[{"weights": w, "gain": 0.7} for w in weights[1:]])
    write_manifest(bundle_copy, read_manifest(bundle_copy) | {"trigger": asdict(trigger)})
    with ec.Composer(bundle_copy) as composer:
        found = composer.draft(subject="Lunch").suggest("Thanks for th", threshold=0, min_chars=1)
    _, probability, features, *_ = next(stop for stop in stops if stop[0] == found.text)
    assert found.confidence == pytest.approx(
        trigger.confidence(probability, np.array([features]))[0]
    )


def test_only_the_bundles_threshold_is_lower_at_the_last_chance(bundle_copy):
    def suggest(text, **options):
        with ec.Composer(bundle_copy) as composer:
            return composer.draft().suggest(text, **options)

    best = suggest("Let me ", threshold=0, max_words=1)
    trigger = Trigger(threshold=best.confidence * 1.5, last_chance=1)
    write_manifest(bundle_copy, read_manifest(bundle_copy) | {"trigger": asdict(trigger)})
    assert suggest("Let me ", min_chars=len(best.text)) == best
    assert suggest("Let me ", min_chars=len(best.text) - 1) != best
    assert suggest("Let me ", min_chars=len(best.text), threshold=trigger.threshold) is None


def test_the_bundles_threshold_rises_with_min_chars(bundle_copy):
    def suggest(text, trigger, **options):
        write_manifest(bundle_copy, read_manifest(bundle_copy) | {"trigger": asdict(trigger)})
        with ec.Composer(bundle_copy) as composer:
            return composer.draft().suggest(text, max_words=1, **options)

    found = ((text, suggest(text, Trigger(threshold=0))) for text in accumulate(PROSE))
    text, best = next((text, best) for text, best in found if best and len(best.text) >= 5)
    trigger = Trigger(threshold=best.confidence * 0.99, last_chance=0, longer=0.3)
    assert suggest(text, trigger, min_chars=3) == best
    assert suggest(text, trigger, min_chars=5) is None
    assert suggest(text, trigger, min_chars=5, threshold=trigger.threshold) == best


def test_the_fit_raises_the_threshold_where_long_suggestions_are_less_sure():
    stops = overconfident_stops(20_000)
    is_long = stops.place % 25 == 0
    is_spoiled = is_long & (np.random.default_rng(1).random(len(is_long)) < 0.04)
    stops = replace(stops, chars=4 + is_long, is_right=stops.is_right & ~is_spoiled)
    trigger = fit_trigger(stops, 0.88).trigger
    assert stops.replay(replace(trigger, longer=0), 5).precision() < 0.88
    assert stops.replay(trigger, 5).precision() >= 0.88


@pytest.mark.real
@pytest.mark.parametrize(
    ("previous", "typed", "expected"),
    [
        ("", "Send the spreadsh", [0, 0, 0, 0, 0]),
        ("A Spreadsheet would do.", "Send the spreadsh", [1, 0, 0, 0, 0]),
        ("Two spreadsheets.", "Send the spreadsh", [0, 0, 0, 1, 0]),
        ("", "I like the spreadsheet. Send the spreadsh", [0, 1, 1, 0, 0]),
    ],
)
def test_presence_in_the_thread(previous, typed, expected):
    stops = open_model(ec.prepare()).stops("", previous, "", "", [(typed, 0.001)], None)[0]
    features = next(features for text, _, features, *_ in stops if text == "eet")
    assert features[THREAD_FEATURES] == expected


@pytest.mark.real
def test_the_fitting_replay_agrees_with_typing(real_composer, tmp_path):
    manifest = read_manifest(ec.prepare())
    for name in manifest["files"]:
        (tmp_path / name).symlink_to(ec.prepare() / name)
    write_manifest(tmp_path, manifest | {"trigger": asdict(Trigger())})
    stops = find_stops(open_model(tmp_path), [Mail(body=PROSE[:500])], Progress(False))
    replay = stops.replay(Trigger(**manifest["trigger"]))
    typed = type_mail(real_composer.draft(), PROSE[:500])
    assert replay.saved.sum() == 500 - len(typed.keys) > 0
    assert replay.shown.sum() == len(typed.shown)
