"""`Finding`: the result of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """What one check found.

    | `check` | Finding |
    |---|---|
    | `loads` | the spec, the export or the scene does not load |
    | `hand_edit`, `unbuilt` | a file was edited; is a bare export |
    | `stale`, `interrupted` | a file is older than the spec; its reexport was cut short |
    | `names` | the tendons or motors of `robot.xml` are not those of the spec |
    | `root`, `mass` | the tree starts at a moving part; a link weighs nothing |
    | `free_root`, `joint_zero` | the root floats; the CAD's zero is not a knuckle's open stop |
    | `moment_arm` | a moment arm changes sign or vanishes |
    | `length_jump` | a cord's length jumps |
    | `pulley` | a cord cuts through its pulley |
    | `touching` | links touch at rest |
    | `follows`, `closes`, `reopens` | a step of the trial fails |
    | `unstable` | the model is unstable at full pull |
    | `rattles`, `omitted` | the time step is too long; the drive or fidelity cannot express a key |
    | `control` | a routing with a drive for each joint cannot hold some poses, because a cord would have to push |
    | `switch` | a finger snaps from open to closed. The warning proposes spring values |

    Attributes:
        level: "failure" if the hand does not work; "warning" if it works and could be better.
        check: The kind of fault, for programs.
        message: What is wrong, where, and the cure.
        subject: The cord, joint or finger. With `check`, it tells one fault from another while their figures change.
    """

    level: Literal["failure", "warning"]
    check: str
    message: str
    subject: str = ""

    def __str__(self) -> str:
        return f"{self.level}: {self.message}"
