"""SUMO's command line for one episode, and the private folder that it writes into."""

import math
import re
import shutil
import tempfile
from collections.abc import Collection
from contextlib import closing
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

# This output is not XML, and no parser takes it: SUMO writes ids into it unescaped, as in id="Main&5th".
_SIGNAL_STATE = re.compile(r'<tlsState time="([^"]*)" id="(.*?)" programID="(.*?)" phase="[^"]*" state="([^"]*)"')
_LAMPS = "lamps.xml"
_RECORD_LAMPS = f'<additional><timedEvent type="SaveTLSSwitchStates" dest="{_LAMPS}"/></additional>'
_NEVER_SHOWN = re.compile(r"Warning: .* in tlLogic '.*', program 'online'.*\n")  # about `take_over`'s second phase
_BESIDE_AN_OBSTACLE = re.compile(f"^(?=.*collision with)(?=.*'{OBSTACLE}).*\n", re.MULTILINE)
_FIRST_AND_LAST = 10**9  # seconds between the steps in a summary
_EXIT_TIMES = {
    f"vehroute-output.{name}": "true" for name in ("exit-times", "internal", "last-route", "write-unfinished")
}


def cut_short(output: Path) -> DiskError:
    """Make the error for an output that lacks its end. SUMO ignores a write that fails."""
    return disks.cannot_write(output, "SUMO could not finish a file")


def recorded_seconds(text: str) -> float:
    """Read a time that SUMO wrote. This is several times as fast as `seconds`, which checks a user's."""
    return seconds(text) if ":" in text else float(text)


