"""The three modes of the vocabulary head, and attempts to break the certified one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from edge_compose.shared.runtime import open_model
from edge_compose_export.writing.manifest import read_table
from support import PROSE

EPSILON = 0.05


class Heads:
    def __init__(self, bundle):
        self.full, self.certified, self.bounded = (
            open_model(bundle, vocabulary=mode) for mode in ("full", "certified", "bounded")
        )
        self.states = self.full.hidden_states(self.full.encode(PROSE)[:120])

        def table(name, rows=1):
            return read_table(bundle, name).reshape(rows, -1).squeeze()

        self.mean = table("hidden_mean")
        width, self.tokens = len(self.mean), len(table("head_scales"))
        self.turn = table("coarse_turn", width) * table("coarse_turn_scales")[:, None].astype("f8")
        self.rows = table("head", self.tokens) * table("head_scales")[:, None]
        packed = table("coarse_rows", self.tokens)
        nibbles = np.hstack([packed & 15, packed >> 4])[:, :width].astype("f4")
        self.rounded = (nibbles - 7.5) * table("coarse_scales")[:, None]
        self.radii, self.norms = table("coarse_radii"), table("coarse_norms")
        self.unturn = np.linalg.inv(self.turn)
        self.errors = self.rows @ self.unturn.astype("f4") - self.rounded

    def check(self, state, prefix=""):
        exact, found = self.full.scores(state, prefix), self.certified.scores(state, prefix)
        assert found["top"] == exact["top"]
        assert abs(np.expm1(np.float64(exact["log_mass"]) - found["log_mass"])) <= EPSILON
        return found


@pytest.fixture(scope="module", params=["tiny", pytest.param("real", marks=pytest.mark.real)])
def heads(request, tiny_bundle):
    return Heads(tiny_bundle if request.param == "tiny" else ec.prepare())


def test_the_stored_norms_are_those_of_the_proof(heads):
    ratio, error_norm, rounded_norm = heads.norms
    assert (np.linalg.norm(heads.errors, axis=1) <= heads.radii).all()
    assert (np.linalg.norm(heads.rounded, axis=1) <= ratio * heads.radii).all()
    for matrix, norm in ((heads.errors, error_norm), (heads.rounded, rounded_norm)):
        scaled = (matrix / heads.radii[:, None]).astype("f8")
        assert np.linalg.eigvalsh(scaled.T @ scaled)[-1] <= norm**2


def test_certified_on_real_states(heads):
    found = [heads.check(state, prefix) for state in heads.states[::3] for prefix in ("", " ")]
    assert any(one["fallbacks"] == 0 and one["rows"] < heads.tokens / 2 for one in found)


@settings(max_examples=60)
@given(st.integers(0, 119), st.integers(16, 200), st.sampled_from([1, 3, 30]), st.floats(0.1, 10))
def test_certified_when_a_state_points_along_rounding_errors(heads, index, rank, count, strength):
    """That is where estimates are furthest below their logits: push runners-up into the top."""
    state = heads.states[index]
    runners_up = np.argsort(-heads.full.logits(state))[rank : rank + count]
    push = heads.errors[runners_up].sum(axis=0)
    push *= strength * np.linalg.norm(heads.turn @ (state - heads.mean)) / np.linalg.norm(push)
    heads.check(state + heads.unturn @ push)


@settings(max_examples=40)
@given(
    st.integers(0, 2**32),
    st.sampled_from([0, 1e-30, 1e-3, 0.3, 1, 30, 1e4, 1e8, np.inf]),
    st.booleans(),
)
def test_certified_on_states_that_no_model_gives(heads, seed, size, is_spike):
    noise = np.random.default_rng(seed).standard_normal(len(heads.mean))
    heads.check(heads.mean + np.where(is_spike & (noise < noise.max()), 0, noise * size))


def test_logits_too_large_to_bound_fall_back(heads):
    wild = heads.mean + 1e6 * np.random.default_rng(0).standard_normal(len(heads.mean))
    assert heads.check(wild)["fallbacks"] > 0


def test_bounded_is_close(heads):
    pairs = [(heads.full.scores(state), heads.bounded.scores(state)) for state in heads.states]
    assert np.mean([exact["top"][0] == found["top"][0] for exact, found in pairs]) > 0.98
    assert np.mean([abs(exact["log_mass"] - found["log_mass"]) for exact, found in pairs]) < 0.03


def test_every_token_of_a_begun_word_is_scored(heads):
    for state in heads.states[:10]:
        assert heads.bounded.scores(state, " th")["top"] == heads.full.scores(state, " th")["top"]
