"""SUMO's command line for one episode, and the private folder that it writes into."""

import math
import re
import shutil
import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import ClassVar
from xml.etree import ElementTree

from tsc import disks
from tsc.errors import DiskError, InputError
from tsc.scenario import additional, install, sumo_options
from tsc.scenario.demand.sources import take_travellers
from tsc.scenario.demand.travellers import split_triggered_flows
from tsc.scenario.description import Scenario
from tsc.scenario.xmlfiles import read_tree, seconds
from tsc.sim.sumo.obstacles import OBSTACLE
from tsc.sim.sumo.outputs import Outputs

# SUMO does not escape the ids in this output, so it may not be XML.
_SIGNAL_STATE = re.compile(r'<tlsState time="([^"]*)" id="(.*?)" programID="(.*?)" phase="[^"]*" state="([^"]*)"')
_RECORD_LAMPS = '<additional><timedEvent type="SaveTLSSwitchStates" dest="lamps.xml"/></additional>'
_NEVER_SHOWN = re.compile(r"Warning: .* in tlLogic '.*', program 'online'.*\n")  # about `take_over`'s second phase
_BESIDE_AN_OBSTACLE = re.compile(f"^(?=.*collision with)(?=.*'{OBSTACLE}).*\n", re.MULTILINE)
_FIRST_AND_LAST = 10**9  # seconds between the steps in a summary
_EXIT_TIMES = {
    f"vehroute-output.{name}": "true" for name in ("exit-times", "internal", "last-route", "write-unfinished")
}


def cut_short(output: Path) -> DiskError:
    """Make the error for an output that lacks its end. SUMO ignores a write that fails."""
    return disks.cannot_write(output, "SUMO could not finish a file")


