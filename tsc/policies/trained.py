"""Fit a stored run's weights to a policy and a site, or refuse them with the reason."""

from collections.abc import Mapping
from typing import Any

from tsc import plugins
from tsc.arrays import Arrays
from tsc.errors import InputError
from tsc.mdp.signature import require_match, require_signals, signal_signature, signature
from tsc.mdp.task import Task
from tsc.nn.scorer import Scorer
from tsc.nn.transfer import without_faint_inputs
from tsc.plugins.files import digest
from tsc.policies.config import PolicyConfig
from tsc.policies.portability import first_misfit, tie_to_network, weight_shapes
from tsc.scenario.topology import NOT_CHOSEN
from tsc.sim.metrics import Metric
from tsc.sim.site import Site
from tsc.store.code import CODE
from tsc.store.runs import SavedRun
from tsc.store.shipped import PRETRAINED

_VALIDATION_FACTS = ("episodes", "updates", "delay")  # any other is the metric that picked the weights
_SHAPING_OPTIONS = ("model", "hidden", "dueling")


def input_hashes(site: Site, policy: PolicyConfig) -> dict[str, str]:
    """Give the SHA-256 of the scenario's files and of the user's files that the policy names."""
    return site.scenario.hashes() | code_hashes(policy) | plan_hash(policy)


def plan_hash(policy: PolicyConfig) -> dict[str, str]:
    """Give the SHA-256 of the policy's file of signal programs, if it has one."""
    return {policy.label: digest(policy.plan.path)} if policy.plan else {}


def code_hashes(policy: PolicyConfig) -> dict[str, str]:
    """Give the SHA-256 of the user's files that the policy names, as its version of the code has them."""
    return {file.name: policy.code.hold(file) for file in policy.files} if policy.code else {}


