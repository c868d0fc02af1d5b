"""LeRobot's `--robot.type=tendon_hand`, `--teleop.type=tendon_hand_camera` and `--policy.type=state_act`."""

from lerobot_robot_tendon_hand.robot import TendonHand, TendonHandConfig
from lerobot_robot_tendon_hand.state_act import StateACTConfig
from lerobot_robot_tendon_hand.teleoperator import TendonHandCamera, TendonHandCameraConfig

__all__ = ["StateACTConfig", "TendonHand", "TendonHandCamera", "TendonHandCameraConfig", "TendonHandConfig"]
