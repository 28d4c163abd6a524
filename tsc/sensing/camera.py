"""Traffic from cameras: waits from following each vehicle, and turns from those that others have taken."""

from dataclasses import dataclass

from tsc.sensing.detectors import Reports, Sightings
from tsc.sensing.junctions import Junctions
from tsc.sim.reader import CRAWLING_SPEED, HALTING_SPEED
from tsc.sim.truth import Row

_FIRST_METRES = 6.0  # within which a vehicle is the first at its stop line
_HELD_SECONDS = 2.0  # of standing first at a green, which show that it is not this vehicle's green
_MEMORY_SECONDS = 3.0  # for which one that is not seen is taken to drive on, if detections can be missed


@dataclass(slots=True)
class _Track:
    """What a camera knows of one vehicle."""

    approach: int
    kind: str
    metres: float = 0.0
    speed: float = 0.0
    seen: float = 0.0  # the time of its last sighting
    wait: float = 0.0
    held_for: int = -1  # the link that it has shown it needs
    turned: bool = False  # whether it has entered the junction


class CameraEstimate:
    """Follows vehicles from one sighting to the next. `misses` says whether detections can be missed."""

    def __init__(self, junctions: Junctions, misses: bool) -> None:
        self._junctions, self._misses = junctions, misses
        self._tracks: dict[str, _Track] = {}

    def __call__(self, sightings: Sightings) -> Reports:
        """Update the tracks with one period's `sightings`, and report the vehicles that are before a stop line."""
        before = self._tracks
        inside = self._follow(sightings)
        if self._misses:
            self._keep_unseen(before)
        return Reports(self._travellers(), inside=inside)

    def _follow(self, sightings: Sightings) -> list[int]:
        """Keep just the tracks that are seen now. Return the flat link of each slow vehicle within a junction."""
        junctions = self._junctions
        before = self._tracks
        self._tracks = tracks = {}
        inside = []
        for approach, metres, speed, inside_link, kind, name in sightings.rows:
            track = tracks[name] = before.get(name) or _Track(approach, kind)
            if track.approach != approach:
                track.approach = approach
                track.held_for = -1
                track.turned = False
            track.metres, track.speed = metres, speed
            track.seen = junctions.time
            if inside_link >= 0:
                if not track.turned:
                    junctions.saw_turn(inside_link)
                track.turned = True
                if speed < CRAWLING_SPEED:
                    inside.append(inside_link)
        return inside

    def _keep_unseen(self, before: dict[str, _Track]) -> None:
        """Let the tracks from `before` that may only have been missed drive on."""
        junctions, tracks = self._junctions, self._tracks
        for name, track in before.items():
            if name not in tracks and junctions.time - track.seen <= _MEMORY_SECONDS:
                track.metres -= track.speed * junctions.period
                tracks[name] = track

    def _travellers(self) -> list[Row]:
        """Add one period to the waits of the tracks before a stop line, and list them with their likeliest links."""
        junctions = self._junctions
        rows = []
        for name, track in self._tracks.items():
            if track.turned or track.metres < 0:
                continue
            track.wait = 0.0 if track.speed > HALTING_SPEED else track.wait + junctions.period
            link = junctions.likely[track.approach] if track.held_for < 0 else track.held_for
            if track.metres < _FIRST_METRES and min(track.wait, junctions.green_for(link)) >= _HELD_SECONDS:
                link = track.held_for = junctions.held_link(link)
            rows.append(junctions.traveller(name, link, track.metres, track.speed, track.wait, track.kind))
        return rows