def changed_inputs(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """List the files that are new, gone or different."""
    return [name for name in {**before, **now} if before.get(name) != now.get(name)]


def network_hash(site: Site) -> str:
    """Give the SHA-256 of the site's road network."""
    scenario = site.scenario
    return scenario.hashes()[scenario.relative_names()[scenario.inputs["net-file"][0]]]


def has_network(run: SavedRun, site: Site) -> bool:
    """Say whether the site's road network is one that the run trained on."""
    return network_hash(site) in run.record["inputs"].values()


def with_trained_greens(site: Site, run: SavedRun) -> Site:
    """Give the site with the greens that the run knows, if those are not the ones that tsc finds in its programs."""
    record = run.record
    if not record.get("as_trained") or "signature" not in record or run.has_rotation:
        return site
    if run.is_portable and not has_network(run, site):
        return site
    left_alone = {signal: () for signal, reason in record["uncontrolled"].items() if reason != NOT_CHOSEN}
    greens = {signal: known["greens"] for signal, known in record["signature"]["signals"].items()}
    return site.with_greens(left_alone | greens)


def note_on_network(run: SavedRun, site: Site) -> str | None:
    """Write the end of a sentence which says that a model of many networks has trained on this one, if it has."""
    if run.has_rotation and has_network(run, site):
        return "was trained on this road network, so this is no test of how it does on new ones."
    return None


def is_transfer(run: SavedRun, site: Site) -> bool:
    """Say whether the run's weights fit the site, though they never controlled all its signals."""
    if not run.is_portable:
        return False
    if not has_network(run, site):  # ids recur between networks
        return True
    known = run.record["signature"]["signals"]
    return not run.has_rotation and any(known.get(signal.id) != signal_signature(signal) for signal in site.signals)


def learned_on(run: SavedRun, site: Site) -> bool:
    """Say whether the run trained on this scenario. For a model of many, the same road network is enough."""
    has_files = set(site.scenario.hashes().values()) <= set(run.record["inputs"].values())
    return (has_files or run.has_rotation) and not is_transfer(run, site)


def load_weights(run: SavedRun, site: Site, policy: PolicyConfig, which: str = "best") -> tuple[Arrays, str]:
    """Load a run's weights for a policy at a site.

    Args:
        run: A training.
        site: Where they are to act.
        policy: The run's own, or that of a new training which starts from them.
        which: "best" for those that validated best, if there are any, or "last".

    Returns:
        The weights, and a description of which they are.
    """
    if not run.is_training:
        raise InputError(f"{run} holds no weights. Name the folder of a training run.")
    task = policy.task_at(site.layout)
    _require_network(run, site, policy)
    require_same_task(run, run.record["signature"], task, policy, experience=False)
    if policy.shared and not run.is_shared:
        raise InputError(f"{run} has a model for each signal, so it cannot start a shared one. Give --no-share.")
    is_best = which == "best" and run.checkpoint.has("best") and run.checkpoint.facts["updates"] > 0
    weights, algorithm = run.checkpoint.load("best" if is_best else "weights"), policy.algorithm(task)
    found = {key: value.shape[1:] for key, value in weights.items() if key != "reward_scale"}
    if misfit := first_misfit(found, weight_shapes(algorithm)):
        name, there, here = misfit
        raise InputError(
            f"The model of {run} has another shape: '{name}' is {there} there and {here} here. "
            f"{_misfit_fix(run, policy, site)}"
        )

    description = _describe(run, is_best)
    if is_transfer(run, site):
        description += ", trained on other signals"
        if _learned_them(run, is_best):
            state = run.checkpoint.load("learner")
            for model in algorithm.models:
                if isinstance(model, Scorer):
                    weights = without_faint_inputs(model, weights, state)
    if run.is_shared and not policy.shared:
        weights = {key: value.repeat(len(site.signals), 0) for key, value in weights.items()}
    return weights, description


def _learned_them(run: SavedRun, is_best: bool) -> bool:
    """Say whether the run's optimiser can tell which inputs its weights have met. Loaded ones may have met others."""
    if run.option("load_weights") == PRETRAINED or (is_best and _keeps_loaded(run)):
        return False
    return run.checkpoint.has("learner")


def _keeps_loaded(run: SavedRun) -> bool:
    """Say whether the best weights of a run that has some are those that it started from."""
    best = run.checkpoint.facts["best"]
    return not best or not best["updates"]


def _require_network(run: SavedRun, site: Site, policy: PolicyConfig) -> None:
    """Refuse a run whose weights belong to other signals, and say what ties them to those."""
    if run.is_portable:
        return
    here = {signal.id: signal_signature(signal) for signal in site.signals}
    try:
        require_signals(run.record["signature"]["signals"], here, str(run))
    except InputError as error:
        is_its_policy = run.option("controller") == policy.controller.name and run.is_shared == policy.shared
        tie = tie_to_network(policy, site) if is_its_policy else None
        raise InputError(f"{error} Or train weights that fit any network. {tie or ''}".strip()) from None


def _describe(run: SavedRun, is_best: bool) -> str:
    """Say which of a run's weights these are."""
    facts = run.checkpoint.facts
    if not is_best:
        return f"last (after {facts['updates']} updates)"
    if _keeps_loaded(run):
        return "those that it started from, since no later ones have validated clearly better"
    best = facts["best"]
    name = next((name for name in best if name not in _VALIDATION_FACTS), "delay")
    metric = Metric.described(run.record.get("user_metric", {"metric": name}))
    return f"best (validation {metric.words} {metric.amount(best[metric.name])}, after {best['updates']} updates)"


def _trained_with(run: SavedRun, policy: PolicyConfig, every_option: bool) -> str:
    """Write a sentence on the options in which the run's model differs from the policy's. Empty if in none."""
    pairs = {"controller": (run.option("controller"), policy.controller.name)}
    shaping = policy.model or policy.controller
    for component in (policy.controller, shaping):
        for name, value in component.settings:
            if name in _SHAPING_OPTIONS or (every_option and component == shaping):
                pairs[name] = (run.option(name, component.role), value)
    shown = {name: [plugins.short(str(value)) for value in pair] for name, pair in pairs.items()}
    differences = [f"{name} {old}" for name, (old, new) in shown.items() if old != new and old != "None"]
    return f"It was trained with {', '.join(differences)}. Give the same options." if differences else ""


def _misfit_fix(run: SavedRun, policy: PolicyConfig, site: Site) -> str:
    """Say what to do about weights that have other shapes than the policy needs."""
    has_modules = policy.in_plain_torch or bool(
        policy.model and plugins.in_file(str(run.option("model", "controller")))
    )
    if fix := _trained_with(run, policy, every_option=has_modules):
        return fix
    if is_transfer(run, site) and (tie := tie_to_network(policy, site)):
        return tie
    return f"Name the copy of the model in {run.path / CODE}."


def require_same_task(
    run: SavedRun, stored: Mapping[str, Any], task: Task, policy: PolicyConfig, experience: bool
) -> None:
    """Refuse a run's weights, or with `experience` its replay, if their signature `stored` means something else."""
    here = signature(task, policy.durations)
    if run.has_rotation and {"outlook", "prospect"} & {*here["observation"]}:  # those tell it the range
        here["sensor_range"] = stored["sensor_range"]
    try:
        require_match(stored, here, str(run), experience, run.is_portable and not experience)
    except InputError as error:
        if run.is_training and run.option("controller") != policy.controller.name:
            raise InputError(f"{error} It was trained with --controller {run.option('controller')}.") from None
        raise
