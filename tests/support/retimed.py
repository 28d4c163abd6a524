"""Programs and flows for the tests of retiming."""

from tsc.retiming.flows import count_flows
from tsc.retiming.signals import find_schemes
from tsc.scenario.description import ScenarioOptions
from tsc.scenario.road_graph import graph_of
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.site import survey
from tsc.sim.timing import TimingOptions

EASTWARDS = ["W1-A1", "A1-B1", "B1-C1", "C1-D1", "D1-E1", "E1-F1"]
TURN_STAGES = [
    *(("GGgrrrGGgrrr", 30), ("yygrrryygrrr", 3), ("rrGrrrrrGrrr", 8), ("rryrrrrryrrr", 3), ("r" * 12, 2)),
    *(("rrrGGgrrrGGg", 30), ("rrryyyrrryyy", 3.5), ("r" * 12, 1)),
]


def schemes_of(config, min_green=None, **options):
    site, roads = survey(ScenarioOptions(str(config), **options), TimingOptions(), ConditionOptions(), {})
    return site, *find_schemes(site, roads, min_green)


def flows_of(site, hourly):
    return count_flows(hourly, 3600, site.layout.ids, graph_of(site.scenario))
