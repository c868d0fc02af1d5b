"""The least that a node can do: answer each pull with a joint state, at once."""

import rclpy
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("echo")
    states = node.create_publisher(JointState, "joint_states", 10)
    answer = JointState(name=["index_mcp"])

    def echo(pull: Float64) -> None:
        answer.effort = [pull.data]
        states.publish(answer)

    node.create_subscription(Float64, "pull_index", echo, 10)
    rclpy.spin(node)
