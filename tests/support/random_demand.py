"""Seeded demand of every kind that SUMO reads, for the test scenario `pedestrian_crossings`."""

import itertools
import random
from pathlib import Path

from helpers import scenario

SERVICE = "service"  # starts the id of whatever keeps a timetable
TRIGGERED_FLOW = "boarded"
ARMS = "NESW"
TYPES = (
    '<vType id="bus" vClass="bus"/><vTypeDistribution id="mixed"><vType id="short" length="4" probability="1"/>'
    '<vType id="long" length="7" probability="1"/></vTypeDistribution>'
)
PLACES = '<busStop id="halt" lane="C_S_1" startPos="40" endPos="70"/>' + "".join(
    f'<taz id="{arm}"><tazSource id="{arm}_C" weight="1"/><tazSink id="C_{arm}" weight="1"/></taz>' for arm in ARMS
)
ROUTES = (
    "".join(f'<route id="{a}{b}" edges="{a}_C C_{b}"/>' for a, b in itertools.permutations(ARMS, 2))
    + '<routeDistribution id="some"><route refId="NS"/><route refId="WE"/></routeDistribution>'
    + '<route id="timed" edges="E_C C_W"><stop lane="C_W_1" endPos="90" until="40"/></route>'
    + '<routeDistribution id="by_reference"><route refId="timed"/></routeDistribution>'
    + '<routeDistribution id="by_list" routes="timed" probabilities="1"/>'
)


