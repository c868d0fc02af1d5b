"""The spec's objects over ROS: their poses, whether they are grasped, and placing them."""

from collections.abc import Callable

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from rclpy.serialization import deserialize_message
from std_msgs.msg import Bool

from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.joint_state_publisher import DEPTH
from mujoco_twin.node.recording import Recording
from tendon_hand import Body, Hand, InputError
from tendon_hand.cad.urdf import root_frame


class ObjectTopics:
    """Publishes `objects/<name>/pose` always, and `objects/<name>/grasped` while it has a subscriber."""

    def __init__(
        self,
        endpoints: Endpoints,
        hand: Hand,
        stamp: Callable[[], Time],
        place: Callable[..., None],
        recording: Recording | None,
    ) -> None:
        self._recording = recording
        self._place = place
        self._hand = hand
        self._stamp = stamp
        self._root = root_frame(hand.description)
        self._frame = endpoints.frame(self._root)
        self._poses = [
            (hand.world.bodies[name], endpoints.publisher(PoseStamped, f"objects/{name}/pose", DEPTH))
            for name in hand.objects
        ]
        self._grasps = {name: endpoints.publisher(Bool, f"objects/{name}/grasped", DEPTH) for name in hand.objects}

    def publish(self) -> None:
        for body, publisher in self._poses:
            publisher.publish(self._pose(body))
        if wanted := [name for name, publisher in self._grasps.items() if publisher.get_subscription_count()]:
            grasped = self._hand.grasped
            for name in wanted:
                self._grasps[name].publish(Bool(data=grasped[name]))

    def set_pose(self, name: str, raw: bytes) -> None:
        """Handle a serialised message of `objects/<name>/set_pose`. Raises `InputError` if it is bad."""
        message = deserialize_message(raw, PoseStamped)
        if message.header.frame_id not in ("", self._root, self._frame):
            raise InputError(f"its frame is {message.header.frame_id!r}. Give the pose in {self._frame}.")
        at = message.pose.position
        turn = message.pose.orientation
        pose = (at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z)
        self._place(name, pose[:3], pose[3:])
        if self._recording:
            self._recording.note_placed(name, pose)

    def _pose(self, body: Body) -> PoseStamped:
        message = PoseStamped()
        message.header.stamp = self._stamp()
        message.header.frame_id = self._frame
        position = message.pose.position
        orientation = message.pose.orientation
        position.x, position.y, position.z = body.position.tolist()
        orientation.w, orientation.x, orientation.y, orientation.z = body.orientation.tolist()
        return message
