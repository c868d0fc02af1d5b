"""The twin's servo against real XL330 logs, beside the models of Rhoban/bam, which recorded them.

    python benchmarks/servo_model.py FOLDER

FOLDER is `bam/data.bak/processed` at bam's commit af22604: 16 logs of a pendulum of 0.49 kg, at four gains. It needs
bam's own package, `better-actuator-models`. Each model is fitted on half of the logs, which has each gain and each
motion twice, and is judged on the other half.
"""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from scipy.optimize import least_squares

from tendon_hand.tendons.servo import ServoMotor, add_servo, control_for

Log = dict[str, Any]
DUTY_PER_RADIAN = 4096 / math.tau / (256 * 885)  # for each unit of the firmware's gain, as bam found it
# The data sheet at 7.4 V, and guesses.
START = {"stall_torque": 0.77, "no_load_speed": 16.0, "spin_up_time": 0.04, "viscous_share": 0.2, "friction": 0.01}
START["damping_ratio"] = 0.3
MORE = {"droop_at_gain_400": 1 / (400 * DUTY_PER_RADIAN), "gain": 1.0, "q_offset": 0.02}


def column(log: Log, name: str) -> np.ndarray:
    return np.array([entry[name] for entry in log["entries"]], float)


def ours(values: dict[str, float], log: Log) -> np.ndarray:
    """The servo's angle is the pendulum's plus half a turn."""
    spec = mujoco.MjSpec()
    spec.option.timestep = log["dt"]
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    arm = spec.worldbody.add_body(mass=log["mass"], inertia=[1e-9] * 3, explicitinertial=True)
    arm.ipos = (0, 0, log["length"])
    arm.add_joint(name="horn", axis=(0, 1, 0))
    figures = {name: values[name] for name in START}
    droop = values["droop_at_gain_400"] * 400 / log["kp"]
    servo = ServoMotor("servo", "horn", 1, 0, math.tau, backlash=0, droop=droop, **figures)
    add_servo(spec, servo)
    model = spec.compile()
    data = mujoco.MjData(model)
    control = control_for(servo, model, data)
    shift = math.pi + values["q_offset"]
    data.qpos[0] = data.act[0] = log["entries"][0]["position"] + shift
    model.actuator_forcerange[0] = 0
    angles, qpos, is_off = [], data.qpos, model.actuator_forcelimited
    for entry in log["entries"]:
        angles.append(qpos[0] - shift)
        control.turn(values["gain"] * entry["goal_position"] + math.pi)
        is_off[0] = not entry["torque_enable"]
        mujoco.mj_step(model, data)
    return np.array(angles)


def bam_model(name: str) -> tuple[Callable[[dict[str, float], Log], np.ndarray], dict[str, float]]:
    """Its own simulator, and its own published fit to start from."""
    from bam.model import load_model
    from bam.simulate import Simulator

    model = load_model(str(Path(sys.modules["bam"].__path__[0], "params/xl330", f"{name}.json")))
    parameters = {name: each for name, each in model.get_parameters().items() if each.optimize}

    def run(values: dict[str, float], log: Log) -> np.ndarray:
        for name, value in values.items():
            parameters[name].value = value
        return np.array(Simulator(model).rollout_log({"arm_mass": 0.0} | log, simulate_control=True)[0], float)

    return run, {name: each.value for name, each in parameters.items()}


def fitted(run: Callable[[dict[str, float], Log], np.ndarray], start: dict[str, float], logs: list[Log]) -> dict:
    scales = np.array(list(start.values()))

    def errors(shares: np.ndarray) -> np.ndarray:
        values = dict(zip(start, (shares * scales).tolist(), strict=True))
        return np.concatenate([run(values, log) - column(log, "position") for log in logs])

    low = [-np.inf if name == "q_offset" else 0.1 for name in start]
    high = [4.4 if name == "viscous_share" else np.inf for name in start]
    options = {"loss": "soft_l1", "f_scale": 0.01, "diff_step": 0.03, "max_nfev": 20, "ftol": 1e-4}
    shares = least_squares(errors, np.ones(len(start)), bounds=(low, high), **options).x
    return dict(zip(start, (shares * scales).tolist(), strict=True))


if __name__ == "__main__":
    logs = [json.loads(path.read_text()) for path in sorted(Path(sys.argv[1]).glob("*.json"))]
    halves = [[log for at, log in enumerate(logs) if (at + at // 4) % 2 == side] for side in (0, 1)]
    for name in sys.argv[2:] or ["ours", "m1", "m3"]:
        run, start = (ours, START | MORE) if name == "ours" else bam_model(name)
        values = fitted(run, start, halves[0])
        errors = [np.degrees(run(values, log) - column(log, "position")) for log in halves[1]]
        report = {
            "mean_absolute_deg": round(float(np.abs(np.concatenate(errors)).mean()), 2),
            "rms_deg": round(float(np.sqrt(np.mean(np.concatenate(errors) ** 2))), 2),
            "worst_log_rms_deg": round(max(float(np.sqrt(np.mean(each**2))) for each in errors), 2),
            "values": {name: round(value, 5) for name, value in values.items()},
        }
        print(name, json.dumps(report), flush=True)
