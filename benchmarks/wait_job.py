"""One job of `waits.py`, in words that release 0.2.0 knows too. Prints its CPU seconds and its result, as JSON."""

import json
import sys
import time
from pathlib import Path

import tendon_hand
from tendon_hand import HandDescription, adopt, calibrate
from tendon_hand.calibration.routine import write_routine

if __name__ == "__main__":
    job, source, arguments = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
    values = {}
    if job == "routine":
        adopt(source, out="hand")
    began = time.process_time()
    if job == "routine":
        write_routine(Path("routine.csv"), HandDescription.load("hand/hand.yaml", drive="servo"))
    elif job == "adopt":
        adopt(source, out="hand")
    else:
        values = calibrate(source, **arguments).values
    print(json.dumps({"seconds": time.process_time() - began, "values": values, "code": tendon_hand.__file__}))
