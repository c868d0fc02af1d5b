"""The result of `optimize`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tendon_hand.design.results_table import Row
from tendon_hand.design.tolerances import ToleranceCost


@dataclass(frozen=True)
class Optimization:
    """What `optimize` found and wrote. Scores are in SI units.

    Attributes:
        spec: The best design, as a spec. With several aims, it is the compromise among those on the front.
        design: Its number.
        values: Its varied values, by path.
        before: Every score of the unchanged hand.
        after: Every score of the best design.
        aims: By score: "maximize" or "minimize".
        bounds: All that were kept, the default ones too.
        tolerances: For each varied measure: its `key` and `tolerance`, and with the value off by that much, the
            aims' `scores` and the bounds that are `broken`.
        front: With several aims: by number, the spec of each design that no other beats on all of them.
        rows: Each design that was tried, with the scores that the search needed.
        resumed: How many of them an earlier run had scored.
        table: The rows as a CSV.
        servos: Names the servos that the fingertip's force and the margins are for.
    """

    spec: Path
    design: int
    values: dict[str, Any]
    before: dict[str, Any]
    after: dict[str, Any]
    aims: dict[str, str]
    bounds: list[str]
    tolerances: list[ToleranceCost]
    front: dict[int, Path]
    rows: list[Row]
    resumed: int
    table: Path
    servos: str = ""

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand optimize --json` prints."""
        front = [{"design": number, "spec": str(path)} for number, path in self.front.items()]
        return asdict(self) | {"spec": str(self.spec), "table": str(self.table), "front": front}
