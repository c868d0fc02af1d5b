# `make up` starts this as your own user. After an edit: docker compose restart mujoco_twin
# Variables, from the shell or .env, with their defaults:
#   HAND_DIR (./config), HAND_SPEC (hand.yaml): the spec's folder and name. Its model, and what it extends, must be in
#     that folder or be the shipped ones.
#   HAND_PORT, HAND_PORT_GID (20): a real hand's serial port, and the group that may open it.
#   RECORD_DIR (./recordings): a folder of yours that exists. The container writes to it as recordings/.
#   TWIN_ARGS: more ROS arguments, such as "-p record:=recordings/real.csv". A recording is never overwritten, so name
#     a new one before a restart.
#   VIEW_HOST (127.0.0.1), VIEW_PORT (8080): the live view's address. `docker compose up mujoco_twin` leaves it out.
#   CAMERA (/dev/video0), CAMERA_GID (44), TRACKER_ARGS: with COMPOSE_PROFILES=teleop, hand_tracker's camera, the group
#     that may open it, and its arguments.
#   HOST_UID, HOST_GID (1000): your own, which `make up` sets.
x-common: &common
  build: .
  working_dir: /hand
  # Folders and not files: a mounted file goes stale when an editor or a build replaces it.
  volumes:
    - ./config:/hand/config:ro
    - ./mujoco_twin/model:/hand/mujoco_twin/model:ro
    # Paths of the user's are in the long form. The short one splits at colons, and takes a bare name for a volume's.
    - {type: bind, source: "${HAND_DIR:-./config}", target: /hand/spec, read_only: true}
    - {type: bind, source: "${RECORD_DIR:-./recordings}", target: /hand/recordings}
  # DDS talks through shared memory, which needs the host's IPC and the same user at both ends.
  network_mode: host
  ipc: host
  user: "${HOST_UID:-1000}:${HOST_GID:-1000}"
  environment:
    ROS_DOMAIN_ID: "${ROS_DOMAIN_ID:-0}"
    ROS_AUTOMATIC_DISCOVERY_RANGE: "${ROS_AUTOMATIC_DISCOVERY_RANGE:-SUBNET}"
    # The image is Jazzy, which must keep off the network of a host that has an older ROS.
    TENDON_HAND_HOST_ROS_DISTRO: "${ROS_DISTRO:-}"
    TENDON_HAND_JOIN_OLDER_ROS: "${TENDON_HAND_JOIN_OLDER_ROS:-}"
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  stop_signal: SIGTERM
  stop_grace_period: 10s

services:
  mujoco_twin:
    <<: *common
    command: >-
      mujoco_twin --ros-args --params-file config/mujoco_twin.yaml -p "spec:=spec/${HAND_SPEC:-hand.yaml}"
      ${HAND_PORT:+-p port:=/dev/servos} ${TWIN_ARGS:-}
    # The real hand's serial port, and the group that may open it: dialout, on Debian and Ubuntu.
    devices: [{source: "${HAND_PORT:-/dev/null}", target: /dev/servos, permissions: rw}]
    group_add: ["${HAND_PORT_GID:-20}"]
    healthcheck:  # it only listens for states, so it also fits mirror mode
      test: [CMD, /entrypoint, pull_fingers, --timeout, "10"]
      interval: 30s
      timeout: 15s
      start_period: 15s
      retries: 2

  # On the host's network, its loopback is the host's. The page stays up while the twin restarts.
  view:
    <<: *common
    command: [view_twin, --host, "${VIEW_HOST:-127.0.0.1}", --port, "${VIEW_PORT:-8080}"]

  # make up COMPOSE_PROFILES=teleop
  tracker:
    <<: *common
    profiles: [teleop]
    build: {context: ., args: {EXTRAS: vision, PACKAGES: libgl1 libgles2 libegl1 libglib2.0-0}}
    # The model is downloaded once, into the folder that outlives the container.
    command: >-
      env XDG_CACHE_HOME=recordings/.cache hand_tracker --spec "spec/${HAND_SPEC:-hand.yaml}" ${TRACKER_ARGS:-}
    # The camera, and the group that may open it: video, on Debian and Ubuntu.
    devices: [{source: "${CAMERA:-/dev/video0}", target: /dev/video0, permissions: rw}]
    group_add: ["${CAMERA_GID:-44}"]
