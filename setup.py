"""Package layout. The metadata is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    # networks/ stands at the top of the repository and is installed as tsc/networks.
    packages=[*find_packages(include=["tsc", "tsc.*"]), "tsc.networks"],
    package_dir={"tsc.networks": "networks"},
    package_data={
        "tsc": ["py.typed", "pretrained/run.json", "pretrained/checkpoints/*/*"],
        "tsc.analysis": ["*.jinja"],
        "tsc.analysis.junctions": ["*.jinja"],
        "tsc.retiming": ["*.jinja"],
        "tsc.networks": ["*.xml", "*.sumocfg"],
    },
    include_package_data=False,
)
