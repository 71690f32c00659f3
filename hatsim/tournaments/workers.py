"""Spreading a schedule's chunks over workers."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice

import cloudpickle

from hatsim.errors import HatsimError, InputError
from hatsim.tournaments.play import Played, is_compiled, play_chunk
from hatsim.tournaments.schedule import Schedule


def play_chunks(schedule: Schedule, chunks: list[range], workers: int) -> Iterator[Played]:
    """Yields chunks as they finish. After a bot's failure no more are started."""
    if workers == 1:
        for deals in chunks:
            played = play_chunk(schedule, deals)
            yield played
            if played.failure:
                return
        return
    waiting = iter(chunks)
    with _executor(schedule, min(workers, len(chunks))) as executor:
        running: set[Future[Played]] = set()
        # Only a few are handed out ahead, so that finished rows cannot pile up in memory.
        while running := running | {
            executor.submit(play_chunk, schedule, deals)
            for deals in islice(waiting, workers + 1 - len(running))
        }:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                try:
                    played = future.result()
                except BrokenExecutor as error:
                    raise HatsimError("a worker process died; the finished games are kept") from error
                yield played
                if played.failure:
                    waiting = iter(())


@contextmanager
def _executor(schedule: Schedule, workers: int) -> Iterator[Executor]:
    if is_compiled(schedule):  # the loop releases the interpreter's lock, and threads start at once
        with ThreadPoolExecutor(workers) as threads:
            yield threads
        return
    try:
        cloudpickle.dumps(schedule)
    except Exception as error:
        raise InputError(f"the bots cannot be sent to workers ({error}); use one worker") from error
    import loky  # unlike multiprocessing it neither forks nor runs the user's script again

    processes = loky.ProcessPoolExecutor(workers, env={"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"})
    try:
        yield processes
    finally:
        processes.shutdown(kill_workers=True)
