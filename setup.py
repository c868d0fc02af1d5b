"""Packaging for both pip and colcon, which reads this file and not pyproject.toml."""

import re
from pathlib import Path

from setuptools import find_packages, setup

NAME = "tendon_hand"
# `colcon build --symlink-install` runs this file through a link, from a folder that has only some of the checkout.
CHECKOUT = Path(__file__).resolve().parent
VERSION = re.findall(r'__version__ = "(.+)"', (CHECKOUT / NAME / "__init__.py").read_text(encoding="utf-8"))[0]

# ROS 2 Jazzy, as built by the ros-python-wheels project. Leave these out where a ROS is sourced.
ROS = [
    "ros-rclpy==7.1.6",
    "ros-rmw-fastrtps-cpp==8.4.3",
    "ros-rosgraph-msgs==2.0.3",
    "ros-std-srvs==5.3.6",
    *(f"ros-{name}-msgs==5.3.6" for name in ("std", "sensor", "geometry", "diagnostic", "visualization", "trajectory")),
]
HAS_ROS_WHEELS = 'sys_platform == "linux" and platform_machine == "x86_64"'
# `make test-oldest` tests every lower bound.
CAD = ["onshape-to-robot==1.8.3", "manifold3d>=4,<5", "commentjson>=0.9", "python-dotenv>=1"]
BAGS = ["rosbags>=0.10.9", "mcap>=1.3"]
MESH = ["trimesh>=4.6", "vhacdx>=0.0.8"]
XLSX = ["openpyxl>=3.1"]
PARQUET = ["pyarrow>=16"]
PLOT = ["matplotlib>=3.6"]
VIEW = ["viser>=1.1.1,<1.2", "mjviser>=0.0.17,<0.1", "pillow>=12.3", "websockets>=15"]  # 15 matches origins by pattern
VIDEO = ["av>=12"]
LEARN = ["gymnasium>=1.1", "cma>=4"]
# design/interrupts.py knows the module `distributed.gc`, and Dask makes its TLS keys with cryptography.
SWEEP = ["dask[distributed]>=2024.8", "cryptography>=42", "optuna>=5.1,<6", *PLOT]
HARDWARE = ["dynamixel-sdk>=4.1", "ftservo-python-sdk>=2.0.1", "aero-open-sdk>=0.1.0.dev1", "pyfirmata2>=2.5.1"]
# Later releases of MediaPipe send usage data. This one has no wheel for ARM Linux, where `track` still works.
VISION = ['mediapipe==0.10.33; platform_machine != "aarch64"', "opencv-contrib-python>=4.11", *PLOT, *VIDEO]
TEST = [
    "playwright>=1.45",
    "pytest>=8",
    "setuptools>=70.1",
    "griffe>=2",
    "hypothesis>=6.100",
    "jsonschema>=4",
    "psutil>=6",
    "pytest-timeout>=2.3",
    "pytest-xdist>=3.5",
    "yourdfpy>=0.0.56",
]
LINT = ["ruff==0.17.8", "mypy==2.5.0", "import-linter>=2.1"]


def shared(folder: str, *patterns: str) -> tuple[str, list[str]]:
    """Files for share/, laid out as in the checkout so that the spec's relative path to the model holds."""
    return f"share/{NAME}/{folder}", sorted(str(path) for pattern in patterns for path in Path(folder).glob(pattern))


setup(
    name=NAME,
    version=VERSION,
    description="A ROS 2 digital twin of a tendon-driven hand, on MuJoCo",
    long_description=(CHECKOUT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=[NAME, f"{NAME}.*", "mujoco_twin", "mujoco_twin.*"]),
    package_data={NAME: ["py.typed", "*.pyi", "scenes/bench/*", "view/*/*.css", "view/live/*.js"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        shared("config", "*.yaml", "*.json", "*.rviz"),
        shared("launch", "*.launch.py"),
        *(shared(f"mujoco_twin/{model}", "*.xml", "*.json", "*.yaml") for model in ("model", "dexterous")),
        *(shared(f"mujoco_twin/{model}/assets", "*.stl") for model in ("model", "dexterous")),
    ],
    install_requires=[
        "mujoco>=4.2,<4.3",
        "numpy>=1.26",
        "scipy>=1.16",
        "lazy-loader>=0.4",
        "daqp>=0.11",  # quadratic programs with priorities
        "pydantic>=2.11,<3",
        "ruamel.yaml>=0.19,<0.20",
        "typer>=0.19",
        "rich>=13.3.3",
        "beautifulsoup4>=4.12",
    ],
    extras_require={
        "ros": [f"{wheel}; {HAS_ROS_WHEELS}" for wheel in ROS],
        "cad": CAD,
        "bags": BAGS,
        "xlsx": XLSX,
        "mesh": MESH,
        "parquet": PARQUET,
        "plot": PLOT,
        "view": VIEW,
        "video": VIDEO,
        "learn": LEARN,
        "sweep": SWEEP,
        "hardware": HARDWARE,
        "vision": VISION,
        "test": TEST,
        "lint": LINT,
    },
    entry_points={
        "console_scripts": [
            "tendon-hand = tendon_hand.cli.main:main",
            "mujoco_twin = mujoco_twin.node.main:main",
            "view_twin = mujoco_twin.viewer.main:main",
            "hand_tracker = mujoco_twin.tracker.main:main",
            "pull_fingers = mujoco_twin.client.pull_fingers:main",
        ]
    },
)
