import functools
import gc
import os
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tsc.cli.main import main
from tsc.lifetime import ONE_THREAD
from tsc.plugins import loading

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.update(ONE_THREAD)
os.environ.pop("SUMO_HOME", None)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries that tests import stay to the end, so the garbage collector need not search them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def looked_up_once():
    """What each command looks up and no test changes, such as SUMO's check of a scenario that is in the checkout."""
    from helpers import ROOT

    from tsc.sim import site
    from tsc.store import folder

    check, checked = site.active_programs, {}

    def active_programs(scenario):
        if not all(file.is_relative_to(ROOT) for file in scenario.files):
            return check(scenario)
        key = repr(replace(scenario, end=None, demand=None))  # the check takes one step
        if key not in checked:
            checked[key] = check(scenario)
        return checked[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "active_programs", active_programs)
        patch.setattr(folder, "versions", functools.cache(folder.versions))
        yield


@pytest.fixture
def no_workers(monkeypatch):
    """Evaluations, comparisons and searches run their tasks in this process, which has its libraries loaded."""
    from tsc.backends.pool import Pool

    monkeypatch.setattr("tsc.config.workers.Pool", lambda count, stall_seconds, isolated: Pool(1, stall_seconds))


@pytest.fixture
def no_hosts(monkeypatch):
    """Commands import a user's file where it is, in this process, which is quick and lets other patches reach it.

    No copy is made or stored, so it is not for tests of how a user's code is kept.
    """
    monkeypatch.setattr("tsc.backends.hosts.Hosts.copy", lambda hosts, files: None)


@pytest.fixture(autouse=True)
def users_modules_forgotten(tmp_path):
    """A user's file that a test has imported in place does not meet the next test's file of the same name."""
    path = sys.path[:]
    yield
    if loading._loaded:
        loading._loaded.clear()
        sys.path[:] = path
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
                del sys.modules[name]


@pytest.fixture
def no_pictures(monkeypatch):
    """Figures are built, but their files stay empty: rendering is most of what a short report costs."""
    monkeypatch.setattr("tsc.analysis.style.render", lambda figure, kind: b"")


@pytest.fixture
def no_figures(monkeypatch, no_pictures):
    """A comparison does not even build most of its figures."""
    for name in ("draw_scene", "draw_overall", "jam_maps"):
        monkeypatch.setattr(f"tsc.study.report.{name}", lambda *_: [])


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capfd):
    """Run the command line in this process, and check its exit status."""

    def run(*words, status=0):
        code = main([str(word) for word in words])
        out, err = capfd.readouterr()
        assert code == status, out + err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def refused(cli):
    """The message of a command that must be refused as bad input."""

    def run(*words):
        message = cli(*words, status=2).err
        assert message.startswith("Error: ") and message.count("\n") == 1, message
        return message

    return run


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A short DQN run that tests only read."""
    import tsc

    out = tmp_path_factory.mktemp("trained") / "run"
    short = {"end": 400, "episodes": 4, "validate_every": 2, "update_ratio": 0.5}
    return tsc.train("double", "dqn", backend="inline", out=out, quiet=True, **short)
