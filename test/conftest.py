import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from support import replace_in
from tendon_hand import Hand, HandDescription
from tendon_hand.cad.project import init
from tendon_hand.world.engine_errors import keep_engine_log_out_of_files

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
keep_engine_log_out_of_files()

# Set before rclpy starts, here or in a child. Each test also has a namespace of its own.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(90 + os.getpid() % 10)
os.environ.pop("ROS_STATIC_PEERS", None)


def pytest_collection_finish():
    # Each full collection would search all that the test modules have imported.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def shipped():
    """The shipped hand's description, which is immutable."""
    return HandDescription.load()


@pytest.fixture
def hand(shipped):
    return Hand(shipped)


@pytest.fixture
def spec(tmp_path):
    """The spec of an editable copy of the shipped hand."""
    return init(tmp_path / "hand")


@pytest.fixture
def index_spec(spec):
    """The same with its index alone, which is quick to verify."""
    replace_in(spec, "  thumb:\n    knuckles: [thumb_cmc, thumb_mp, thumb_ip]\n", "")
    replace_in(spec, "  middle:\n  ring:\n  pinky:\n", "")
    return spec


@pytest.fixture
def scheduler(tmp_path_factory):
    """The address of a Dask cluster inside this process, which starts at once."""
    distributed = pytest.importorskip("distributed", reason="the `sweep` extra is not installed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path_factory.mktemp("dask"),
    ) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def peer():
    """A ROS node that starts real twins as processes, and talks to them over DDS."""
    pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")
    from ros_support import Peer

    with Peer() as peer:
        yield peer
