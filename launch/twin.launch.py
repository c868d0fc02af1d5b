"""ros2 launch tendon_hand twin.launch.py [namespace:=left] [spec:=FILE] [params_file:=FILE] [demo:=true]"""

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("namespace", default_value="", description="Of the hand's topics and services."),
            DeclareLaunchArgument("spec", default_value="", description="The hand's spec. Default: the shipped hand."),
            DeclareLaunchArgument("params_file", default_value="", description="A copy of config/mujoco_twin.yaml."),
            DeclareLaunchArgument("demo", default_value="false", description="Play a short routine."),
            OpaqueFunction(function=_nodes),
        ]
    )


def _nodes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    parameters: list[object] = []
    if given["params_file"]:
        # launch_ros would only warn, and start the twin on its defaults.
        if not (file := Path(given["params_file"]).expanduser()).is_file():
            raise RuntimeError(f"params_file: there is no file {file}. Check the path.")
        parameters.append(str(file))
    if given["spec"]:  # an empty one must not override the file's
        parameters.append({"spec": ParameterValue(LaunchConfiguration("spec"), value_type=str)})
    shared = {"package": "tendon_hand", "namespace": given["namespace"] or None, "output": "screen"}
    return [
        Node(executable="mujoco_twin", parameters=parameters, on_exit=Shutdown(), **shared),
        Node(executable="pull_fingers", arguments=["--demo"], condition=IfCondition(given["demo"]), **shared),
    ]
