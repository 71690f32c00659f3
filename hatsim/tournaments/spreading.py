"""Spreading a schedule's chunks over threads, processes or a cluster."""

import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from hatsim.runs.workers import Workers, outcome_of
from hatsim.tournaments.kept_state import StateCheck
from hatsim.tournaments.play import ChunkResult, is_compiled, play_chunk
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import HatsimError, InputError
from hatsim.util.sources import OUR_PACKAGES

TASK_SECONDS = 1.0
"""Quick chunks are bundled into tasks this long, as a cluster spends milliseconds on each task."""
Outcome = tuple[list[ChunkResult], float]
"""A task's chunks, and the seconds that they took."""


def play_chunks(schedule: Schedule, chunks: list[range], workers: Workers) -> Iterator[ChunkResult]:
    """Yields chunks as they finish. After a bot's failure no more are started."""
    if not chunks or workers.is_inline:
        yield from _until_failure(schedule, StateCheck(schedule), chunks)
        return
    submit = _submitter(schedule, workers)
    waiting = deque(chunks)
    bundle = 1
    running: dict[Future[Any], int] = {}  # with the number of their games
    try:
        while waiting or running:
            max_pending = workers.max_pending()
            while waiting and len(running) < max_pending:
                # Tasks shrink towards the end, so that all workers finish together.
                count = max(1, min(bundle, len(waiting) // (2 * max_pending)))
                games = sum(len(waiting[index]) for index in range(count)) * schedule.games_per_deal
                if running and sum(running.values()) + games > schedule.games_covered():
                    break  # what is left of a budget goes to the games that are begun
                running[submit([waiting.popleft() for _ in range(count)])] = games
            finished, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in sorted(finished, key=_has_failed):  # what was finished is kept before an error
                del running[future]
                results, seconds = outcome_of(future)
                bundle = int(TASK_SECONDS * len(results) / max(seconds, 0.01))
                yield from results
                if results[-1].failure:
                    waiting.clear()
    except BrokenExecutor as error:
        raise HatsimError("a worker process died") from error
    finally:
        for future in running:
            future.cancel()


def _has_failed(future: Future[Any]) -> bool:
    return future.cancelled() or future.exception() is not None


def _submitter(schedule: Schedule, workers: Workers) -> Callable[[list[range]], Future[Any]]:
    if workers.is_local and is_compiled(schedule):
        # The loop releases the interpreter's lock, and threads start at once.
        threads = ThreadPoolExecutor(workers.count)
        workers.callback(threads.shutdown, cancel_futures=True)
        return lambda chunks: threads.submit(_task, schedule, None, chunks)
    packed = _packed(schedule)
    return lambda chunks: workers.submit(partial(_play_packed, packed, chunks))


def _until_failure(
    schedule: Schedule, check: StateCheck | None, chunks: list[range]
) -> Iterator[ChunkResult]:
    for deals in chunks:
        chunk = play_chunk(schedule, deals, check)
        yield chunk
        if chunk.failure:
            return


def _task(schedule: Schedule, check: StateCheck | None, chunks: list[range]) -> Outcome:
    start = time.monotonic()
    results = list(_until_failure(schedule, check, chunks))
    return results, time.monotonic() - start


def _play_packed(packed: bytes, chunks: list[range]) -> Outcome:
    schedule, check = _unpacked(packed)
    return _task(schedule, check, chunks)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> tuple[Schedule, StateCheck]:
    schedule: Schedule = pickle.loads(packed)
    return schedule, StateCheck(schedule)


def _packed(schedule: Schedule) -> bytes:
    """Pickles the schedule, with the user's own modules by value, as workers may not find them."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _users_modules(schedule) if module.__name__ not in registered]
    with ExitStack() as stack:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(schedule))
        except Exception as error:
            raise InputError(f"the bots cannot be sent to workers ({error}); use one worker") from error


def _users_modules(schedule: Schedule) -> list[ModuleType]:
    """Returns the loaded modules that are not installed and lie in or below the folder of a bot's module."""
    files = _files_of_uninstalled_modules()
    bot_modules = {type(bot).__module__ for bot in schedule.roster.bots}
    bot_folders = {files[name].parent for name in bot_modules if name in files}
    modules = []
    for name, file in files.items():
        if name != "__main__" and bot_folders.intersection(file.parents):
            modules.append(sys.modules[name])
    return modules


def _files_of_uninstalled_modules() -> dict[str, Path]:
    files = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")  # asking a lazy module would import it
        if not isinstance(file, str) or module.__name__ != name:
            continue
        package = name.partition(".")[0]
        is_installed = "-packages" in file or package in OUR_PACKAGES or package in sys.stdlib_module_names
        if not is_installed:
            files[name] = Path(file)
    return files
