import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tsc.cli.main import main
from tsc.lifetime import ONE_THREAD

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.update(ONE_THREAD)
os.environ.pop("SUMO_HOME", None)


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
    return tsc.train("double", "dqn", end=400, episodes=4, validate_every=2, backend="inline", out=out, quiet=True)
