"""Handing a table of dimensions to the real exporter, in place of an Onshape document."""

import pickle
from pathlib import Path

from tendon_hand.cad.reference.eyelet_table import read_eyelet_table
from tendon_hand.errors import needs_extra
from tendon_hand.spec.dimensions import DIMENSIONS, read_dimensions
from tendon_hand.yaml_file import read_plain_yaml


def prepare_export(folder: Path) -> Path:
    """Write the meshes, and the file that `onshape-to-robot --convert` reads. Returns that file.

    It is a pickle, which runs code when loaded: use it in a scratch folder, and never keep it.
    """
    with needs_extra("cad"):
        from tendon_hand.cad.reference import eyelet_hand, pulley_hand
    if read_plain_yaml(table := folder / DIMENSIONS)[0].get("version") == 1:
        robot = eyelet_hand.assemble(read_eyelet_table(table), folder)
    else:
        robot = pulley_hand.assemble(read_dimensions(table)[0], folder)
    path = folder / "robot.pkl"
    path.write_bytes(pickle.dumps(robot))
    return path
