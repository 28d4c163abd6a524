"""The `tune` command."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.code import pinned_to
from tsc.config.given import CommonOptions, with_config
from tsc.config.names import checked_names, option_names
from tsc.config.policy import ControllerOption, GuardOption, components_of, is_run, plain_policy, policy_owners
from tsc.config.run import SITE_OPTIONS, plain_options, resolve_site
from tsc.config.training import prepare
from tsc.console import Console
from tsc.errors import InputError, require_extra
from tsc.options import build, not_taken, pick, plain
from tsc.policies.config import PolicyConfig
from tsc.sim.metrics import DELAY, Metric
from tsc.sim.site import load_site
from tsc.store.code import CODE, edited_since, save_code
from tsc.store.folder import RUN_FORMAT, fresh_path, is_vacant, occupy, versions
from tsc.studies.continuing import is_earlier, require_same
from tsc.studies.entries import TrainingBudget, make_entry
from tsc.studies.saved_run import input_hashes
from tsc.studies.search import Search, search_space
from tsc.studies.tuning import MetricOption, TuneOptions, Tuning, require_all_trials, run_trials
from tsc.studies.workers import BackendOptions, WorkerOption, running_user_code


def owners(given: Mapping[str, Any]) -> list[type]:
    own = (CommonOptions, ControllerOption, TuneOptions, MetricOption, TrainingBudget, WorkerOption, BackendOptions)
    return [*own, *SITE_OPTIONS, *policy_owners(given)]


def tune(**options: Any) -> Path:
    """Search a controller's options on validation seeds. Returns the TOML file with the best."""
    given = with_config(options)
    common, spec = build(CommonOptions, given), build(ControllerOption, given).controller
    with running_user_code(given), closing(Console(common.quiet)) as console:
        given = checked_names(given, owners(given), components_of(given), f"tune with {spec or 'no --controller'}")
        require_extra("optuna", "tune", "tune")
        if not spec or is_run(spec):
            raise InputError("tune needs --controller: the name of a controller or an algorithm, or file.py:Class.")
        chosen, budget, workers = build(TuneOptions, given), build(TrainingBudget, given), build(WorkerOption, given)
        metric = Metric.named(build(MetricOption, not_taken(given, policy_owners(given))).metric)
        backend = build(BackendOptions, given)
        entry = make_entry(plugins.short(spec), {"controller": spec, **pick(given, GuardOption)}, given, metric)
        policy, own = entry.policy, plain_policy(entry.policy)
        space = search_space(policy_owners(given), option_names(policy.components), chosen.search, given, entry.label)
        site = load_site(*resolve_site(given, policy.components))
        metric.check(site)
        if entry.training:
            prepare(entry.config(site, budget, chosen.seed, workers.stall_timeout), site)
        settings = plain_options(policy, *site.all_options)
        terms = settings | plain(budget, chosen) | ({} if metric == DELAY else {"metric": metric.name})
        record: dict[str, Any] = {
            "command": "tune",
            "options": {name: value for name, value in terms.items() if name != "trials"},
            "inputs": input_hashes(site, policy),
        }
        path = Path(common.out) if common.out else fresh_path(site.scenario.name, entry.label, "tune")
        stored = {} if is_vacant(path) else require_same(path, record, [site], given, {})
        _require_same_code(path, policy)
        with occupy(path, stored or record, existing=bool(stored)) as folder:
            console.say(f"Tuning {', '.join(space)} of {entry.label} on {site.scenario.name} in {path}")
            for line in site.conditions_in_words([entry.label] * policy.run_by_sumo):
                console.say(line)
            save_code(policy.code, path / CODE)
            fixed = pinned_to(policy.code, {name: own[name] for name in given if name in own})
            earlier = stored.get("earlier", {})
            first = earlier.get("options", stored["options"] if stored and is_earlier(stored) else None)
            with closing(Search(path / "study.db", space, chosen.seed, metric, first or own)) as search:
                require_all_trials(search, path)
                if is_earlier(folder.record):
                    trials = [row["trial"] for row in search.rows()]
                    earlier = earlier or {"trials": trials, "options": stored["options"]}
                    folder.update(
                        **record, earlier=earlier, outdated_trials=trials, format=RUN_FORMAT, versions=versions()
                    )
                search.outdate(folder.record.get("outdated_trials", ()), own)
                kept = {name: settings[name] for name in given if name in settings}
                kept |= {"metric": metric.name} if entry.training and metric != DELAY else {}
                tuning = Tuning(site, fixed, policy.code, chosen, budget, workers, metric)
                run_trials(tuning, search, kept, backend.pool(workers, chosen.trials), folder, console)
    return path / "best.toml"


def _require_same_code(path: Path, policy: PolicyConfig) -> None:
    snapshot, stored = policy.code, path / CODE
    if snapshot is None or not (path / "trials.csv").exists():
        return
    if not snapshot.adopt(stored) if stored.exists() else edited_since(policy.names, [path / "trials.csv"]):
        old = f" from {stored}" * stored.exists()
        raise InputError(
            f"Your code, or a file that it reads, has changed since the trials in {path} ran. "
            f"Restore it{old} to continue, or give another --out."
        )
