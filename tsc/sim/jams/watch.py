"""Notice that someone has stood long enough to count as gridlock, and from then on keep track of the jams."""

from tsc.scenario.description import Scenario
from tsc.scenario.roads import read_roads
from tsc.sim.jams.ledger import STUCK_SECONDS, Ledger, Shown
from tsc.sim.jams.places import Places
from tsc.sim.jams.records import Jam
from tsc.sim.jams.waits import may_pass
from tsc.sim.measures.scoring import GRIDLOCK_SECONDS
from tsc.sim.reader import TruthReader

_NEVER = 1e9  # seconds
_LOOK_SECONDS = 60.0  # at most, between two looks at a jam
_LAMP_SECONDS = 4.0  # between two looks at a red lamp whose green is awaited


class GridlockWatch:
    """Watches one episode. Until there is gridlock, it reads only how long travellers have stood, and that seldom.

    Attributes:
        gridlock: Whether anyone has stood for `GRIDLOCK_SECONDS`.
        diagnoses: Whether to find the jams behind that.
    """

    def __init__(self, scenario: Scenario, reader: TruthReader, begin: float, diagnoses: bool) -> None:
        self._scenario, self._reader, self._simulation, self._begin = scenario, reader, reader.simulation, begin
        self.gridlock = False
        self.diagnoses = diagnoses
        self._ledger: Ledger | None = None
        self._next_look = begin

    def check(self, time: float) -> float:
        """Look at the simulation at this `time`. Return the seconds until that is needed again.

        Nobody can reach the limit sooner than whoever has stood longest, so looking only then misses nothing.
        """
        if not self.gridlock:
            longest = max([self._reader.longest_stand(), *self._walkers().values()])
            if longest < STUCK_SECONDS:
                return GRIDLOCK_SECONDS - longest
            self.gridlock = True
        if not self.diagnoses:
            return _NEVER
        if self._ledger is None:
            roads = read_roads(self._scenario.inputs["net-file"][0])
            self._ledger = Ledger(self._simulation, Places(roads), self._begin)
        ledger = self._ledger
        if time > self._next_look - 1e-3 or any(may_pass(self._simulation.api, link) for link in ledger.awaited):
            longest = ledger.look(time, self._walkers())
            self._next_look = time + min(GRIDLOCK_SECONDS - longest, _LOOK_SECONDS)
        return min(self._next_look - time, _LAMP_SECONDS if ledger.awaited else _NEVER)

    def _walkers(self) -> dict[str, float]:
        return self._simulation.stands_on_foot() if self._scenario.demand.persons else {}

    def end(self, time: float) -> None:
        """Take the last look, before SUMO closes."""
        if self._ledger:
            self._ledger.look(time, self._walkers())

    def jams(self, shown: Shown) -> list[Jam]:
        """List the episode's jams, given each change of the lamps that it has `shown`."""
        return self._ledger.jams(shown) if self._ledger else []
