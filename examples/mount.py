"""The hand on a wrist, which a tendon of its own bends."""

from tendon_hand import Hand, Hinge, World

world = World()
wrist = world.add_box("wrist", (0.04, 0.04, 0.04), mass=0.1, position=(0, 0, 0.5), joint=Hinge("bend", axis=(0, 1, 0)))
hand = Hand.load().mount(wrist, prefix="right/", position=(0, 0, 0.02))
world.add_tendon("bender", [wrist.joint.term()]).servo(0.5, kp=200, kv=2)
hand.flex(index=0.6)
world.advance(1.0)
print(f"wrist at {wrist.joint.position:.1f} rad, index {hand.state().closures['index']:.1f} closed")
