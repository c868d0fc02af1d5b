from functools import partial

import pytest

from support import OUTSIDE_HANDS, contents, needs_outside_hands, refusal, report, succeeds
from tendon_hand import Hand

pytestmark = needs_outside_hands


@pytest.fixture(scope="module", params=["aero_hand/right_hand.xml", "takumi_hand/hand.xml"])
def adopted(request, tmp_path_factory):
    source = OUTSIDE_HANDS / request.param
    before = contents(source.parent)
    said = report("adopt", source, "--out", tmp_path_factory.mktemp("adopted"))
    assert contents(source.parent) == before
    return said


def test_it_is_built_and_nothing_touches_at_rest(adopted):
    assert succeeds("build", "--spec", adopted["spec"]) == "Up to date.\n"
    assert Hand.load(adopted["spec"]).data.ncon == 0


@pytest.mark.slow
def test_each_finger_curls_from_its_topic(adopted, peer):
    assert adopted["fingers"].keys() > {"thumb", "index", "middle", "ring"}
    peer.twin(spec=adopted["spec"])
    for name, finger in adopted["fingers"].items():

        def curl(knuckles=finger["knuckles"]):
            return max(map(peer.angle, knuckles))

        assert curl() < 15
        peer.until(lambda: curl() > 35, partial(peer.pull, name, 20))
        peer.until(lambda: curl() < 25, partial(peer.pull, name, 0))
    client = peer.start("client.pull_fingers")
    assert client.wait() == 0
    rows = {line.split()[0]: line.split()[2:] for line in client.log.splitlines() if line}
    assert all(len(rows[name]) >= len(finger["knuckles"]) for name, finger in adopted["fingers"].items())


@pytest.mark.parametrize("adopted", ["aero_hand/right_hand.xml"], indirect=True)
def test_the_index_cable_of_aero_travels_as_on_the_real_hand(adopted):
    hand = Hand.load(adopted["spec"])
    assert hand.statics.travel("index", 1) == pytest.approx(0.04553, rel=0.02)
    open_length = hand.state().lengths["if_tendon0"]
    hand.pull(index=40)
    hand.advance(2)
    assert open_length - hand.state().lengths["if_tendon0"] == pytest.approx(0.04553, rel=0.02)


def test_a_hand_with_linkages_has_no_tendons(tmp_path):
    assert "no tendons" in refusal("adopt", OUTSIDE_HANDS / "amazing_hand/scene.xml", "--out", tmp_path / "out")
