"""`tendon-hand adopt`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, print_json


def adopt(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model's main file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the spec and a copy of the model.")],
    as_json: AsJson = False,
) -> None:
    """Write a spec for an MJCF, a URDF or a CAD export. It is then tried, and the source is only read."""
    from tendon_hand.cad.adopt import adoption

    adopted = adoption.adopt(model, out)
    if as_json:
        print_json(adopted.to_dict())
        return
    width = max(map(len, adopted.fingers))
    for name, finger in adopted.fingers.items():
        print(f"{name:{width}}  {', '.join(finger['knuckles'])}; closed by {', '.join(finger['cords'])}")
    print("\nGuessed, changed or left out:", *(f"- {note}" for note in adopted.notes), sep="\n")
    print("\nTried:")
    for trial in adopted.trials:
        print(*(f"{trial.finger:{width}}  {step.line()}" for step in trial.steps), sep="\n")
    if count := len(adopted.comparisons):
        agreeing = sum(each.agrees for each in adopted.comparisons)
        rest = "" if agreeing == count else " The others are listed above."
        print(f"\nCompared: {agreeing} of {count} cords move the hand as they move the source, within 2°.{rest}")
    spec = shlex.quote(str(adopted.spec))
    failed = [trial.finger for trial in adopted.trials if not trial.works]
    verdict = f"These do not work yet: {', '.join(failed)}. Edit" if failed else "Every finger works. Read"
    print(f"\nWrote {adopted.spec} and {out / 'model'}. {verdict} the spec, then:")
    print(f"  tendon-hand verify --spec {spec}")
    print(f"  tendon-hand simulate --spec {spec} --flex {next(iter(adopted.fingers))}=1")


VERBS = (adopt,)
