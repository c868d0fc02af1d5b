"""One table, in which each row is measured side by side in one run. Exits 1 if a target is missed.

make bench [ARGS="--peer /path/to/its/python --soak 600 --aero MODEL --muscles MODEL"]
"""

import argparse
import sys

import design
import environments
import hand
import latency
import library
import node
import peer
import rods
import waits
from table import print_table


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", metavar="PYTHON", help="one that has superdex-physics")
    parser.add_argument("--soak", type=float, default=0, help="seconds for which the node's memory is watched")
    waits.add_arguments(parser)
    arguments = parser.parse_args()
    rows = [
        *hand.rows(),
        *environments.rows(),
        *library.rows(),
        *rods.rows(),
        *design.rows(),
        *waits.rows(arguments.aero, arguments.muscles),
        *latency.rows(),
        *node.rows(soak=arguments.soak),
        *peer.rows(arguments.peer),
    ]
    return print_table(rows)


if __name__ == "__main__":
    sys.exit(main())
