"""`tendon-hand track`."""

import math
import shlex
from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, Force, Spec, print_json
from tendon_hand.cli.progress import progress_bar


def track(
    video: Annotated[Path | None, typer.Argument(metavar="[VIDEO]", help="A film of the markers.")] = None,
    sheet: Annotated[Path | None, typer.Option(metavar="FILE", help="Write markers to print, as .pdf.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="CSV", help="Write the angles.")] = None,
    preview: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What was found, as .png or .mp4. Default: beside --out.")
    ] = None,
    lens: Annotated[Path | None, typer.Option(metavar="VIDEO", help="A film of the sheet's board.")] = None,
    size_mm: Annotated[float, typer.Option(metavar="MM", help="The side of a marker.")] = 10.0,
    spec: Spec = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Measure knuckle angles from a film of a finger with markers."""
    if sheet and not (video or out or preview or lens):
        from tendon_hand.vision.markers.sheet import marker_sheet

        page = marker_sheet(sheet, spec=spec, size_mm=size_mm, force=force)
        if as_json:
            print_json(page.to_dict())
        else:
            print(f"Wrote {sheet}, with {len(page.markers)} markers. Print it at 100%, and check its 100 mm bar.")
        return
    if sheet or not video:
        raise typer.BadParameter("give either --sheet FILE, or a VIDEO with its options")
    from tendon_hand.vision.markers import track as tracking

    with progress_bar("Tracking") as progress:
        result = tracking.track(
            video, spec=spec, out=out, preview=preview, lens=lens, size_mm=size_mm, force=force, progress=progress
        )
    report = result.to_dict()
    if as_json:
        print_json(report)
        return
    width = max(map(len, result.seen))
    print(f"{report['frames']} frames, {report['seconds']:.1f} s\n{'marker':{width}}  seen  measured  range")
    for label, share in result.seen.items():
        row = f"{label:{width}}  {share:4.0%}"
        if knuckle := report["knuckles"].get(label):
            least, most = (math.degrees(knuckle[end]) for end in ("least", "most"))
            row += f"  {knuckle['measured']:8.0%}  {least:z.0f}° to {most:.0f}°"
        print(row)
    for finger, error in result.pixel_errors.items():
        print(f"{finger}: filmed {math.degrees(result.tilts[finger]):.0f}° off its side; fits to {error:.2f} pixels")
    if written := " and ".join(str(path) for path in (out, result.preview) if path):
        print(f"Wrote {written}")
    if out:
        own = f" --spec {shlex.quote(str(spec))}" if spec else ""
        print(f"Next: tendon-hand calibrate RUN.csv {shlex.quote(str(out))}{own} --out calibrated.yaml")


VERBS = (track,)
