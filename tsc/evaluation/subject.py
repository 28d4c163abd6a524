"""Load what `evaluate` or `watch` is to run."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tsc.config.evaluation import Subject
from tsc.policies.config import PolicyConfig
from tsc.policies.trained import changed_inputs, input_hashes, load_weights, note_on_network, with_trained_greens
from tsc.sim.site import Site, load_site
from tsc.store.runs import SavedRun


class Loaded(NamedTuple):
    """A policy that is ready to run, and its site."""

    site: Site
    policy: PolicyConfig
    checkpoint: str | None  # which of a trained run's weights it has; None for a rule


def load_subject(subject: Subject, say: Callable[[str], None]) -> Loaded:
    """Load the scenario, and the weights of a trained run. Call it in a process of the policy's code."""
    run, policy = subject.run, subject.policy
    if run is None:
        site = load_site(*subject.site)
        policy.check_site(site)
        return Loaded(site, policy, None)
    limits_give_way = run.record.get("limits_give_way", False) and subject.chosen.isdisjoint(["max_green", "max_wait"])
    site = with_trained_greens(load_site(*subject.site, limits_give_way), run)
    weights, checkpoint = load_weights(run, site, policy, subject.checkpoint)
    if changed := _changed_since_training(subject, run, site):
        say(f"Warning: {', '.join(changed)} changed since {run} was trained.")
    if known := note_on_network(run, site):
        say(f"{run} {known}")
    for note in subject.notes:
        say(note)
    return Loaded(site, replace(policy, weights=weights), checkpoint)


def _changed_since_training(subject: Subject, run: SavedRun, site: Site) -> list[str]:
    """List the files that the run reads in place and that have changed, unless the user has asked for others."""
    changed = run.code.changed_in_place() if run.code else []
    if run.has_rotation or not subject.chosen.isdisjoint(["scenario", "routes"]):
        return changed
    before, now = run.record["inputs"], input_hashes(site, subject.policy)
    if "sumo_args" not in subject.chosen:
        return changed_inputs(before, now) + changed
    # Those may add files or drop some, and so change the path of each from the folder that all share.
    names = {Path(name).name for name in before}
    edited = [name for name, sha256 in now.items() if Path(name).name in names and sha256 not in before.values()]
    return edited + changed
