"""From `--metric` to checked metrics, and to the code of those that are a user's."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from tsc import plugins
from tsc.backends.hosts import Hosts
from tsc.backends.measuring import Metrics
from tsc.config.settings import Origin
from tsc.errors import InputError
from tsc.options import flag
from tsc.plugins.code import Code
from tsc.policies.config import PolicyConfig
from tsc.sim.measures.user_metrics import load_metric
from tsc.sim.metrics import INTERVAL_ENDS, Metric
from tsc.store.runs import SavedRun


def lasting_name(text: str, origin: Origin) -> str:
    """Check the name of a metric, and write it so that it means the same in any process."""
    with origin.blamed():
        metric = Metric.named(text)
    if not (parts := plugins.in_file(metric.source)):
        return metric.name
    if origin.is_stored and parts[0].is_absolute():
        return metric.source
    return f"{Path(origin.locate(str(parts[0]))).resolve()}:{parts[1]}"


def parse_metrics(names: Iterable[str], origin: Origin, hosts: Hosts, columns: Collection[str] = ()) -> Metrics:
    """Check the metrics that a command's tests are measured by. `columns` are the options that its tables show."""
    names = list(dict.fromkeys(lasting_name(name, origin) for name in names))
    with origin.blamed():
        code = hosts.copy(plugins.files_named(names))
        metrics = Metrics(tuple(hosts.call(code, load_metric, name) for name in names), code)
        for metric in metrics.of_user:
            subject = f"--metric {plugins.short(metric.source)}"
            if metric.name in columns:
                raise InputError(f"{subject} would share its column with {flag(metric.name)}. Rename the function.")
            others = [other.name for other in metrics.listed if other != metric]
            if metric.name in [name + end for name in others for end in ("", *INTERVAL_ENDS)]:
                raise InputError(f"{subject} would share its column with another metric. Rename the function.")
    return metrics


def metrics_of_run(run: SavedRun, hosts: Hosts) -> Metrics:
    """Give the user's metric that a training validated by, from the run's copy of the code. Nothing if it had none."""
    name = str(run.option("metric"))
    code = _stored_code(run, name, hosts)
    return Metrics((hosts.call(code, load_metric, name),), code) if code else Metrics()


def with_metric(policy: PolicyConfig, name: str, hosts: Hosts, resumed: SavedRun | None = None) -> PolicyConfig:
    """Add the file of the metric with this `lasting_name` to a policy's code, so that its workers can call it."""
    if not (files := plugins.files_named([name])):
        return policy
    if resumed:
        return replace(policy, code=policy.code or _stored_code(resumed, name, hosts))
    of_policy = policy.code.files if policy.code else ()
    return replace(policy, code=hosts.copy(list(dict.fromkeys([*of_policy, *files]))))


def _stored_code(run: SavedRun, name: str, hosts: Hosts) -> Code | None:
    """Give a run's copy of the code if the metric `name` is in a file."""
    if not (files := plugins.files_named([name])):
        return None
    return hosts.restore(run.code, files) if run.code else hosts.copy(files)
