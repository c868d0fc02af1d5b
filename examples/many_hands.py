"""A hundred hands whose springs all differ, under one pull."""

from tendon_hand import Hands

hands = Hands.load(count=100, vary={"joints.<knuckle>.stiffness": (0.03, 0.06)}, seed=1)
hands.pull(index=4.0)
hands.advance(0.5)
index = hands.closures[:, hands.fingers.index("index")]
print(f"the index closes by {index.min():.0%} to {index.max():.0%}")
