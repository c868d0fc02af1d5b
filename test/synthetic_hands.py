"""Small synthetic hands, each written the way that some family of models is."""

import struct

from support import report, succeeds
from tendon_hand import Hand


def finger(name, y, joint='range="0 90"', base="", links=2):
    """Links of 30 mm along x, which curl towards +z about -y. Guides are 6 mm to each side."""
    text = ""
    for link in reversed(range(links)):
        text = f"""<body name="{name}_link{link}" pos="0.03 {0 if link else y} 0">{"" if link else base}
          <joint name="{name}_j{link}" axis="0 -1 0" {joint}/>
          <geom type="capsule" size="0.004" fromto="0.004 0 0 0.026 0 0"/>
          <geom name="{name}_drum{link}" type="cylinder" size="0.005 0.002" zaxis="0 1 0" contype="0" conaffinity="0"/>
          <site name="{name}_in{link}" pos="0.015 0 0.006"/><site name="{name}_out{link}" pos="0.015 0 -0.006"/>
          <site name="{name}_back{link}" pos="0 0 -0.01"/>{text}</body>"""
    return f'<site name="{name}_in" pos="0.015 {y} 0.006"/><site name="{name}_out" pos="0.015 {y} -0.006"/>{text}'


def flexor(name, tendon=None, more="", start=""):
    sites = "".join(f'<site site="{site}"/>' for site in [*start.split(), f"{name}_in", f"{name}_in0", f"{name}_in1"])
    return f'<spatial name="{tendon or name + "_cord"}" {more}>{sites}</spatial>'


def extensor(name, tendon=None, more=""):
    turns = "".join(
        f'<geom geom="{name}_drum{link}" sidesite="{name}_back{link}"/><site site="{name}_out{link}"/>'
        for link in range(2)
    )
    return f'<spatial name="{tendon or name + "_back"}" {more}><site site="{name}_out"/>{turns}</spatial>'


def model(bodies, tendons, actuators, more="", palm="", joints='stiffness="0.04"'):
    return f"""<mujoco><default><joint damping="0.005" armature="0.0001" {joints}/></default>
      <worldbody><body name="base" pos="0 0 0.2">{palm}<geom type="box" size="0.02 0.03 0.004"/>{bodies}</body>
      </worldbody><tendon>{tendons}</tendon><actuator>{actuators}</actuator>{more}</mujoco>"""


TWO = finger("alpha", -0.015) + finger("beta", 0.015)
CORDS = flexor("alpha") + flexor("beta")
MOTORS = '<motor tendon="alpha_cord" gear="-30" ctrlrange="0 1"/><motor tendon="beta_cord" ctrlrange="-30 0"/>'


def tetrahedron():
    corners = [(0, 0, 0), (0.01, 0, 0), (0, 0.01, 0), (0, 0, 0.01)]
    faces = [[corners[at] for at in face] for face in ((0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3))]
    return bytes(80) + struct.pack("<I", 4) + b"".join(struct.pack("<12fH", 0, 0, 0, *sum(f, ()), 0) for f in faces)


def adopted(tmp_path, text):
    """The hand, and what `adopt` said, as one text."""
    source = tmp_path / "source" / "model.xml"
    source.parent.mkdir(exist_ok=True)
    source.write_text(text)
    said = report("adopt", source, "--out", tmp_path / "out")
    return Hand.load(said["spec"]), "\n".join(said["notes"])


def pulled(hand, tensions, seconds=1):
    hand.reset()
    hand.pull(tensions)
    hand.advance(seconds)
    return hand.state()


def works(tmp_path, hand):
    """Each finger curls alone unless it shares its cord, the files are built, and `verify` finds no failure."""
    for name in hand.fingers:
        hand.reset()
        hand.flex({name: 1})
        hand.advance(1)
        for other, closure in hand.state().closures.items():
            assert closure > 0.8 if hand.closers[other] == hand.closers[name] else closure < 0.1
    assert succeeds("build", "--spec", tmp_path / "out" / "hand.yaml") == "Up to date.\n"
    succeeds("verify", "--spec", tmp_path / "out" / "hand.yaml")
