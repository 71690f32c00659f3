"""Where jobs run: in this process, in processes that it starts, or on a caller's executor or cluster."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, as_completed
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import Pipe, current_process
from typing import Any

import cloudpickle

from hatsim.runs.identity import installation
from hatsim.util.errors import HatsimError, InputError, quoted
from hatsim.util.extras import needs
from hatsim.util.forks import refuse_if_polars_would_hang
from hatsim.util.parameters import whole_number

MAX_WORKERS = 1024
CONNECT_SECONDS = 15
ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_ENVIRONMENT = ONE_THREAD | {"PYTHONSAFEPATH": "1"}  # or a worker starts with the working folder on its path


class Workers(ExitStack):
    """Pools that it starts are shut down on exit; a caller's executor is left running."""

    def __init__(self, count: int = 1, executor: Any = None) -> None:
        super().__init__()
        refuse_if_polars_would_hang()
        self.count = whole_number("workers", count, 1, MAX_WORKERS)
        self._dask_client = None
        self._processes: Any = None
        if hasattr(executor, "get_executor"):
            self._dask_client = executor
            executor = executor.get_executor(pure=False)
        if executor is not None and not hasattr(executor, "submit"):
            raise InputError(
                f"an executor has a method submit, as in concurrent.futures; {quoted(executor)} has not"
            )
        self._executor = executor

    @property
    def is_inline(self) -> bool:
        """Whether jobs run one after the other in this process."""
        return self.count == 1 and self.is_local

    @property
    def is_local(self) -> bool:
        """Whether jobs are sure to run on this machine, since the caller gave no executor."""
        return self._executor is None

    def max_pending(self) -> int:
        """How many jobs to hand out ahead: few, so that finished ones cannot pile up in memory."""
        if self._dask_client:
            threads = int(sum(self._dask_client.nthreads().values()))
            return 2 * max(1, threads)
        return 1 + max(self.count, int(getattr(self._executor, "_max_workers", 1)))

    def submit(self, job: Callable[[], Any]) -> Future[Any]:
        """Starts a job in another process. `outcome_of` gives its result."""
        executor = self._executor
        if executor is None:
            executor = self._process_pool()
        # Our own processes start from this very installation, even if it is being edited.
        required = {} if self._executor is None else installation()
        future: Future[Any] = executor.submit(run_job, required, job)
        return future

    def run(self, jobs: Iterable[Callable[[], Any]]) -> Iterator[tuple[int, Any]]:
        """Yields each job's number and result as it finishes. A job is taken only when its turn is near."""
        if self.is_inline:
            yield from enumerate(job() for job in jobs)
            return
        pending: dict[Future[Any], int] = {}
        try:
            for number, job in enumerate(jobs):
                pending[self.submit(job)] = number
                while len(pending) >= self.max_pending():
                    yield _next_finished(pending)
            while pending:
                yield _next_finished(pending)
        except BrokenExecutor as error:
            raise HatsimError("a worker process died") from error
        finally:
            for future in pending:
                future.cancel()

    def _process_pool(self) -> Any:
        if self._processes is not None:
            return self._processes
        if current_process().daemon:
            raise InputError(
                "a process of a multiprocessing.Pool cannot start workers of its own; leave out workers, "
                "or use a concurrent.futures.ProcessPoolExecutor that starts its processes with spawn"
            )
        import loky  # unlike multiprocessing it neither forks nor runs the user's script again

        watched_end, kept_end = Pipe(duplex=False)
        self.enter_context(watched_end)
        self.enter_context(kept_end)
        self._processes = loky.ProcessPoolExecutor(
            self.count, initializer=_end_with_parent, initargs=(watched_end,), env=_ENVIRONMENT
        )
        self.callback(self._processes.shutdown, kill_workers=True)
        return self._processes


def _next_finished(pending: dict[Future[Any], int]) -> tuple[int, Any]:
    """Waits for one of the jobs, and takes it out of `pending`."""
    future = next(as_completed(pending))
    return pending.pop(future), outcome_of(future)


def _end_with_parent(pipe: Any) -> None:
    """Nothing is written to the pipe. It closes when the main process ends, even by a signal."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def outcome_of(future: Future[Any]) -> Any:
    """A finished job's result, or its failure as an error for the user."""
    try:
        result = future.result()
    except (HatsimError, BrokenExecutor):
        raise
    except (Exception, CancelledError) as error:
        raise HatsimError(f"a worker failed: {type(error).__name__}: {error}") from error
    return pickle.loads(result) if isinstance(result, bytes) else result


def run_job(wanted: dict[str, str], job: Callable[[], Any]) -> bytes:
    """What a worker in another process runs. Bytes pass through any executor, whatever it pickles with."""
    for name, version in wanted.items():
        installed = installation().get(name)
        if installed != version:
            raise InputError(
                f"a worker has {name} {installed}, but this run has {version}; install the same on all"
            )
    return bytes(cloudpickle.dumps(job()))


@contextmanager
def dask_client(address: str) -> Iterator[Any]:
    with needs("cluster"):
        from distributed import Client
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
    with client:
        if not client.nthreads():
            print("hatsim: the cluster has no workers yet; waiting for one...", file=sys.stderr)
        yield client
