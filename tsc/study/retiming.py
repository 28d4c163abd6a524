"""Carry out a `Retiming` in its folder."""

import math
from pathlib import Path
from typing import Any

from tsc.backends.pool import Pool
from tsc.config.limits import MAX_EPISODES
from tsc.config.retiming import Retiming
from tsc.console import Console, clock
from tsc.errors import InputError, RunError
from tsc.options import flag, plain
from tsc.plugins.files import digest
from tsc.retiming.flows import count_flows
from tsc.retiming.optimise import SURVEY_SEED, Outcome, optimise
from tsc.retiming.scores import STARVED_SECONDS
from tsc.retiming.signals import find_schemes, plan_text
from tsc.retiming.trial import survey_routes
from tsc.scenario.description import calibrators_refusal
from tsc.scenario.road_graph import RoadGraph
from tsc.scenario.signals.program_file import PLAN
from tsc.scenario.topology import NOT_CHOSEN
from tsc.sim.site import survey
from tsc.store.files import write_atomically
from tsc.store.folder import RunFolder, continued_record, fresh_path
from tsc.store.results import fingerprint
from tsc.study import fingerprints
from tsc.study.folder import replace_outputs, writing_study
from tsc.study.plan_trials import Episodes, Job, PlanTrials

_SMALLEST_BATCH = 8
_MOST_LISTED = 5
_BUDGETS = ("minutes", "episodes")
_WITHOUT_EFFECT = ("scenario", "routes", "sumo", "sensor_range")  # the first two count by their files


