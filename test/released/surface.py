"""The public surface of the tendon_hand that is imported. Run at a release, it prints that release's `surface.json`.

Members whose docstring starts with "Internal:" are no part of it.
"""

import inspect
import json

import typer.main

import tendon_hand
from tendon_hand.cli.main import app

# Users get these from a call, and do not construct them.
NOT_CONSTRUCTED = {"Hand", "Hands", "HandState", "Body", "Joint", "Tendon", "Coupling", "Checkpoint"}


def arguments(member):
    """As a signature spells them: "a, b=, *, c=", where = marks one that has a default. None if it takes no call."""
    try:
        parameters = inspect.signature(member).parameters.values()
    except (TypeError, ValueError):
        return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in parameters
    ]
    return str(inspect.Signature(bare))[1:-1].replace("Ellipsis", "")


def names():
    found = {}
    hand = tendon_hand.Hand.load()
    instances = {"Hand": hand, "Hands": tendon_hand.Hands.load(count=1), "HandState": hand.state(), "World": hand.world}
    for name in tendon_hand.__all__:
        thing = getattr(tendon_hand, name)
        found[name] = None if name in NOT_CONSTRUCTED else arguments(thing)
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            for member in dir(instances.get(name, thing)):
                value = getattr(thing, member, None)
                if not member.startswith("_") and not (inspect.getdoc(value) or "").startswith("Internal:"):
                    found[f"{name}.{member}"] = arguments(value)
    return found


def flags():
    verbs = typer.main.get_command(app).commands
    options = {
        name: [flag for each in verb.params for flag in (*each.opts, *each.secondary_opts)]
        for name, verb in verbs.items()
    }
    return {name: " ".join(flag for flag in each if flag.startswith("-")) for name, each in options.items()}


if __name__ == "__main__":
    print(json.dumps({"names": names(), "flags": flags()}, indent=1))
