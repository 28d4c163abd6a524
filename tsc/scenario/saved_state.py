"""A state that SUMO saved (`load-state`): its time, its lamps, and the changes that an episode needs in it."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from tsc.errors import InputError
from tsc.scenario.signals.programs import read_programs
from tsc.scenario.xmlfiles import Element, elements, seconds


class SignalStart(NamedTuple):
    """What a signal showed when the state was saved."""

    state: str
    before: str  # the lamps on either side, which tell one all-red from another
    after: str
    spent: float  # seconds in that phase so far; 0 if they are not known


@dataclass(frozen=True)
class SavedState:
    """What tsc must know of a saved state to start an episode from it."""

    ended: int  # vehicles that had left before it, which SUMO goes on counting as inserted
    seeded: bool  # whether it holds SUMO's random generators
    signals: dict[str, SignalStart]
    foreign: frozenset[tuple[str, str]]  # signals and programs that the scenario lacks, such as those of a tsc run

    @property
    def lost(self) -> set[str]:
        """The signals that ran a foreign program. SUMO does not save their lamps, and would never switch them again."""
        return {signal for signal, _ in self.foreign} - self.signals.keys()

    def prepare(self, snapshot: ElementTree.Element, added: str, begin: float) -> None:
        """Edit the state's `snapshot` so that the seed counts and a controller's programs go on from its lamps.

        `added` is the text of the additional file with those programs.
        """
        try:
            logics = ElementTree.fromstring(added or "<additional/>").iterfind(".//tlLogic[phase]")
        except ElementTree.ParseError as error:
            raise InputError(f"The controller's programs are not XML ({error}). Correct its programs().") from None
        programs = {logic.get("id", ""): logic for logic in logics}
        afresh = self.lost | programs.keys()

        def stays(child: ElementTree.Element) -> bool:
            signal, program = child.get("id"), child.get("programID")
            replaced = child.tag == "tlLogic" and (signal in afresh or (signal, program) in self.foreign)
            return not replaced and child.tag != "rngState"

        snapshot[:] = filter(stays, snapshot)
        for signal, logic in programs.items():
            keeps_time = logic.get("offset", "begin") != "begin"  # or a plan would lose its coordination
            if (saved := self.signals.get(signal)) and not keeps_time:
                phases = [phase.attrib for phase in logic.findall("phase")]
                number = _closest_phase(phases, saved)
                left = seconds(phases[number].get("minDur", phases[number].get("duration", "0"))) - saved.spent
                times = {"duration": saved.spent, "until": begin + max(left, 0), "cycleTime": saved.spent}
                values = {name: str(round(time * 1000)) for name, time in times.items()}
                program = logic.get("programID", "")
                ElementTree.SubElement(
                    snapshot, "tlLogic", values, id=signal, programID=program, phase=str(number), active="1"
                )


def _closest_phase(phases: list[dict[str, str]], saved: SignalStart) -> int:
    """Find the phase with the most lamps as they were saved. The states before and after it settle a tie."""

    def likeness(at: int) -> list[int]:
        pairs = zip(_states_around(phases, at), (saved.state, saved.before, saved.after), strict=True)
        return [sum(map(operator.eq, state, saved_state)) for state, saved_state in pairs]

    return max(range(len(phases)), key=likeness)


def _states_around(phases: list[dict[str, str]], at: int) -> tuple[str, str, str]:
    """Give a phase's state, and the last and the next state that differ from it."""
    state = phases[at]["state"]
    ahead = [at]
    for _ in phases:
        following = phases[ahead[-1]].get("next") or str(ahead[-1] + 1)
        ahead.append(int(following.split()[0]) % len(phases))

    def first_different(numbers: Iterable[int]) -> str:
        return next((phases[number]["state"] for number in numbers if phases[number]["state"] != state), state)

    return state, first_different(range(at, at - len(phases), -1)), first_different(ahead)


def _not_a_state(path: Path, line: int) -> InputError:
    """Make the error for a line that SUMO cannot have saved from this scenario."""
    return InputError(f"{path}, line {line}: this is no state that SUMO saved of this scenario. Save it again.")


def saved_time(path: Path) -> float:
    """Read the simulation time at which a state was saved."""
    _, values, _, line = next(elements(path))
    try:
        return seconds(values["time"])
    except (KeyError, ValueError):
        raise _not_a_state(path, line) from None


def read_state(path: Path, logic: Iterable[Element]) -> SavedState:
    """Read a saved state. `logic` holds the elements of the scenario's signal programs."""
    programs = read_programs(logic)
    programmed = {signal for signal, _ in programs}  # rail signals are not
    ended = 0
    seeded = False
    signals = {}
    foreign = set()
    for tag, values, _, line in elements(path):
        try:
            seeded |= tag == "rngState"
            if tag == "delay":
                ended = int(values["end"])
            elif tag == "tlLogic" and values["id"] in programmed and values["programID"] != "off":
                signal, program, phase = values["id"], values["programID"], int(values["phase"])
                if (signal, program) not in programs:
                    foreign.add((signal, program))
                elif values.get("active", "1") in ("1", "true"):
                    spent = float(values["duration"]) / 1000
                    signals[signal] = SignalStart(*_states_around(programs[signal, program].phases, phase), spent)
        except (KeyError, IndexError, ValueError):
            raise _not_a_state(path, line) from None
    return SavedState(ended, seeded, signals, frozenset(foreign))
