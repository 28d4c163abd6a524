"""The entries of a study as the user wrote them: in `--controllers`, in a study file's sections, and as sweeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.limits import MAX_ENTRIES, grid_size, require_at_most
from tsc.config.policy import run_named
from tsc.config.settings import SCENARIO, TSC, Origin, Settings
from tsc.config.sources import Grid, combinations, from_table, read_config, read_grid
from tsc.errors import InputError, unknown
from tsc.options import as_typed, flag
from tsc.scenario.catalog import is_named


@dataclass(frozen=True)
class Draft:
    """One policy of an entry, before its options are checked."""

    label: str
    named: Settings  # its controller, and all that is in its options file if it has one
    section: Settings = field(default_factory=Settings)  # what its section and its sweeps set
    spec: str = ""  # as it was written
    number: int | None = None  # among the runs that are joined under its label
    scenario: str | None = None  # the only one that it is for, if its label has another draft on each

    @property
    def settings(self) -> Settings:
        """All that was written for it."""
        return self.named | self.section


Drafts = list[Draft]  # those of one entry


def list_entries(specs: Sequence[str], settings: Settings, scenarios: Mapping[str, str]) -> list[Drafts]:
    """List the entries of `--controllers` and then those of the sections, each with the sweeps of its section.

    Args:
        specs: The values of `--controllers`.
        settings: The study's, which may have `entries`.
        scenarios: The short name of each scenario, by the name that the user gave it.
    """
    sections = settings.get("entries") if isinstance(settings.get("entries"), Mapping) else {}
    require_few(len(specs) + len(sections))
    entries, origin = [], settings.origin("controllers")
    for at, spec in enumerate(specs):
        label, parts = _split_label(spec, origin)
        repeats = specs[:at].count(spec)
        with origin.blamed():
            entries.append(_drafts(label or (f"{spec} ({repeats + 1})" if repeats else spec), parts, origin, scenarios))
    for label, section in sections.items():
        origin = settings.origin("entries").section(f"[entries.{label}]")
        with origin.blamed():
            entries += _from_section(str(label), _read_section(section, origin), origin, scenarios)
        require_few(len(entries))
    return entries


def require_few(entries: int) -> None:
    """Refuse more entries than the limit."""
    require_at_most(MAX_ENTRIES, entries, "entries", "Give fewer values to --sweep, or search them with tune.")


def swept(drafts: Drafts, grid: Grid) -> list[Drafts]:
    """Make an entry for each combination of values, with those values in its label."""
    require_few(grid_size(grid))
    entries = []
    for values in combinations(grid):
        words = "".join(f" {flag(name)[2:]}={plugins.short(as_typed(item.value))}" for name, item in values.items())
        entries.append([replace(draft, label=draft.label + words, section=draft.section | values) for draft in drafts])
    return entries


def _split_label(spec: str, origin: Origin) -> tuple[str, list[str]]:
    """Split `Name=a+b` into the name, or "", and the parts. A file that exists may have = and + in its path."""
    is_one_path = _exists(spec, origin) or "=" not in spec
    label, _, rest = ("", "", spec) if is_one_path else spec.partition("=")
    return label.strip(), _split_parts(rest, origin)


def _split_parts(text: str, origin: Origin) -> list[str]:
    return [part.strip() for part in ([text] if _exists(text, origin) else text.split("+"))]


def _exists(text: str, origin: Origin) -> bool:
    """Say whether `text` is the path of something that exists, or `name@path`."""
    name, _, file = text.rpartition("@")
    return any(place.has(text) or ("=" not in name and place.has(file)) for place in (origin, Origin()))


def _drafts(label: str, parts: Sequence[str], origin: Origin, scenarios: Mapping[str, str]) -> Drafts:
    """Make a draft of each part that an entry joins, and of each scenario if the parts have a place for one."""
    spec = "+".join(parts)
    if SCENARIO in spec:
        if not scenarios:
            raise InputError("An entry differs between scenarios, so compare needs --scenario.")
        return [
            replace(draft, scenario=scenario)
            for scenario, name in scenarios.items()
            for draft in _drafts(label, [part.replace(SCENARIO, name) for part in parts], origin, {})
        ]
    if not parts or not all(parts) or not label.strip():
        raise InputError(f"'{spec or label}' is not an entry. Write Name=entry.")
    if len(parts) == 1:
        return [Draft(label, _read_part(spec, origin), spec=spec)]
    drafts = [Draft(label, _read_part(part, origin), spec=part, number=at) for at, part in enumerate(parts)]
    runs = [run_named(draft.named) for draft in drafts]
    if not all(runs):
        raise InputError(f"'{spec}' is not an entry. Write Name=entry, and join only the folders of runs with +.")
    if len({run.resolve() for run in runs if run}) < len(runs):
        raise InputError(f"'{spec}' joins a run with itself. Name each training once.")
    return drafts


def _read_part(spec: str, origin: Origin) -> Settings:
    """Read the options in `name`, `options.toml` or `name@options.toml`."""
    if not spec.lower().endswith(".toml"):
        return Settings.of({"controller": spec}, origin)
    name, _, file = ("", "", spec) if Path(origin.locate(spec)).exists() else spec.rpartition("@")
    settings = read_config(origin.locate(file))
    if name:
        return settings | Settings.of({"controller": name}, origin)
    if "controller" not in settings:
        raise InputError(f"{file} names no controller. Add controller = 'name' to it, or write name@{file}.")
    return settings


def _read_section(section: Any, origin: Origin) -> Settings:
    """Read an entry's options. From Python, an entry may be just its controller."""
    if isinstance(section, bool | int | float):
        raise InputError("it needs options under it, as in [entries.NAME] or on.SCENARIO.minutes = 5.")
    table = section if isinstance(section, Mapping) else {"controller": section}
    settings = from_table(table, origin, ("sweep", "on"))
    if any(key.endswith(".controller") and key != f"{TSC}controller" for key in settings.typed()):
        raise InputError('it has a section inside it. Put a name with a dot in quotes, as in [entries."v1.2"].')
    return settings


def _from_section(label: str, section: Settings, origin: Origin, scenarios: Mapping[str, str]) -> list[Drafts]:
    """List the entries of one section. A scenario that it has more options `on` gets a draft of its own."""
    special = section.get("on", {})
    if not isinstance(special, Mapping) or not all(isinstance(options, Mapping) for options in special.values()):
        raise InputError("'on' needs a scenario and an option, as in on.cologne8.minutes = 20.")
    if special and not scenarios:
        raise InputError("An entry differs between scenarios, so compare needs --scenario.")
    for name in special:
        if name not in scenarios.values() and not is_named(name):  # one of tsc's may be left out of this call
            raise unknown("scenario after 'on':", name, scenarios.values())

    def drafts_for(options: Settings, tested: Mapping[str, str]) -> Drafts:
        spec = options.get("controller", label)
        parts = [*map(str, spec)] if isinstance(spec, list | tuple) else _split_parts(str(spec), origin)
        if scenarios and not tested and SCENARIO in "".join(parts):
            return []
        rest = options.without("controller", "sweep", "on")
        return [replace(draft, section=rest) for draft in _drafts(label, parts, origin, tested)]

    drafts = drafts_for(section, {scenario: name for scenario, name in scenarios.items() if name not in special})
    for scenario, name in scenarios.items():
        if name in special:
            options = section | from_table(special[name], origin)
            drafts += [replace(draft, scenario=scenario) for draft in drafts_for(options, {scenario: name})]
    return swept(drafts, read_grid(section, "sweep"))
