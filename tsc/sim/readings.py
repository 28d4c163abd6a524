"""The readings of an episode's present moment, so that SUMO is asked for no more than is used, and only once."""

from collections.abc import Sequence

from tsc.sim.layout import Layout
from tsc.sim.reader import TruthReader
from tsc.sim.truth import Reading


class Readings:
    """Keeps what has been read since the last step. It is also the `Cabinet` of signals whose sensors see the truth."""

    def __init__(self, layout: Layout, reader: TruthReader) -> None:
        self._layout, self._reader = layout, reader
        self._whole: Reading | None = None
        self._part: Reading | None = None
        self._signals_in_part: list[int] = []
        self._was_whole_used = False  # since the last decision

    def forget(self) -> None:
        """Drop the readings, since the simulation has moved on."""
        self._whole = self._part = None

    def whole(self) -> Reading:
        """Read the travellers near all signals."""
        self._was_whole_used = True
        if self._whole is None:
            self._whole = self._reader.read()
        return self._whole

    def at(self, signals: list[int]) -> Reading:
        """Read only the travellers near the `signals` in these rows."""
        if self._whole is not None:
            return self._whole.at(self._layout, signals)
        if self._part is None or signals != self._signals_in_part:
            self._part, self._signals_in_part = self._reader.read(signals), signals
        return self._part

    def calls(self, signals: list[int]) -> tuple[Sequence[int], Sequence[float]]:
        """List the links and waits of the travellers at these `signals`.

        The controller is asked next. If it used all signals' traffic last time, that is read here, to serve both.
        """
        reads_whole = self._was_whole_used or len(signals) == self._layout.count
        reading = self.whole() if reads_whole else self.at(signals)
        self._was_whole_used = False
        return reading.link, reading.wait

    def blocked(self, lanes: Sequence[str]) -> bool:
        return self._reader.blocked(lanes)
