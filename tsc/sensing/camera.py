"""Traffic from cameras: waits from following each vehicle, and turns from those that others have taken."""

from dataclasses import dataclass

from tsc.sensing.detectors import Reports, Sightings
from tsc.sensing.junctions import Junctions
from tsc.sim.reader import CRAWLING_SPEED, HALTING_SPEED

_FIRST_METRES = 6.0  # within which a vehicle is the first at its stop line
_HELD_SECONDS = 2.0  # of standing first at a green, which show that it is not this vehicle's green
_MEMORY_SECONDS = 3.0  # for which one that is not seen is taken to drive on, if detections can be missed


@dataclass(slots=True)
class _Track:
    approach: int
    kind: str
    metres: float = 0.0
    speed: float = 0.0
    seen: float = 0.0
    wait: float = 0.0
    held_for: int = -1  # the link that it has shown it needs
    turned: bool = False


class CameraEstimate:
    def __init__(self, junctions: Junctions, misses: bool) -> None:
        self._junctions, self._misses = junctions, misses
        self._tracks: dict[str, _Track] = {}

    def __call__(self, sightings: Sightings) -> Reports:
        junctions, before = self._junctions, self._tracks
        self._tracks = tracks = {}
        inside = []
        for approach, metres, speed, within, kind, name in sightings.rows:
            track = tracks[name] = before.get(name) or _Track(approach, kind)
            if track.approach != approach:
                track.approach, track.held_for, track.turned = approach, -1, False
            track.metres, track.speed, track.seen = metres, speed, junctions.time
            if within >= 0:
                if not track.turned:
                    junctions.saw_turn(within)
                track.turned = True
                if speed < CRAWLING_SPEED:
                    inside.append(within)
        for name, track in before.items() if self._misses else ():
            if name not in tracks and junctions.time - track.seen <= _MEMORY_SECONDS:
                track.metres -= track.speed * junctions.period
                tracks[name] = track
        rows = []
        for name, track in tracks.items():
            if track.turned or track.metres < 0:
                continue
            track.wait = 0.0 if track.speed > HALTING_SPEED else track.wait + junctions.period
            link = junctions.likely[track.approach] if track.held_for < 0 else track.held_for
            if track.metres < _FIRST_METRES and min(track.wait, junctions.green_for(link)) >= _HELD_SECONDS:
                link = track.held_for = junctions.held_link(link)
            rows.append(junctions.traveller(name, link, track.metres, track.speed, track.wait, track.kind))
        return Reports(rows, inside=inside)