class RandomDemand:
    """Each `kind` makes some elements that start at a time. Those of `DRAWN` leave their count to SUMO's seed."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.step, self.begin = rng.choice([1, 1, 0.5]), rng.choice([0, 0, 100])
        self.end = self.begin + rng.choice([400, 555])

    def write(self, kinds, count, folder):
        """Write a scenario with `count` draws of the `kinds`, in route, additional and included files."""
        rng, files = self.rng, {name: [] for name in ("first.rou.xml", "second.rou.xml", "more.add.xml", "part.xml")}
        for number, kind in zip(range(count), itertools.cycle(rng.sample(kinds, len(kinds)))):
            time = rng.randrange(self.end - 60) + rng.choice([0, 0, 0, 0.25])
            files[rng.choice(list(files))].append((time, kind(self, f"n{number}", time)))
        texts = {name: "".join(text for _, text in sorted(parts)) for name, parts in files.items()}
        texts["more.add.xml"] = TYPES + PLACES + ROUTES + texts["more.add.xml"]
        texts["second.rou.xml"] += '<include href="part.xml"/>'  # which leaves that file unsorted
        folder = Path(folder)
        folder.mkdir()
        for name, text in texts.items():
            root = "additional" if ".add." in name else "routes"
            (folder / name).write_text(f"<{root}>{text}</{root}>")
        options = {
            "net-file": scenario("pedestrian_crossings").with_name("scenario.net.xml"),
            "route-files": "first.rou.xml,second.rou.xml",
            "additional-files": "more.add.xml",
            "tripinfo-output": "trips.xml",
            "begin": self.begin,
            "end": self.end,
            "step-length": self.step,
        }
        lines = "".join(f'<{name} value="{value}"/>' for name, value in options.items())
        (folder / "random.sumocfg").write_text(f"<configuration>{lines}</configuration>")
        return folder / "random.sumocfg"

    def ends(self):
        start, end = self.rng.sample(ARMS, 2)
        return f'from="{start}_C" to="C_{end}"'

    def vehicle(self, tag, attributes):
        start, end = self.rng.sample(ARMS, 2)
        attributes += self.rng.choice(["", ' type="mixed"', ' departSpeed="max"'])
        ways = [f'route="{start}{end}">', 'route="some">', f'><route edges="{start}_C C_{end}"/>']
        if tag != "vehicle":
            ways = [f"{self.ends()}>", f'fromTaz="{start}" toTaz="{end}">', *(ways if tag == "flow" else [])]
        return f"<{tag} {attributes} {self.rng.choice(ways)}</{tag}>"

    def regular_times(self, time, hourly="vehsPerHour"):
        rng = self.rng
        end = f'end="{time + rng.choice([1, 50, 300, 1000])}"'
        rate = rng.choice([f'period="{rng.choice([40, 77.7, "0:01:30"])}"', f'{hourly}="{rng.choice([2, 70])}"'])
        number = f'number="{rng.choice([0, 1, 3, 6])}"'
        return f'begin="{time}" ' + rng.choice([f"{end} {rate}", f"{end} {number}", f"{rate} {number}", rate, number])

    def random_times(self, time):
        rate = self.rng.choice(['period="exp(0.002)"', 'period="exp(0.03)"', 'probability="0.02"'])
        return f'begin="{time}" {rate} ' + self.rng.choice(["", f'end="{time + 200}"'])

    def single(self, name, time):
        return self.vehicle(self.rng.choice(["vehicle", "trip"]), f'id="{name}" depart="{time}"')

    def flow(self, name, time):
        return self.vehicle("flow", f'id="{name}" {self.regular_times(time)}')

    def interval(self, name, time):
        rate = self.rng.choice(['number="4"', 'period="45"', 'number="9" period="50"'])
        flow = self.vehicle("flow", f'id="{name}" {rate}')
        return f'<interval begin="{time}" end="{time + 200}">{flow}</interval>'

    def walker(self, name, time):
        plan = self.rng.choice(["walk", "personTrip"])
        return f'<person id="{name}" depart="{time}"><{plan} {self.ends()}/></person>'

    def walkers(self, name, time):
        return f'<personFlow id="{name}" {self.regular_times(time, "perHour")}><walk {self.ends()}/></personFlow>'

    def parker(self, name, time):
        stop = f'<stop lane="C_N_1" endPos="80" parking="true" until="{time + 70}"/>'
        return f'<flow id="{name}" begin="{time}" number="3" period="40" route="SN">{stop}</flow>'

    def with_rider(self, name, time):
        ends, (person, ride) = self.ends(), self.rng.choice([("person", "ride"), ("container", "transport")])
        time = max(time, self.begin)  # SUMO refuses a rider whose vehicle it has skipped
        rider = f'<{person} id="p{name}" depart="triggered"><{ride} {ends} lines="{name}"/></{person}>'
        capacity = f'<vType id="t{name}" containerCapacity="1"/>'
        return f'{capacity}<trip id="{name}" type="t{name}" depart="{time}" {ends}/>{rider}'

    def driver(self, name, time):
        ends = self.ends()
        person = f'<person id="p{name}" depart="{time}" departPos="1"><ride {ends} lines="{name}"/></person>'
        return f'<trip id="{name}" depart="triggered" {ends}/>{person}'

    def drivers(self, name, time):
        ends, time, name = self.ends(), max(time, self.begin), TRIGGERED_FLOW + name
        cars = f'<flow id="{name}" begin="triggered" number="2" line="{name}" {ends}/>'
        times = f'begin="{time}" number="2" period="25" departPos="1"'
        return f'{cars}<personFlow id="{name}" {times}><ride {ends} lines="{name}"/></personFlow>'

    def flow_with_riders(self, name, time):
        ends, time = self.ends(), max(time, self.begin)
        riders = f'<personFlow id="p{name}" begin="triggered" number="2" period="20"><ride {ends} lines="{name}"/>'
        return f'<flow id="{name}" begin="{time}" number="2" period="20" {ends}/>{riders}</personFlow>'

    def service(self, name, time):
        way = self.rng.choice(
            ['route="by_reference">', 'route="by_list">', 'route="NS"><stop busStop="halt" duration="5"/>']
        )
        return f'<vehicle id="{SERVICE}{name}" type="bus" depart="{time}" {way}</vehicle>'

    def line(self, name, time):
        return f'<flow id="{SERVICE}{name}" type="bus" line="7" begin="{time}" period="200" {self.ends()}/>'

    def drawn_flow(self, name, time):
        return self.vehicle("flow", f'id="{name}" {self.random_times(time)}')

    def drawn_number(self, name, time):
        rate = self.rng.choice(['period="exp(0.05)"', 'probability="0.05"'])
        return self.vehicle("flow", f'id="{name}" begin="{time}" number="4" {rate}')

    def drawn_walkers(self, name, time):
        return f'<personFlow id="{name}" {self.random_times(time)}><walk {self.ends()}/></personFlow>'

    FIXED = (
        single,
        flow,
        interval,
        walker,
        walkers,
        parker,
        with_rider,
        flow_with_riders,
        driver,
        drivers,
        service,
        line,
    )
    DRAWN = (drawn_flow, drawn_number, drawn_walkers)