class Launch:
    """The files and the command line of one run of SUMO, in a temporary folder.

    Nothing is written beside the scenario, provided that SUMO runs in `working_folder`.
    """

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
        """Make the folder, and write the input files that differ from the scenario's.

        Args:
            scenario: What to run.
            extra: The text of one more additional file.
            released: The signals that leave their timetable of programs.
            routes: Whether to record when each vehicle left each road.
            travellers: A route file that takes the place of all travellers in the scenario's files.
            lamps: Whether to record each signal's states.
            emissions: Whether to record every vehicle's emissions, even where its type says not to.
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
        self._records = {"tripinfo-output": self.trips, "statistic-output": self.statistics, "error-log": self.log}
        if self.persons != self.trips:
            self._records["personinfo-output"] = self.persons
        self.summary = self.folder / "summary.xml"
        if not scenario.outputs.get("summary-output", "").endswith(".parquet"):
            self._records["summary-output"] = self.summary
        self.routes = self.folder / "routes.xml" if routes else None
        self.ended_before_begin = 0  # vehicles that SUMO's counters include; `arguments` sets it
        self._outputs = Outputs(self.folder / "outputs", scenario.prefix, scenario.suffix)
        self.output_folders = (self.folder / "outputs", self.working_folder)  # where SUMO may make files as it runs
        self._extra = extra
        self._released = released
        self._replaces_travellers = travellers is not None
        self._devices = ("tripinfo", "emissions") if emissions else ("tripinfo",)
        self._inputs = {name: [self._staged(path) for path in paths] for name, paths in scenario.inputs.items()}
        self.as_run = scenario  # with the travellers that this episode has
        if travellers is None:
            self._add("route-files", "route-files.xml", scenario.generated)
        else:
            path = self.folder / "travellers.xml"
            self._write(travellers, self.folder, path)
            self._inputs.setdefault("route-files", []).append(path)
            self.as_run = replace(scenario, files=(path,), traffic_files=frozenset({path}), generated="")
        self._add("additional-files", "additional-files.xml", extra)
        self._add("additional-files", "recorder.xml", _RECORD_LAMPS if lamps else "")

    def _add(self, option: str, name: str, text: str) -> None:
        """Write `text` to a file of this `name`, and list that under SUMO's `option`. Empty text adds nothing."""
        if text:
            (self.folder / name).write_text(text, encoding="utf-8")
            self._inputs.setdefault(option, []).append(self.folder / name)

    def arguments(self, seed: int, junction_collisions: bool = False, **settings: object) -> list[str]:
        """Build SUMO's command line, without the program.

        Args:
            seed: SUMO's seed.
            junction_collisions: Whether SUMO looks for collisions inside junctions.
            **settings: More SUMO options, which replace any others of their names. `_` stands for `-`.
        """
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
            **self._records,
        }
        if self.routes:
            options |= {"vehroute-output": self.routes, **_EXIT_TIMES}
        if "summary-output" not in scenario.outputs:
            options["summary-output.period"] = _FIRST_AND_LAST
        options["no-warnings"] = "true"  # on the terminal; they still reach the error log
        options |= {"seed": seed, "begin": scenario.begin, "step-length": scenario.step}
        if not scenario.open_ended:
            options["end"] = scenario.end
        options |= {name.replace("_", "-"): value for name, value in settings.items()}
        if "device.emissions.probability" in settings.keys() - scenario.settings.keys():
            options["device.emissions.deterministic"] = "true"  # a draw would change who gets other devices
        if scenario.state and (later := float(str(options["begin"])) - scenario.begin) > 0:
            # SUMO would go back to the saved time. A later start has empty roads, as in any other scenario.
            if "route-files" in scenario.inputs:
                del options["load-state"]
            else:  # the state holds all the demand
                options["load-state.offset"] = seconds(scenario.settings.get("load-state.offset", "0")) - later
        self.ended_before_begin = scenario.state.ended if scenario.state and "load-state" in options else 0
        return [word for name, value in options.items() for word in (f"--{name}", str(value))]

    def run(self, seed: int, **settings: object) -> None:
        """Run SUMO to its end in a separate process, with no controller, and fail if it does."""
        if reason := self.try_run(seed, **settings):
            raise self.refusal(reason)

    def try_run(self, seed: int, **settings: object) -> str | None:
        """Run SUMO as `run` does. If it fails, give its reason."""
        done = install.run("sumo", *self.arguments(seed, False, **settings), folder=self.working_folder)
        if done.returncode:
            return install.errors_in(done.stderr) or f"it crashed with status {done.returncode}."
        return None

    def _staged(self, path: Path) -> Path:
        """Give the path from which SUMO is to read an input file.

        That is a copy if the file must change, or if SUMO would see a list or a variable in its path.
        """
        scenario = self.scenario
        if path not in scenario.files:
            return path
        copy = self.folder / f"input{scenario.files.index(path)}.xml"
        emptied = self._replaces_travellers and path in scenario.traffic_files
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
        """Adapt a file from `source_folder` to this run, with its outputs redirected, and write it to `target`."""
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
        record = self.folder / _LAMPS
        if not record.exists():
            return []
        text = record.read_text(encoding="utf-8", errors="replace")
        if not text.rstrip().endswith("</tlsStates>"):
            raise cut_short(record)
        return _SIGNAL_STATE.findall(text)

    def finished_outputs(self) -> dict[str, Path]:
        """Collect the outputs that the scenario asked for, by their names, after SUMO has closed."""
        for name, record in self._records.items():
            if name in self.scenario.outputs:
                self._outputs.copy(record, self.scenario.outputs[name], self.scenario.settings)
        for path in list(self.working_folder.iterdir()):
            path.replace(self._outputs.path(path.name))
        return self._outputs.files()

    def refusal(self, reason: str) -> InputError:
        """Make the error for input that SUMO rejects for this `reason`. It names the user's files, not our copies."""
        for number, path in enumerate(self.scenario.files):
            reason = reason.replace(str(self.folder / f"input{number}.xml"), str(path))
        names = ", ".join(path.name for path in self.scenario.files[1:6])
        files = f"files ({names})" if names else "files"
        return InputError(
            f"SUMO cannot run {self.scenario.files[0]}: {reason.strip()} "
            f"Correct that in the scenario's {files} or in --sumo-args."
        )

    def close(self) -> None:
        """Remove the folder."""
        self._temporary.cleanup()


def first_step(scenario: Scenario) -> Scenario:
    """Cut a scenario down to one step, in which SUMO loads and checks its files."""
    return replace(scenario, end=scenario.begin + scenario.step, open_ended=False)


def active_programs(scenario: Scenario) -> dict[str, str]:
    """Find the program that each signal starts on, from one step of SUMO in a separate process.

    This is also where SUMO first checks the files, before a run folder is made.
    """
    with closing(Launch(first_step(scenario), lamps=True)) as launch:
        launch.run(seed=0)
        return {signal: program for _, signal, program, _ in launch.lamps_shown()}
