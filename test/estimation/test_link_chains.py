"""The filter's own kinematics, against the engine's."""

import mujoco
import numpy as np
import pytest

from support import ROOT
from tendon_hand import HandDescription
from tendon_hand.estimation.finger_models import FingerModels
from tendon_hand.estimation.link_chains import FLOAT, LinkChains, link_frame


@pytest.mark.parametrize("spec", ["hand.yaml", "dexterous.yaml"])
def test_links_are_placed_and_move_as_in_the_engine(spec):
    transmission = HandDescription.load(ROOT / "config" / spec, drive="servo").statics.transmission
    models, configuration, indices = FingerModels(transmission), transmission.configuration, transmission.indices
    chains, random = LinkChains(transmission, models.units), np.random.default_rng(0)
    angles = random.uniform(*models.ranges[..., None], (*models.ranges.shape[1:], 5)).astype(FLOAT)
    placed = chains.at(angles)
    directions = random.standard_normal(placed.near.shape)
    points = placed.near + random.standard_normal(placed.near.shape)
    motions = chains.motions(placed, points, directions)
    for unit, (balance, _, links) in enumerate(models.units):
        metres = chains.metres[unit, 0, 0]
        for pose in range(5):
            whole = transmission.base.copy()
            whole[balance.joints] = angles[unit, : balance.count, pose] * balance.scales
            configuration.update(whole)
            for number, link in enumerate(links):
                own = slice(None), unit, number, pose
                near, axes, _ = link_frame(configuration, link)
                assert placed.near[own] * metres == pytest.approx(near, abs=1e-6)
                assert np.array([each[own] for each in placed[1:4]]) == pytest.approx(axes, abs=1e-4)
                model, jacobian = configuration.model, np.zeros((3, configuration.model.nv))
                body = model.dof_bodyid[indices.dofs[link.joint]]
                mujoco.mj_jac(model, configuration.data, jacobian, None, points[own] * metres, body)
                expected = (directions[own] @ jacobian[:, indices.dofs] * indices.signs)[balance.joints]
                assert motions[unit, number, : balance.count, pose] * metres == pytest.approx(expected, abs=1e-5)
