"""Running designs on Dask: in local processes, or on the user's scheduler."""

import logging
import secrets
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from tendon_hand.design.interrupts import children_deaf_to_interrupts
from tendon_hand.design.scores import Outcome, failure, score
from tendon_hand.design.study import Study
from tendon_hand.errors import InputError, TendonHandError, needs_extra, shown
from tendon_hand.tendons import values

if TYPE_CHECKING:
    from distributed import Client, Future

_LOOPBACK = "127.0.0.1"
_AHEAD = 4  # designs handed over for each thread, so that none waits for us
_CONNECT_SECONDS = 10
_MAX_WORKERS = 4096
_NO_WORKERS = "the scheduler has no workers yet. Waiting for one."

Shared = TypeVar("Shared")
Result = TypeVar("Result")


def check_cluster(workers: int | None, scheduler: str | None) -> None:
    """Raise now what would keep `connect` from starting."""
    with needs_extra("sweep"):
        import cryptography  # noqa: F401
        import distributed  # noqa: F401
    if workers is not None and scheduler is not None:
        raise InputError("a scheduler has its own workers. Give `workers=` or `scheduler=`, not both.")
    if workers is not None:
        values.whole(workers, "`workers=`", 1, _MAX_WORKERS)


@contextmanager
def connect(scheduler: str | None, workers: int | None, designs: int) -> Iterator["Client"]:
    """Connect to a scheduler; or with none, start a local one on loopback under TLS, with a worker for each core."""
    import dask
    from dask.system import CPU_COUNT
    from distributed import Client, LocalCluster

    security = None
    with ExitStack() as stack:
        log = logging.getLogger("distributed.client")  # it logs tracebacks for faults that we report in a line
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        # The model travels once, however large it is.
        stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}))
        if scheduler is None:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="tendon_hand_"))
            with children_deaf_to_interrupts():
                cluster = LocalCluster(
                    n_workers=min(workers or CPU_COUNT, designs),
                    threads_per_worker=1,
                    host=_LOOPBACK,
                    security=True,  # with throwaway keys, or any user of this machine could run code as this one
                    # Even with no dashboard there is a page of health, which would listen on every interface.
                    dashboard_address=f"{_LOOPBACK}:0",
                    scheduler_kwargs={"dashboard": False},
                    local_directory=scratch,
                    silence_logs=logging.CRITICAL,
                )
                scheduler = stack.enter_context(cluster).scheduler_address
                security = cluster.security
        try:
            client = Client(scheduler, security=security, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"`scheduler=` {shown(scheduler)}: {error}. Give the address that `dask scheduler` prints, "
                "such as tcp://HOST:8786."
            ) from None
        yield stack.enter_context(client)


def outcomes(
    client: "Client", study: Study, numbers: Sequence[int], note: Callable[[str], None]
) -> Iterator[tuple[int, Outcome]]:
    """Each of these designs once, as it finishes. Dask runs a design again if its worker dies."""
    # A task, and not scattered data: the scheduler can then replace it when the workers that hold it die.
    context = client.submit(_same, study.context, pure=False)
    if not client.nthreads():
        note(_NO_WORKERS)
    suspects = []
    for number, outcome in _attempts(client, study, context, numbers):
        if outcome is None:
            suspects.append(number)
        else:
            yield number, outcome
    # Dask also blames the designs that only waited on a dying worker, so each gets a turn alone.
    for suspect in suspects:
        for number, outcome in _attempts(client, study, context, [suspect]):
            yield number, outcome or failure("its worker died each time that it was tried")


def results(
    client: "Client", shared: Shared, jobs: Sequence[Callable[[Shared], Result]], note: Callable[[str], None]
) -> Iterator[Result]:
    """Run the jobs, and yield their results in order. What they share is sent once."""
    with _cluster_faults():
        sent = client.submit(_same, shared, pure=False)
        if not client.nthreads():
            note(_NO_WORKERS)
        for future in [client.submit(job, sent, key=_key(number)) for number, job in enumerate(jobs)]:
            yield future.result()


def _attempts(
    client: "Client", study: Study, context: "Future", numbers: Sequence[int]
) -> Iterator[tuple[int, Outcome | None]]:
    """The outcome is None where Dask gave up on a design, after too many of its workers died."""
    from distributed import as_completed

    waiting = list(reversed(numbers))
    finished = as_completed(loop=client.loop)
    running: dict[Future, int] = {}
    while waiting or running:
        with _cluster_faults():
            room = _AHEAD * max(sum(client.nthreads().values()), 2)
        while waiting and len(running) < room:
            number = waiting.pop()
            study.check_spec_is_unchanged()
            try:
                job = partial(score, spec=study.spec(number))
            except InputError as error:
                yield number, failure(error)
                continue
            with _cluster_faults():
                running[future := client.submit(job, context, key=_key(number))] = number
            finished.add(future)
        if running:
            with _cluster_faults():
                outcome = _outcome(future := next(finished))
            yield running.pop(future), outcome


def _key(number: int) -> str:
    """Unique, since other sweeps may share the scheduler."""
    return f"design-{number}-{secrets.token_hex(8)}"


def _same(shared: Shared) -> Shared:
    return shared


def _outcome(future: "Future") -> Outcome | None:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker as error:
        if error.task != future.key:  # so it is the shared context that no worker survives
            raise
        return None


@contextmanager
def _cluster_faults() -> Iterator[None]:
    """These are no fault of a design, so they get no row."""
    try:
        yield
    except TendonHandError:
        raise
    except Exception as error:
        raise TendonHandError(
            f"the cluster failed: {type(error).__name__}: {error}\nCheck that the scheduler is up, and that it and "
            "its workers have this release of tendon_hand. Then run the same command to resume."
        ) from None
