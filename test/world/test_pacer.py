import pytest
from hypothesis import given
from hypothesis import strategies as st

from tendon_hand.world.pacer import SECOND, Pacer

MS = SECOND // 1000
PERIOD = 10 * MS


class Bench:
    """A wall clock that the test winds, and an engine whose steps take a set time on it."""

    def __init__(self, timestep=0.001, step_cost=0):
        self.wall, self.steps, self._step_cost = 0, 0, step_cost
        self.pacer = Pacer(self._step, timestep, lambda: self.wall)

    def _step(self, n):
        self.steps += n
        self.wall += n * self._step_cost

    def tick(self, after, factor=1.0):
        self.wall += after
        self.pacer.follow(factor, PERIOD)


@given(st.lists(st.integers(0, 100 * MS), max_size=50), st.sampled_from([0.5, 1, 3]), st.sampled_from([1e-3, 1 / 3000]))
def test_jitter_loses_no_time(gaps, factor, timestep):
    bench = Bench(timestep)
    for gap in gaps:
        bench.tick(gap, factor)
    assert bench.pacer.time == pytest.approx(factor * sum(gaps), abs=len(gaps))
    assert -1e-6 < bench.pacer.time / SECOND / timestep - bench.steps < 1


def test_a_stall_is_not_made_up_and_shows_in_the_factor():
    bench = Bench()
    for gap in [PERIOD] * 50 + [SECOND + PERIOD] + [PERIOD] * 49:
        bench.tick(gap)
    assert bench.steps == 1000
    assert bench.pacer.measure_factor() == pytest.approx(0.5)


def test_a_slow_engine_does_not_hold_up_the_ticks():
    bench = Bench(step_cost=MS // 10)
    for _ in range(100):
        before = bench.wall
        bench.tick(PERIOD if not bench.steps else 0, factor=100)
        assert bench.wall - before <= 3 * PERIOD
    assert bench.pacer.measure_factor() == pytest.approx(10, rel=0.02)


def test_exact_advances_add_up_to_whole_steps():
    bench = Bench()
    for _ in range(10_000):
        bench.pacer.advance(2_500_001)
    assert (bench.pacer.time, bench.steps) == (25_000_010_000, 25_000)


def test_a_pause_owes_nothing():
    bench = Bench()
    bench.wall += 50 * MS
    bench.pacer.restart()
    assert bench.pacer.measure_factor() is None
    bench.tick(PERIOD)
    assert bench.steps == 10
