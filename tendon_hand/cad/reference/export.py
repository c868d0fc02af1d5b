"""Handing the reference hand to the real exporter, in place of an Onshape document."""

import pickle
from pathlib import Path

from tendon_hand.cad.reference.dimensions import read_dimensions
from tendon_hand.errors import needs_extra

DIMENSIONS = "dimensions.yaml"


def prepare_export(folder: Path) -> Path:
    """Write the meshes, and the file that `onshape-to-robot --convert` reads. Returns that file.

    It is a pickle, which runs code when loaded: use it in a scratch folder, and never keep it.
    """
    table = read_dimensions(folder / DIMENSIONS)
    with needs_extra("cad"):
        from tendon_hand.cad.reference.assembly import assemble
    path = folder / "robot.pkl"
    path.write_bytes(pickle.dumps(assemble(table, folder)))
    return path
