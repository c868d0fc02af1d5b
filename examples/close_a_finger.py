"""Pull the index finger harder and harder, beside what the statics predict."""

from tendon_hand import Hand

hand = Hand.load()
print("closure  tension, N  simulated closure")
for closure in (0.25, 0.5, 0.75, 1.0):
    tension = hand.statics.tension("index", closure)
    hand.pull(index=tension)
    hand.advance(2.0)
    print(f"{closure:7.0%}  {tension:10.2f}  {hand.state().closures['index']:17.0%}")
