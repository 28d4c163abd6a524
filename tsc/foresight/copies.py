"""Look ahead: ask for phases in copies of an episode, and simulate a window in each."""

import os
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.errors import InputError
from tsc.foresight.future import Ending
from tsc.foresight.losses import PedestrianWaits, VehicleLosses
from tsc.sensing.sensors import ideal
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode, Observer
from tsc.sim.site import Site
from tsc.sim.sumo.connection import InProcess

Decide = Callable[[Traffic], Any]  # a controller's method of that name

deciding: ContextVar[Episode | None] = ContextVar("deciding", default=None)  # the episode that awaits a policy's choice
in_copy = False  # whether this process is a look-ahead's

_THREAD_OPTIONS = {"threads": 1, "device.rerouting.threads": 0}  # the most with which SUMO starts no thread


class _Request(NamedTuple):
    """What a controller asks of the signals."""

    phases: Array
    durations: Array | None = None


def check_site(site: Site, gui: bool = False) -> None:
    """Raise `InputError`, with the reason, if episodes at this site cannot look ahead."""
    settings = site.scenario.settings
    threaded = [name for name, most in _THREAD_OPTIONS.items() if int(settings.get(name, 0)) > most]
    if sys.platform != "linux":
        reason = "it forks the simulation's process, which tsc does only on Linux. Run it there."
    elif not site.conditions.is_ideal:
        reason = (
            "it would tell the controller what its sensors cannot. "
            "Use --sensors ideal, without --sensor-miss, --sensor-delay or --sensor-failures."
        )
    elif gui:
        reason = "sumo-gui is another program, which cannot be copied. Run it without the GUI."
    elif site.options.sumo != "libsumo":
        reason = "over traci SUMO is another program, which cannot be copied. Use --sumo libsumo."
    elif threaded:
        reason = f"a copy of the simulation would lack SUMO's threads. Remove SUMO's option '{threaded[0]}'."
    else:
        return
    raise InputError(f"A look-ahead is not possible here: {reason}")


def simulate(
    episode: Episode | None, phases: Any, seconds: Any, then: Decide | None, durations: Any = None
) -> Ending | list[Ending]:
    """Check the arguments of a `look_ahead`, and run its copies of an `episode` that awaits a request."""
    if in_copy:
        raise InputError(
            "A look-ahead cannot look ahead itself. Begin the decide method of the controller given as then= with "
            "'if self.in_look_ahead:', and choose without one there."
        )
    if episode is None:
        raise InputError("look_ahead needs a decision that is about to be made. Call it from a controller's decide.")
    check_site(episode.site, episode.setup.gui)
    if not isinstance(episode.simulation, InProcess):
        raise InputError("A look-ahead is not possible here: SUMO runs in another process, which cannot be copied.")
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) > 0:
        raise InputError(f"look_ahead needs seconds above 0, not {seconds!r}.")
    candidates = _candidates(phases, episode)
    lengths = [None] * candidates[..., 0].size if durations is None else _lengths(durations, candidates.shape)
    requests = list(map(_Request, np.atleast_2d(candidates), lengths))
    endings = _endings(episode, requests, min(float(seconds), episode.site.scenario.end - episode.time), then)
    return endings if candidates.ndim == 2 else endings[0]


def _numbers(values: Any, name: str) -> Array:
    """Make an array of an argument of this `name`, or raise `InputError` if it holds anything but numbers."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise InputError(f"look_ahead needs {name} as an array of numbers, with rows of one length.")
    return array


def _candidates(phases: Any, episode: Episode) -> Array:
    """Check that `phases` has the shape [S] or [C, S], and holds only phases that the signals have."""
    layout, candidates = episode.site.layout, _numbers(phases, "phases")
    if candidates.ndim not in (1, 2) or candidates.shape[-1] != layout.count:
        raise InputError(
            f"look_ahead needs a phase for each of the {layout.count} signals, or several rows of those, not an array "
            f"of shape {candidates.shape}."
        )
    exists = (candidates >= 0) & (candidates < layout.phase_count) & (candidates == np.floor(candidates))
    if not exists.all():
        place = tuple(np.argwhere(~exists)[0])
        raise InputError(
            f"look_ahead was given phase {candidates[place]} for signal '{layout.ids[place[-1]]}', whose phases are 0 "
            f"to {layout.phase_count[place[-1]] - 1}."
        )
    return candidates


def _lengths(durations: Any, shape: tuple[int, ...]) -> list[Any]:
    """List the `durations` [S] of each candidate. One row serves all."""
    lengths = _numbers(durations, "durations")
    if lengths.shape not in (shape, shape[-1:]):
        raise InputError(f"look_ahead needs durations in the shape of the phases, {shape}, not {lengths.shape}.")
    return list(np.atleast_2d(np.broadcast_to(lengths, shape)))


def _endings(episode: Episode, requests: list[_Request], seconds: float, then: Decide | None) -> list[Ending]:
    """Simulate each request in a copy of the episode."""
    from tsc.foresight import forks, isolation  # they import what only some systems have

    episode.look_aheads += len(requests)
    folder = os.getcwd()
    tasks = [partial(_run_copy, episode, request, seconds, then, folder) for request in requests]
    with isolation.decoys(episode.launch.output_folders):
        return forks.run_forked(tasks)


def _run_copy(
    episode: Episode, request: _Request, seconds: float, then: Decide | None, folder: str, line: int
) -> Ending:
    """Be the copy: cut all ties but the descriptor `line`, make the `request`, and run on for `seconds`."""
    global in_copy
    from tsc.foresight import isolation

    in_copy = True
    trips = isolation.let_go_of_descriptors([line], captured=episode.launch.trips)
    isolation.discard_later_writes()
    os.chdir(folder)  # if that is SUMO's, its name now leads to a decoy

    losses, waits = VehicleLosses(episode, trips), PedestrianWaits(episode)
    observers: list[Observer] = [losses, waits] if episode.site.scenario.demand.persons else [losses]
    episode.request(*request)
    for truth in episode.window(seconds, *observers):
        if then is not None:
            answer = then(ideal(truth))
            request = _Request(*answer[:2]) if isinstance(answer, tuple) else _Request(answer)
        episode.request(*request)
    truth = episode.look()
    return Ending(*losses.finish(episode), waits.total, truth.time, truth.signals, truth.reading)
