"""The entries of a comparison as the user wrote them: in `--controllers`, in a study file's sections, and as sweeps."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.given import SCENARIO, Given, as_typed, combinations, option_name, read_config, split_label, value_lists
from tsc.config.names import checked_names, option_names, shortest_name
from tsc.config.policy import ControllerOption, components_of, is_run, policy_owners
from tsc.config.run import SITE_OPTIONS
from tsc.errors import InputError, suggestion, unknown
from tsc.options import at_home, build, fields, flag, not_taken, option, pick
from tsc.plugins.component import Component
from tsc.policies.config import Method
from tsc.scenario.catalog import is_named, short_name
from tsc.studies.limits import MAX_ENTRIES, MAX_TRAININGS, grid_size, require_at_most

# What an entry's own training may differ in. Its seed is the comparison's.
OWN_TRAINING = (
    "load_weights",
    "load_replay",
    "publish_interval",
    "validate_every",
    "validation_episodes",
    "metric",
    "scale_schedule",
)


@dataclass(frozen=True)
class OwnTerms:
    """Where an entry's section or sweep departs from the terms on which the comparison trains."""

    train_on: str | None = option(None, "the one scenario to train on", paths=True)
    train_seeds: int | None = option(None, "trainings", low=1, high=MAX_TRAININGS)
    train_episodes: int | None = option(None, "episodes of each training", low=1)
    updates: int | None = option(None, "updates of each training", low=0)
    minutes: float | None = option(None, "wall time of each training", above=0)

    @property
    def given(self) -> Given:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def has_budget(self) -> bool:
        return (self.train_episodes, self.updates, self.minutes) != (None, None, None)


@dataclass(frozen=True)
class Listed:
    """An entry, or one of the runs that it joins."""

    label: str
    spec: str
    options: Given
    number: int | None = None
    scenario: str | None = None
    section: str = ""  # the heading of the one that it comes from
    terms: OwnTerms = field(default_factory=OwnTerms)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Have a mistake name its section or file."""
        try:
            yield
        except InputError as error:
            in_file = self.spec.lower().endswith(".toml") and any(flag(name) in str(error) for name in self.options)
            place = self.section or self.spec * in_file
            raise (error if place in str(error) else InputError(f"{place}: {error}")) from None


def list_entries(specs: Sequence[str], given: Given, scenarios: Sequence[str]) -> list[Listed]:
    """Those of `specs`, then those of the sections, each with all its sweeps."""
    _require_few(len(specs) + len(sections_of(given)))
    typed = []
    for at, spec in enumerate(specs):
        name, parts = split_label(spec)
        repeats = specs[:at].count(spec)
        typed.append(_parts(name or (f"{spec} ({repeats + 1})" if repeats else spec), spec, parts, scenarios))
    for label, section in sections_of(given).items():
        typed += _from_section(label, dict(section), given, scenarios)
        _require_few(len(typed))
    owners = [own.owner for parts in typed for part in parts for own in components_of({**given, **part.options})]
    sweeps = value_lists(not_taken(given, owners).get("sweep"), "sweep")
    _require_use(sweeps, [parts[0] for parts in typed if parts], given)
    grids = [(parts, _fitting(sweeps, parts[0], given)) for parts in typed if parts]
    _require_few(sum(grid_size(grid) for _, grid in grids))
    entries = [entry for parts, grid in grids for entry in _swept(parts, grid, given)]
    labels = [parts[0].label for parts in entries]
    if twice := next((label for label in labels if labels.count(label) > 1), None):
        raise InputError(f"Two entries are named '{twice}'. Give each its own name.")
    return [part for parts in entries for part in parts]


def _require_few(entries: int) -> None:
    require_at_most(MAX_ENTRIES, entries, "entries", "Give fewer values to --sweep, or search them with tune.")


def sections_of(given: Given) -> Mapping[str, Mapping[str, Any]]:
    """From Python, an entry may be just its controller."""
    written = own if isinstance(own := given.get("entries"), Mapping) else {}
    return {
        str(label): _by_name(own) if isinstance(own, Mapping) else {"controller": own} for label, own in written.items()
    }


def split_entry(spec: str) -> Given:
    """The options in `name`, `options.toml` or `name@options.toml`."""
    if not spec.lower().endswith(".toml"):
        return {"controller": spec}
    name, _, file = ("", "", spec) if Path(spec).exists() else spec.rpartition("@")
    values = read_config(file) | ({"controller": at_home(name)} if name else {})
    if "controller" not in values:
        raise InputError(f"{file} names no controller. Add controller = 'name' to it, or write name@{file}.")
    return values


def _parts(label: str, spec: str, parts: Sequence[str], scenarios: Sequence[str]) -> list[Listed]:
    if SCENARIO in "".join(parts):
        filled = {own: [part.replace(SCENARIO, short_name(own)) for part in parts] for own in scenarios}
        return [replace(one, scenario=name) for name, own in filled.items() for one in _parts(label, spec, own, ())]
    if not parts or not all(parts) or not label.strip():
        raise InputError(f"'{spec}' is not an entry. Write Name=entry.")
    listed = [Listed(label, part, split_entry(part), at if len(parts) > 1 else None) for at, part in enumerate(parts)]
    if len(parts) > 1 and not all(is_run(str(own.options["controller"])) for own in listed):
        raise InputError(f"'{spec}' is not an entry. Write Name=entry, and join only the folders of runs with +.")
    if len({Path(part).resolve() for part in parts}) < len(parts):
        raise InputError(f"'{spec}' joins a run with itself. Name each training once.")
    return listed


def _from_section(label: str, section: Given, given: Given, scenarios: Sequence[str]) -> list[list[Listed]]:
    """A scenario that it has more options `on` gets an entry of its own. One of tsc's may be left out of this call."""
    heading, names = f"[entries.{label}]", {scenario: short_name(scenario) for scenario in scenarios}

    def parts(options: Given, tested: Sequence[str]) -> list[Listed]:
        spec = options.pop("controller", label)
        joined = [*map(str, spec)] if isinstance(spec, list | tuple) else split_label(f"_={spec}")[1]
        if home := options.get("train_on"):
            options["train_on"] = next((own for own, name in names.items() if _same(str(home), own, name)), home)
        listed = _parts(label, "+".join(joined), joined, tested)
        return [_with(replace(own, section=heading), options, given) for own in listed]

    with Listed(label, "", {}, section=heading).blamed():
        sweeps, special = value_lists(section.pop("sweep", None), "sweep"), section.pop("on", {})
        if not isinstance(special, Mapping) or not all(isinstance(own, Mapping) for own in special.values()):
            raise InputError("'on' needs a scenario and an option, as in on.cologne8.minutes = 20.")
        for name in special:
            if scenarios and name not in names.values() and not is_named(name):
                raise unknown("scenario after 'on':", name, names.values())
        listed = parts(dict(section), [scenario for scenario, name in names.items() if name not in special])
        for scenario in (scenario for scenario, name in names.items() if name in special):
            own = parts(section | _by_name(special[names[scenario]]), [scenario])
            listed += [replace(part, scenario=scenario) for part in own]
        return _swept(listed, sweeps, given) if listed else []


