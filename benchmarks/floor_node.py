"""The least that a running node can cost: a loop that steps the engine and publishes one message, at 100 Hz."""

import math
import time

import mujoco
import rclpy
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState

from tendon_hand import Hand

PERIOD = 0.01

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("floor")
    publisher = node.create_publisher(JointState, "joint_states", 10)
    hand = Hand.load()
    model, data = hand.model, hand.data
    angles = hand.state().angles
    message = serialize_message(JointState(name=list(angles), position=list(angles.values())))
    drives = [model.actuator(drive).id for drive in hand.drives]
    due = time.monotonic()
    while rclpy.ok():
        for phase, drive in enumerate(drives):  # the motion that the twin is commanded
            data.ctrl[drive] = 4.0 * math.cos(2.0 * due + phase) - 4.0
        mujoco.mj_step(model, data, round(PERIOD / model.opt.timestep))
        publisher.publish(message)
        due += PERIOD
        time.sleep(max(due - time.monotonic(), 0.0))
