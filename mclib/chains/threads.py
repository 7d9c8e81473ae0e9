"""Work on other threads, while the main one stays free to hear the stop button."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

import numba

from mclib.chains.progress import Progress

SLICE_SECONDS = 0.05  # the longest that an interrupt should have to wait


def cores() -> int:
    """How many threads may run at once."""
    settings: Any = numba.config
    return settings.NUMBA_NUM_THREADS


@contextmanager
def stoppable_pool(threads: int) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """A pool, and an event that tells its jobs to give up once the block is left."""
    pool, stop = ThreadPoolExecutor(threads, "mclib"), threading.Event()
    try:
        yield pool, stop
    finally:
        stop.set()
        pool.shutdown(wait=False)  # a slice that is under way ends by itself


def on_threads(
    slices: Callable[[range], Iterator[int]], chains: int, threads: int, progress: Progress
) -> None:
    """Deal out the chains. `slices` runs some of them, and yields each slice's iterations."""
    done = [0] * threads

    def work(thread: int) -> None:
        for size in slices(range(thread, chains, threads)):
            done[thread] += size
            if stop.is_set():
                return

    with stoppable_pool(threads) as (pool, stop):
        running = {pool.submit(copy_context().run, work, thread) for thread in range(threads)}
        while running:
            finished, running = wait(running, SLICE_SECONDS, FIRST_EXCEPTION)
            for future in finished:
                future.result()  # raises whatever the thread raised
            progress.show(sum(done))