class Retimer:
    """A retiming whose scenario is loaded and checked.

    Attributes:
        fingerprint: Of all that decides its plan, but for the speed of the machine.
    """

    def __init__(self, retiming: Retiming) -> None:
        """Load the scenario, and refuse one that has nothing to retime."""
        self._retiming = retiming
        self._site, self._roads = survey(*retiming.site, {})
        self._schemes, self._left = find_schemes(self._site, self._roads, retiming.options.min_green)
        if not self._schemes:
            reasons = "".join(f" '{signal}': {why}." for signal, why in list(self._left.items())[:_MOST_LISTED])
            raise InputError(
                f"{self._site.scenario.files[0]} has nothing to retime.{reasons or ' It has no signals.'} Give a "
                "scenario with fixed, actuated or NEMA programs, or add some with netconvert --tls.guess."
            )
        if self._site.scenario.calibrators:
            raise InputError(calibrators_refusal(self._site.scenario))
        if problems := self._site.problems():
            raise InputError(problems[0])
        self._site_fingerprint = fingerprints.of_site(self._site)
        options = plain(retiming.options, retiming.limits)
        self.fingerprint = fingerprint(fingerprints.of_software(), self._site_fingerprint, options)

    def run(self, out: Path | None, console: Console, pool: Pool | None = None) -> Path:
        """Make the plan, on a `pool` that is open or else on a new one. Returns its folder."""
        retiming, scenario = self._retiming, self._site.scenario
        path = out or fresh_path(scenario.name, "plan")
        stored = continued_record(path, "retime")
        if stored and (path / PLAN).exists():
            self._require_same_work(path, stored)
        record = {"command": "retime", "options": retiming.stored_options(), "inputs": scenario.hashes()}
        with writing_study(path, record, stored, console) as folder:
            count = len(self._schemes)
            console.say(f"Retiming {count} signal{'s' if count > 1 else ''} of {scenario.name} in {path}")
            left = [
                f"Signal '{signal}' keeps its program: {why}."
                for signal, why in self._left.items()
                if why != NOT_CHOSEN
            ]
            for line in (*scenario.notes, *left):
                console.say(line)
            if pool is None:
                with retiming.backend.pool(retiming.workers, MAX_EPISODES) as new_pool:
                    self._search(folder, record, new_pool, console)
            else:
                self._search(folder, record, pool, console)
        return path

    def _require_same_work(self, path: Path, stored: dict[str, Any]) -> None:
        """Refuse to replace a plan that the user has edited, or that is for other terms or from a larger budget."""
        if digest(path / PLAN) != stored.get("plan", digest(path / PLAN)):
            raise InputError(f"{path / PLAN} has been edited, and would be replaced. Move it, or give another --out.")
        if sorted(stored["inputs"].values()) != sorted(self._site.scenario.hashes().values()):
            raise InputError(f"{path} holds a plan for another scenario, or for other files. Give another --out.")
        for name, value in self._retiming.stored_options().items():
            earlier = stored["options"].get(name)
            is_lower = name in _BUDGETS and value is not None and earlier is not None and value < earlier
            if is_lower or (value != earlier and name not in (*_BUDGETS, *_WITHOUT_EFFECT)):
                raise InputError(f"{path} holds a plan that was made with another {flag(name)}. Give another --out.")

    def _search(self, folder: RunFolder, record: dict[str, Any], pool: Pool, console: Console) -> None:
        """Count the flows, find the plan, and write it with its timing sheets."""
        site, options, limits = self._site, self._retiming.options, self._retiming.limits
        scenario = site.scenario
        if "batch" not in folder.record:  # a later call with other workers must make the same moves
            waves = math.ceil(_SMALLEST_BATCH / pool.size)
            folder.update(batch=waves * pool.size // 2 * 2)
        context = fingerprint(fingerprints.of_software(), self._site_fingerprint)
        episodes = Episodes(site, context, options, pool, folder.path, console)

        (counted,) = episodes.run([Job(survey_routes, (SURVEY_SEED,), "survey")], "counting the flows")
        flows = count_flows(counted["routes"], counted["period"], self._schemes, RoadGraph(self._roads))
        if not flows.movements:
            raise InputError(
                f"{scenario.files[0]} has nothing to retime: no vehicle's route passes its signals. Give --routes "
                "that do, or other --signals."
            )
        trials = PlanTrials(episodes, self._schemes, flows, folder.record["batch"])
        outcome = optimise(self._schemes, flows, trials, (limits.min_cycle, limits.max_cycle), options.seed)
        console.close()
        if fingerprints.of_site(site) != self._site_fingerprint:
            raise RunError(f"The files of {scenario.name} changed while they were in use. Give another --out.")

        from tsc.retiming.sheets import write_sheets  # jinja2 is slow to import

        lines = _in_words(outcome)
        plan = folder.path / PLAN
        sheets = write_sheets(folder.path, scenario.name, self._schemes, self._roads, flows, outcome, lines)
        write_atomically(plan, plan_text(self._schemes, outcome.after.plan).encode())
        delays = {"program": outcome.before.delay, "plan": outcome.after.delay}
        folder.update(**record, plan=digest(plan), episodes=episodes.count, validation_delay=delays, summary=lines)
        replace_outputs(folder, [plan, *sheets])
        folder.log("\n".join(lines))
        console.say(f"Ran {episodes.count} episodes in {clock(episodes.seconds)}.")
        for line in (*lines, f"Plan: {plan}", f"Timing sheets: {sheets[0]}"):
            console.say(line)


def _in_words(outcome: Outcome) -> list[str]:
    """Say what the final check found."""
    before, after = outcome
    seeds = len(before.scores)
    if not after.plan or after.delay == before.delay:
        kept = "The plan repeats their times" if after.plan else "The plan is empty, so every signal keeps its program"
        lines = [
            f"On {seeds} validation seeds, delay is {before.delay:.1f} s under the scenario's programs. Nothing better "
            f"was found that has safe lamps and starves no more. {kept}. More --minutes or wider cycle limits may help."
        ]
    else:
        lines = [
            f"On {seeds} validation seeds, delay is {after.delay:.1f} s under the plan and {before.delay:.1f} s under "
            "the scenario's programs. The audit of the plan's lamps found no fault."
        ]
    if after.starved:
        (signal, road), wait = max(after.starved.items(), key=lambda item: item[1])
        lines.append(
            f"Warning: {len(after.starved)} of {len(after.waits)} approaches still have over {STARVED_SECONDS:g} s of "
            f"delay, against {len(before.starved)} before. The worst is road '{road}' at signal '{signal}', with "
            f"{wait:.0f} s. Demand may be past capacity. More --minutes may help."
        )
    if after.gridlocks:
        lines.append(
            f"Warning: {after.gridlocks} of {seeds} episodes have a jam, against {before.gridlocks} before. "
            "Evaluate the plan, and see jams.csv for the cause."
        )
    return lines
