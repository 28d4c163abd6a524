"""Join or start a Ray cluster, and fetch from it with a deadline."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import psutil

from tsc.backends.ray.sweeper import sweeping
from tsc.backends.team import Fault, within
from tsc.errors import InputError


class Cluster(NamedTuple):
    """What another process needs to work on the cluster that a user's script has joined."""

    address: str
    runtime_env: dict[str, Any]


_callers_cluster: Cluster | None = None


def joined_cluster() -> Cluster | None:
    """Describe the cluster that this process has joined, if any."""
    ray = sys.modules.get("ray")
    if ray is None or not ray.is_initialized():
        return None
    context = ray.get_runtime_context()
    return Cluster(context.gcs_address, dict(context.runtime_env))


def follow_caller(cluster: Cluster | None) -> None:
    """Have this process use the cluster of the script that it works for, whenever it needs one."""
    global _callers_cluster
    _callers_cluster = cluster


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Join a cluster or start one, unless the caller already has."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    if ray.is_initialized():
        yield
        return
    settings: dict[str, Any] = {}
    if _callers_cluster:
        address, settings["runtime_env"] = _callers_cluster
    elif not address:
        settings = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    on_terminate = signal.getsignal(signal.SIGTERM)
    before = psutil.Process().children()
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **settings)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at --ray-address {address} ({error}). Check `ray status`.") from None
    with sweeping(child.pid for child in psutil.Process().children() if child not in before):
        try:
            if signal.getsignal(signal.SIGTERM) is not on_terminate:
                signal.signal(signal.SIGTERM, on_terminate)
            yield
        finally:
            ray.shutdown()


def get(reference: Any, seconds: float) -> Any:
    """Fetch an object from Ray's store, with a deadline."""
    import ray

    return within(seconds, partial(ray.get, reference))


def lost(worker: str, error: Exception) -> Fault:
    """Describe a worker that Ray has lost."""
    return Fault(worker, f"Ray lost it: {' '.join(str(error).split())[:400]}")