class Launch:
    """Nothing is written beside the scenario, provided that SUMO runs in `working_folder`."""

    scratch: ClassVar[str | None] = None  # a worker's parent names a folder, and removes it if the worker is killed

    def __init__(
        self,
        scenario: Scenario,
        extra: str = "",
        released: Collection[str] = (),
        routes: bool = False,
        travellers: ElementTree.Element | None = None,
        lamps: bool = False,
        emissions: bool = False,
    ) -> None:
        """`extra` is the text of one more additional file. `released` signals leave their timetable of programs.

        `routes` asks for a record of when each vehicle left each road, and `lamps` for one of each signal's states.
        `travellers` is a route file that takes the place of all travellers in the scenario's files.
        With `emissions`, no vehicle type may leave them unrecorded.
        """
        self.scenario = scenario
        self._temporary = tempfile.TemporaryDirectory(prefix="tsc-", dir=self.scratch, ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name).resolve()
        self.working_folder = self.folder / "working"  # for files that SUMO names itself, such as ssm_VEHICLE.xml
        self.working_folder.mkdir()
        self.trips = self.folder / "trips.xml"
        self.persons = self.folder / "persons.xml" if "personinfo-output" in scenario.outputs else self.trips
        self.statistics = self.folder / "statistics.xml"
        self.log = self.folder / "messages.txt"
        self._ours = {"tripinfo-output": self.trips, "statistic-output": self.statistics, "error-log": self.log}
        if self.persons != self.trips:
            self._ours["personinfo-output"] = self.persons
        self.summary = self.folder / "summary.xml"
        if not scenario.outputs.get("summary-output", "").endswith(".parquet"):
            self._ours["summary-output"] = self.summary
        self.routes = self.folder / "routes.xml" if routes else None
        self.earlier = 0  # `arguments` sets how many vehicles SUMO counts from before the begin
        self._outputs = Outputs(self.folder / "outputs", scenario.prefix, scenario.suffix)
        self._extra, self._released, self._replaced = extra, released, travellers is not None
        self._devices = ("tripinfo", "emissions") if emissions else ("tripinfo",)
        self._inputs = {name: [self._staged(path) for path in paths] for name, paths in scenario.inputs.items()}
        self.as_run = scenario  # with the travellers that this episode has
        if travellers is None:
            self._add("route-files", "route-files.xml", scenario.generated)
        else:
            self._write(travellers, self.folder, path := self.folder / "travellers.xml")
            self._inputs.setdefault("route-files", []).append(path)
            self.as_run = replace(scenario, files=(path,), traffic_files=frozenset({path}), generated="")
        self._add("additional-files", "additional-files.xml", extra)
        self._add("additional-files", "recorder.xml", _RECORD_LAMPS if lamps else "")

    def _add(self, option: str, name: str, text: str) -> None:
        if text:
            (self.folder / name).write_text(text, encoding="utf-8")
            self._inputs.setdefault(option, []).append(self.folder / name)

    def arguments(self, seed: int, junction_collisions: bool = False, **settings: object) -> list[str]:
        scenario = self.scenario
        options: dict[str, object] = {
            "no-step-log": "true",
            "duration-log.disable": "true",
            "xml-validation": "never",  # against schemas; it is slow, and SUMO checks what it needs without it
            "collision.check-junctions": str(junction_collisions).lower(),
            **scenario.settings,
            **{name: ",".join(map(self._outputs.path, value.split(","))) for name, value in scenario.outputs.items()},
            **{name: ",".join(map(str, paths)) for name, paths in self._inputs.items()},
            **sumo_options.SCORING,
            **self._ours,
            **({"vehroute-output": self.routes, **_EXIT_TIMES} if self.routes else {}),
            **({} if "summary-output" in scenario.outputs else {"summary-output.period": _FIRST_AND_LAST}),
            "no-warnings": "true",  # on the terminal; they still reach the error log
            "seed": seed,
            "begin": scenario.begin,
            "step-length": scenario.step,
            **({} if scenario.open_ended else {"end": scenario.end}),
            **{name.replace("_", "-"): value for name, value in settings.items()},
        }
        if "device.emissions.probability" in settings.keys() - scenario.settings.keys():
            options["device.emissions.deterministic"] = "true"  # a draw would change who gets other devices
        if scenario.state and (later := float(str(options["begin"])) - scenario.begin) > 0:
            # SUMO would go back to the saved time. A later start has empty roads, as in any other scenario.
            if "route-files" in scenario.inputs:
                del options["load-state"]
            else:  # the state holds all the demand
                options["load-state.offset"] = seconds(scenario.settings.get("load-state.offset", "0")) - later
        self.earlier = scenario.state.ended if scenario.state and "load-state" in options else 0
        return [word for name, value in options.items() for word in (f"--{name}", str(value))]

    def _staged(self, path: Path) -> Path:
        """A copy of a file that must change, or in whose path SUMO would see a list or a variable."""
        scenario = self.scenario
        if path not in scenario.files:
            return path
        copy = self.folder / f"input{scenario.files.index(path)}.xml"
        emptied = self._replaced and path in scenario.traffic_files
        if path in scenario.redirected or emptied:
            root = read_tree(path)
            if emptied:
                take_travellers(root)
            if scenario.state and root.tag == "snapshot":
                scenario.state.prepare(root, self._extra, scenario.begin)
            self._write(root, path.parent, copy)
        elif "," in str(path) or "${" in str(path):
            shutil.copyfile(path, copy)
        else:
            return path
        return copy

    def _write(self, root: ElementTree.Element, source_folder: Path, target: Path) -> None:
        end = math.inf if self.scenario.open_ended else self.scenario.end
        split_triggered_flows(root)
        additional.prune(root, self._released, end, self._devices)
        additional.redirect(root, source_folder, self._outputs.path, self._staged)
        ElementTree.ElementTree(root).write(target, encoding="utf-8", xml_declaration=True)

    def _logged(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace") if self.log.exists() else ""

    def messages(self) -> str:
        """Give SUMO's warnings, less those that tsc itself has caused."""
        return _BESIDE_AN_OBSTACLE.sub("", _NEVER_SHOWN.sub("", self._logged()))

    def obstacle_collisions(self) -> int:
        """Count what SUMO took for collisions because an incident began, or made way, where a vehicle stood."""
        return len(_BESIDE_AN_OBSTACLE.findall(self._logged()))

    def lamps_shown(self) -> list[tuple[str, str, str, str]]:
        """List each change of a signal's lamps as its time, signal, program and state, after SUMO has closed."""
        record = self.folder / "lamps.xml"
        if not record.exists():
            return []
        text = record.read_text(encoding="utf-8", errors="replace")
        if not text.rstrip().endswith("</tlsStates>"):
            raise cut_short(record)
        return _SIGNAL_STATE.findall(text)

    def finished_outputs(self) -> dict[str, Path]:
        """The files that the scenario asked for, by their names, after SUMO has closed."""
        for name, ours in self._ours.items():
            if name in self.scenario.outputs:
                self._outputs.copy(ours, self.scenario.outputs[name], self.scenario.settings)
        for path in list(self.working_folder.iterdir()):
            path.replace(self._outputs.path(path.name))
        return self._outputs.files()

    def refusal(self, reason: str) -> InputError:
        for number, path in enumerate(self.scenario.files):
            reason = reason.replace(str(self.folder / f"input{number}.xml"), str(path))
        names = ", ".join(path.name for path in self.scenario.files[1:6])
        return InputError(
            f"SUMO cannot run {self.scenario.files[0]}: {reason.strip()} "
            f"Correct that in the scenario's files{f' ({names})' if names else ''} or in --sumo-args."
        )

    def close(self) -> None:
        self._temporary.cleanup()


def active_programs(scenario: Scenario) -> dict[str, str]:
    """The program that each signal starts on, from one step of SUMO in a process of its own.

    This is also where SUMO first checks the files, before a run folder is made.
    """
    one_step = replace(scenario, end=scenario.begin + scenario.step, open_ended=False)
    launch = Launch(one_step, lamps=True)
    try:
        done = install.run("sumo", *launch.arguments(0), folder=launch.working_folder)
        if done.returncode:
            raise launch.refusal(install.errors_in(done.stderr) or f"it crashed with status {done.returncode}.")
        return {signal: program for _, signal, program, _ in launch.lamps_shown()}
    finally:
        launch.close()
