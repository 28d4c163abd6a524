"""What is installed, and so tested, is what constraints.txt pins. `make lock` rewrites that file."""

import itertools
import tomllib
from importlib import metadata

import pytest
from helpers import ROOT, long
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LINES = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
PINS = [Requirement(line) for line in LINES if not line.startswith("#")]


def applies(requirement, extras=()):
    return not requirement.marker or any(requirement.marker.evaluate({"extra": extra}) for extra in ("", *extras))


def required(left_out):
    """The project's requirements on this platform, with its extras and the build's, and all of theirs in turn."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, build = settings["project"], settings["build-system"]["requires"]
    extras = [needs for name, needs in project["optional-dependencies"].items() if name != left_out]
    direct = itertools.chain(build, project["dependencies"], *extras)
    found = list(filter(applies, map(Requirement, direct)))
    for requirement in found:
        needs = map(Requirement, metadata.requires(requirement.name) or ())
        found += [need for need in needs if applies(need, requirement.extras) and need not in found]
    return found


@pytest.mark.parametrize("left_out", ["torchrl", long(None)])
def test_the_lock_pins_every_required_package_at_its_installed_version(left_out):
    pins = {canonicalize_name(pin.name): pin.specifier for pin in PINS if applies(pin)}
    faults = set()
    for requirement in required(left_out):
        name, installed = canonicalize_name(requirement.name), metadata.version(requirement.name)
        if name not in pins or not all(
            wanted.contains(installed, prereleases=True) for wanted in (pins[name], requirement.specifier)
        ):
            faults.add(f"{requirement}: {installed} is installed, and the lock has {pins.get(name, 'nothing')}")
    assert not faults, "run `make lock setup`"


def test_the_lock_names_exact_public_versions():
    for pin in PINS:
        assert pin.url is None and [(clause.operator, "+" in clause.version) for clause in pin.specifier] == [
            ("==", False)
        ], pin
