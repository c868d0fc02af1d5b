import numpy as np
import pytest
from library_support import G

from tendon_hand import InputError, World


@pytest.fixture
def world():
    world = World()
    for x, name in enumerate("ab"):
        load = world.add_sphere(name, 0.05, position=(x, 0, -1))
        world.add_tendon(name, [world.point(x, 0, 0), load.point()])
    return world


def test_a_quartic_holds_about_moved_references_and_passes_force_on(world):
    a, b = world.tendons.values()
    a.reference_length, b.reference_length = 0.9, 1.05
    terms = (0.02, -0.6, 0.5, 1.0, -2.0)
    coupling = world.add_coupling("cam", b, a, terms)
    a.lock(1.2)
    world.step(3000)
    polynomial = np.polynomial.Polynomial(terms)
    assert b.length == pytest.approx(1.05 + polynomial(0.3), abs=1e-5) and abs(coupling.error) < 1e-6
    assert (a.tension, b.tension) == pytest.approx((G, G), rel=1e-4)
    assert a.limit_tension == pytest.approx(G * (1 + polynomial.deriv()(0.3)), rel=1e-3)  # by virtual work


def test_with_no_second_tendon_it_locks_the_first(world):
    coupling = world.add_coupling("hold", world.tendons["a"], coefficients=[0.1], compliance=1e-3, correction_rate=20)
    world.step(2000)
    assert coupling.second is None and coupling.first.length == pytest.approx(1.1 + 1e-3 * G, rel=1e-5)


def test_it_follows_its_tendons_through_disabling_renaming_and_removal(world):
    a, b = world.tendons.values()
    coupling = world.add_coupling("balance", b, a, (0, -1))
    world.step(100)
    assert b.speed == pytest.approx(0, abs=1e-4)
    a.enabled = False
    world.step(10)
    assert coupling.enabled and not coupling.active and b.speed == pytest.approx(0.01 * G, rel=1e-3)
    a.enabled, a.name, coupling.name = True, "other", "seesaw"
    world.step(500)
    assert coupling.active and coupling.second == a and abs(world.couplings["seesaw"].error) < 1e-5
    a.remove()
    assert not world.couplings and world.model.neq == 0
    with pytest.raises(InputError, match="no longer in its world"):
        coupling.remove()


def test_it_can_be_changed_and_removed_while_running(world):
    a, b = world.tendons.values()
    coupling = world.add_coupling("balance", b, a, (0, -1))
    a.lock()
    world.step(10)
    coupling.coefficients = (0.1, -1)
    world.step(500)
    assert b.length == pytest.approx(1.1, abs=1e-5)
    coupling.remove()
    world.step(100)
    assert b.speed == pytest.approx(0.1 * G, rel=1e-3)


def test_impossible_couplings_are_refused(world):
    a, b = world.tendons.values()
    for arguments in [(a, a), (a, "b"), (a, b, [0] * 6), (a, b, []), (a, b, [np.nan])]:
        with pytest.raises(InputError, match="coupling 'bad'"):
            world.add_coupling("bad", *arguments)
    assert not world.couplings
