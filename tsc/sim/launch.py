"""SUMO's command line for one episode, and the private folder that it writes into."""

import gzip
import shutil
import tempfile
import time
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import ClassVar

from tsc.errors import InputError
from tsc.sim import additional, install, sumo_options
from tsc.sim.scenario import Scenario
from tsc.sim.xmlfiles import elements


class Launch:
    """Nothing is written beside the scenario: its outputs are redirected to `self.outputs`."""

    scratch: ClassVar[str | None] = None  # a worker's parent names a folder, and removes it if the worker is killed

    def __init__(self, scenario: Scenario, extra: str = "", released: Collection[str] = ()) -> None:
        """`extra` is the text of one more additional file. `released` signals leave their timetable of programs."""
        self.scenario = scenario
        self._temporary = tempfile.TemporaryDirectory(prefix="tsc-", dir=self.scratch, ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self.outputs = self.folder / "outputs"
        self.trips = self.folder / "trips.xml"
        self.statistics = self.folder / "statistics.xml"
        self.log = self.folder / "messages.txt"
        self._ours = {"tripinfo-output": self.trips, "statistic-output": self.statistics, "error-log": self.log}
        self._released = released
        self._prefix = scenario.prefix.replace("TIME", time.strftime("%Y-%m-%d-%H-%M-%S"))  # as SUMO does
        self._inputs = {name: [self._staged(path) for path in paths] for name, paths in scenario.inputs.items()}
        for name, text in (("route-files", scenario.generated), ("additional-files", extra)):
            if text:
                (self.folder / f"{name}.xml").write_text(text, encoding="utf-8")
                self._inputs.setdefault(name, []).append(self.folder / f"{name}.xml")

    def arguments(self, seed: int, junction_collisions: bool = False, **settings: object) -> list[str]:
        scenario = self.scenario
        options: dict[str, object] = {
            "no-step-log": "true",
            "duration-log.disable": "true",
            "xml-validation": "never",  # against schemas; it is slow, and SUMO checks what it needs without it
            "collision.check-junctions": str(junction_collisions).lower(),
            **scenario.settings,
            **{name: ",".join(map(self._output, value.split(","))) for name, value in scenario.outputs.items()},
            **{name: ",".join(map(str, paths)) for name, paths in self._inputs.items() if paths},
            **sumo_options.SCORING,
            **self._ours,
            "output-suffix": "",
            "no-warnings": "true",  # on the terminal; they still reach the error log
            "seed": seed,
            "begin": scenario.begin,
            "step-length": scenario.step,
            "scale": scenario.scale,
            **({} if scenario.open_ended else {"end": scenario.end}),
            **{name.replace("_", "-"): value for name, value in settings.items()},
        }
        return [word for name, value in options.items() for word in (f"--{name}", str(value))]

    def _staged(self, path: Path) -> Path:
        """A copy of a file that names others, or whose path has a comma, which SUMO takes for a list."""
        if path not in self.scenario.files:
            return path
        copy = self.folder / f"input{self.scenario.files.index(path)}.xml"
        if path in self.scenario.redirected:
            additional.redirect(path, copy, self._output, self._staged, self._released)
        elif "," in str(path):
            shutil.copyfile(path, copy)
        else:
            return path
        return copy

    def _output(self, name: str) -> str:
        own = PurePath(name.strip().replace("\\", "/"))
        named = own.parent / (self._prefix + own.name)
        parts = [named.name] if named.is_absolute() else [part for part in named.parts if part != ".."]
        path = self.outputs.joinpath(*(part.replace(":", "-") for part in parts))  # host:port would be a socket
        path.parent.mkdir(parents=True, exist_ok=True)
        return str(path)

    def messages(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace") if self.log.exists() else ""

    def finished_outputs(self) -> dict[str, Path]:
        """The files that the scenario asked for, by their names, after SUMO has closed."""
        for name, ours in self._ours.items():
            if name in self.scenario.outputs:
                theirs = self._output(self.scenario.outputs[name])
                with ours.open("rb") as source, (gzip.open if theirs.endswith(".gz") else open)(theirs, "wb") as copy:
                    shutil.copyfileobj(source, copy)
        return {path.relative_to(self.outputs).as_posix(): path for path in self.outputs.rglob("*") if path.is_file()}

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

    This is also where SUMO first checks the files: some faults in them would crash libsumo, and us with it.
    """
    launch = Launch(scenario, '<additional><timedEvent type="SaveTLSStates" dest="states.xml"/></additional>')
    try:
        done = install.run("sumo", *launch.arguments(0, end=scenario.begin + scenario.step))
        if done.returncode:
            raise launch.refusal(install.errors_in(done.stderr) or f"it crashed with status {done.returncode}.")
        states = launch.folder / "states.xml"
        found = elements(states) if states.exists() else iter(())
        return {values["id"]: values["programID"] for tag, values, _, _ in found if tag == "tlsState"}
    finally:
        launch.close()
