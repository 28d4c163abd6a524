"""A file of signal programs as a policy, and whether it fits a site."""

from contextlib import closing

from tsc.errors import InputError
from tsc.policies.base import Choice, Policy
from tsc.scenario.signals.program_file import ProgramFile
from tsc.sensing.traffic import Traffic
from tsc.sim.site import Site
from tsc.sim.sumo.launch import Launch, first_step

_MOST_NAMED = 3


class FixedPrograms(Policy):
    """Has SUMO run the controlled signals on the programs of a file."""

    name = "A file of signal programs"
    how_to_score = "Give a rule in its place"

    def __init__(self, file: ProgramFile, site: Site) -> None:
        self._file, self._site = file, site

    def decide(self, traffic: Traffic) -> Choice:
        return Choice(traffic.phase)

    def programs(self) -> str:
        return self._file.text_for(self._site.layout.ids)

    def warnings(self) -> list[str]:
        controlled, planned = self._site.layout.ids, self._file.states()
        notes = []
        if unplanned := [signal for signal in controlled if signal not in planned]:
            notes.append(f"The file has no program for {_some(unplanned)}. There the scenario's program runs.")
        if ignored := [signal for signal in planned if signal not in controlled]:
            notes.append(f"The file's program is not used for {_some(ignored)}, which no entry controls.")
        return notes


def _some(signals: list[str]) -> str:
    """Name the first few signals, and count the others."""
    named = ", ".join(f"'{signal}'" for signal in signals[:_MOST_NAMED])
    more = f" and {len(signals) - _MOST_NAMED} more" if len(signals) > _MOST_NAMED else ""
    return f"signal{'s' if len(signals) > 1 else ''} {named}{more}"


def check_fit(file: ProgramFile, site: Site) -> None:
    """Refuse programs that were made for other signals, or that SUMO cannot load."""
    scenario, planned = site.scenario, file.states()
    fix = f"Give the scenario that it was made for, or make a plan for {scenario.name} with tsc-run retime."
    if foreign := [signal for signal in planned if signal not in (*site.layout.ids, *site.uncontrolled)]:
        raise InputError(f"{file.path} is for other signals: {scenario.name} lacks {_some(foreign)}. {fix}")
    if planned and planned.keys().isdisjoint(site.layout.ids):
        raise InputError(f"{file.path} is only for {_some(list(planned))}, which is not controlled here. {fix}")
    for signal in site.signals:
        least, most = max(signal.plan.links.used) + 1, len(signal.plan.protected)
        for state in planned.get(signal.id, ()):
            if not least <= len(state) <= most:
                raise InputError(
                    f"{file.path} is for other signals: it gives '{signal.id}' {len(state)} links, and in "
                    f"{scenario.name} that has {most}. {fix}"
                )
    with closing(Launch(first_step(scenario), extra=file.text_for(site.layout.ids))) as launch:
        if reason := launch.try_run(seed=0):
            raise InputError(f"SUMO cannot load {file.path}: {reason} Correct that file.")
