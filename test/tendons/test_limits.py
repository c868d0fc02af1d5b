import numpy as np
import pytest
from library_support import INTEGRATORS, G, hanging, trace


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("start", 1.0 + np.linspace(0, 0.002, 7))
def test_a_limit_does_not_bounce_from_any_start(start, integrator):
    world, _, cord = hanging(start, gravity=0, speed=2, max_length=1.2, integrator=integrator)
    lengths, speeds = trace(world, 220, lambda: (cord.length, cord.speed)).T
    assert lengths.max() < 1.2021 and speeds.min() > -0.02
    assert cord.length == pytest.approx(1.2, rel=1e-3)


def test_a_lower_limit_pushes():
    world, _, cord = hanging(gravity=-G, min_length=0.8, max_length=1.5)
    world.step(1500)
    assert (cord.length, cord.tension, cord.limit_tension) == pytest.approx((0.8, -G, -G), rel=1e-4)


def test_a_margin_moves_the_stop_inwards():
    world, _, cord = hanging(max_length=1.2, margin=0.05)
    world.step(1500)
    assert (cord.length, cord.limit_tension) == pytest.approx((1.15, G), rel=1e-4)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("mass, compliance", [(1, 1e-3), (5, 1e-4), (0.1, 1e-2)])
@pytest.mark.parametrize("limits", [{"max_length": 1}, {"min_length": 1, "max_length": 1}])
def test_compliance_is_metres_a_newton(mass, compliance, limits, integrator):
    world, _, cord = hanging(mass=mass, compliance=compliance, integrator=integrator, **limits)
    world.step(2000)
    assert cord.length - 1 == pytest.approx(compliance * mass * G, rel=2e-3)


def test_compliance_holds_after_the_mass_changes():
    world, load, cord = hanging(max_length=1, compliance=1e-3)
    world.step(100)
    load.mass = 3
    world.step(2000)
    assert cord.length - 1 == pytest.approx(3e-3 * G, rel=2e-3)


@pytest.mark.parametrize("rate", [2, 20])
def test_a_new_target_is_approached_at_the_correction_rate(rate):
    world, _, cord = hanging(correction_rate=rate)
    cord.lock(0.5)
    assert cord.length == 1
    world.advance(1 / rate)
    assert cord.length - 0.5 == pytest.approx(0.5 / np.e, rel=0.02)


@pytest.mark.parametrize("gravity", [G, -G])
def test_a_lock_holds_both_ways_and_gives_the_limits_back(gravity):
    world, _, cord = hanging(gravity=gravity, min_length=0.9, max_length=1.1)
    cord.lock()
    world.step(300)
    assert cord.locked and (cord.length, cord.limit_tension) == pytest.approx((1, gravity), rel=1e-4)
    cord.release()
    world.step(1500)
    assert not cord.locked and cord.length == pytest.approx(1 + 0.1 * np.sign(gravity), rel=1e-4)


def test_a_locked_pendulum_keeps_its_length_and_its_period():
    world, load, cord = hanging(1.5, min_length=1.5, max_length=1.5)
    load.velocity = (0.4, 0, 0)
    lengths, xs = trace(world, 2000, lambda: (cord.length, load.position[0]), every=2).T
    assert np.abs(lengths - 1.5).max() < 1e-4
    assert 0.002 * np.argmax(xs < 0) == pytest.approx(np.pi * np.sqrt(1.5 / G), rel=3e-3)