def _same(wanted: str, scenario: str, name: str) -> bool:
    return wanted == name or (not is_named(wanted) and Path(at_home(wanted)).resolve() == Path(scenario).resolve())


def _by_name(options: Mapping[str, Any]) -> Given:
    return {option_name(key): value for key, value in options.items()}


def _with(entry: Listed, more: Given, given: Given) -> Listed:
    """Unlike an entry's file, which may be that of a training, `more` must hold nothing that would be ignored."""
    terms = entry.terms.given | pick(more, OwnTerms)
    more = {name: value for name, value in more.items() if name not in fields(OwnTerms)}
    both = {**given, **entry.options, **more}
    components, owners = components_of(both), [ControllerOption, *policy_owners(both)]
    if shared := pick(not_taken(more, owners), *SITE_OPTIONS):
        raise InputError(f"{flag(min(shared))} is the same for all entries. Give it at the top level, or to vary.")
    own = {name: value for name, value in more.items() if not (name in OWN_TRAINING and _learns(components))}
    checked_names(own, [*owners, OwnTerms], components, plugins.short(str(both["controller"])))
    return replace(entry, options=entry.options | more, terms=build(OwnTerms, terms))


def _learns(components: Sequence[Component]) -> bool:
    return any(isinstance(own, Method) and own.learns for own in components)


def _swept(parts: list[Listed], sweeps: Mapping[str, list[Any]], given: Given) -> list[list[Listed]]:
    _require_few(grid_size(sweeps))
    found = []
    for setting in combinations(sweeps):
        words = "".join(f" {flag(name)[2:]}={plugins.short(as_typed(value))}" for name, value in setting.items())
        found.append([_with(replace(own, label=own.label + words), setting, given) if words else own for own in parts])
    return found


def _sweepable(entry: Listed, given: Given) -> list[str]:
    """A run has no options left to choose, and a rule only its own."""
    both = {**given, **entry.options}
    if not (components := components_of(both)):
        return []
    learning = [name for owner in (*policy_owners(both), OwnTerms) for name in fields(owner)]
    return [*option_names(components), *([*learning, *OWN_TRAINING] if _learns(components) else [])]


def _fitting(sweeps: Mapping[str, list[Any]], entry: Listed, given: Given) -> dict[str, list[Any]]:
    if not sweeps:
        return {}
    names, known = option_names(components_of({**given, **entry.options})), _sweepable(entry, given)
    return {name: values for name, values in sweeps.items() if shortest_name(name, names) in known}


def _require_use(sweeps: Mapping[str, list[Any]], entries: Sequence[Listed], given: Given) -> None:
    for name in sweeps:
        if entries and not any(name in _fitting(sweeps, entry, given) for entry in entries):
            known = [flag(own)[2:] for entry in entries for own in _sweepable(entry, given)]
            hint = " All entries face that: use --vary." if pick({name: 0}, *SITE_OPTIONS) else suggestion(name, known)
            raise InputError(
                f"--sweep {flag(name)[2:]}: no rule or untrained algorithm here has that option."
                f"{hint or ' See --help with these controllers for theirs.'}"
            )
