"""Threads for work whose time goes to one of SUMO's programs."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from typing import TypeVar

from tsc import interrupts
from tsc.runtime.job import cores

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_threads(
    task: Callable[[Item], Result], items: Iterable[Item], progress: Callable[[int], None] = lambda done: None
) -> list[Result]:
    """Run `task` on each item, in a thread per core. `progress` gets the number of results so far.

    After an error or Ctrl-C, the tasks that have begun still run to their end.
    """
    results = []
    threads = ThreadPoolExecutor(cores())
    # A KeyboardInterrupt inside the executor can leave one of its locks held, and its threads then wait for ever.
    with interrupts.postponed() as interrupted:
        try:
            for result in threads.map(task, takewhile(lambda _: not interrupted(), items)):
                if interrupted():
                    break
                results.append(result)
                progress(len(results))
        finally:
            threads.shutdown(cancel_futures=True)
    if interrupted():  # the caller's handler of Ctrl-C has raised nothing
        raise KeyboardInterrupt
    return results
