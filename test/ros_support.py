"""An outside node for tests, in a namespace that no other test has."""

import itertools
import math
import os
import subprocess
import sys
import tempfile
import time

import rclpy
from builtin_interfaces.msg import Duration
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from warm_start import WarmProcess

PATIENCE = 60  # s; only a failing test waits this long
_numbers = itertools.count()


def nanoseconds(stamp):
    return stamp.sec * 10**9 + stamp.nanosec


def path(names, *points, speeds=None):
    rows = [
        JointTrajectoryPoint(
            positions=list(map(float, positions)),
            velocities=list(map(float, speeds[number])) if speeds else [],
            time_from_start=Duration(sec=int(time), nanosec=round(time % 1 * 1e9)),
        )
        for number, (time, *positions) in enumerate(points)
    ]
    return JointTrajectory(joint_names=names, points=rows)


class Program:
    def __init__(self, command, module=None, **options):
        """With a `module`, `command` is its arguments."""
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        words = list(map(str, command))
        if module:
            self.process = WarmProcess(module, words, self._log.name)
        else:
            self.process = subprocess.Popen(words, stdout=self._log, stderr=subprocess.STDOUT, **options)

    @property
    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def wait(self):
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.terminate()
        try:
            self.wait()
        finally:
            self.process.kill()
            self._log.close()


class Peer:
    def __enter__(self):
        if not rclpy.ok():
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        self.namespace = f"/test_{os.getpid()}_{next(_numbers)}"
        self.node = rclpy.create_node("peer", namespace=self.namespace)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._programs, self._publishers, self._clients = [], {}, {}
        self.states = self.listen(JointState, "joint_states")
        self._reports = self.listen(DiagnosticArray, "/diagnostics")
        return self

    def __exit__(self, *_):
        for program in self._programs:
            program.close()
        self._executor.shutdown()
        self.node.destroy_node()

    def run(self, *command, **options):
        self._programs.append(Program(command, **options))
        return self._programs[-1]

    def start(self, module, *words, namespace="", cold=False, **parameters):
        """Start one of our executables in this test's namespace. If `cold`, it gets a new interpreter."""
        ros = ["--ros-args", "-r", f"__ns:={self.namespace}{namespace}"]
        ros += [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        if cold:
            return self.run(sys.executable, "-m", f"mujoco_twin.{module}", *words, *ros)
        return self.run(*words, *ros, module=f"mujoco_twin.{module}")

    def twin(self, **parameters):
        """Start the node, and wait for its first state."""
        return self.heard(self.start("node.main", **parameters))

    def heard(self, program):
        self.states.clear()
        self.until(lambda: self.states or program.process.poll() is not None)
        assert self.states, program.log
        return program

    def logged(self, program, *texts):
        """Wait for each text. The node's first state, and its counts, can come before its lines in the log."""
        self.until(lambda: all(text in program.log for text in texts))

    def listen(self, kind, topic, qos=100):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def send(self, topic, message):
        if topic not in self._publishers:
            publisher = self._publishers[topic] = self.node.create_publisher(type(message), topic, 10)
            self.until(publisher.get_subscription_count)
        self._publishers[topic].publish(message)

    def pull(self, finger, tension):
        self.send(f"pull_{finger}", Float64(data=float(tension)))

    def call(self, service, kind=Trigger, **request):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, f"mujoco_twin/{service}")
        self.until(self._clients[service].service_is_ready)
        future = self._clients[service].call_async(kind.Request(**request))
        self.until(future.done)
        return future.result()

    def set_parameter(self, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call("set_parameters", SetParameters, parameters=parameters).results[0]

    def until(self, done, meanwhile=lambda: None):
        deadline, repeat_at = time.monotonic() + PATIENCE, 0
        while not done():
            assert time.monotonic() < deadline, "timed out:\n" + "\n".join(each.log for each in self._programs)
            if time.monotonic() > repeat_at:
                meanwhile()
                repeat_at = time.monotonic() + 0.05
            self._executor.spin_once(timeout_sec=0.02)

    def more_states(self, count):
        wanted = len(self.states) + count
        self.until(lambda: len(self.states) >= wanted)

    def angle(self, joint):
        """In degrees."""
        return math.degrees(self.states[-1].position[self.states[-1].name.index(joint)])

    def diagnostic(self, part):
        """The latest level, message and values that the twin reported for `part`."""
        name = f"{self.namespace[1:]}/mujoco_twin: {part}"

        def found():
            return [status for report in self._reports for status in report.status if status.name == name]

        self.until(found)
        latest = found()[-1]
        return {"level": ord(latest.level), "message": latest.message} | {
            each.key: each.value for each in latest.values
        }
