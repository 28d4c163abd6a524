"""Which of the given files is the roadnet, which are flows, and what a config says."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.cityflow.values import Value, read_json


class Inputs(NamedTuple):
    roadnet: Value
    flows: list[Value]
    config: Value | None = None
    step: float = 1.0  # these two are the papers' settings
    lane_changes: bool = True


def _kind(file: Value) -> str:
    if isinstance(file.content, list):
        return "flow"
    if "roads" in file or "intersections" in file:
        return "roadnet"
    if "roadnetFile" in file or "flowFile" in file:
        return "config"
    raise file.error(
        "this is not a CityFlow roadnet (with 'roads'), flow (a list) or config (with 'roadnetFile'). "
        "Check that it is the right file."
    )


def _named(config: Value, key: str, kind: str) -> Value:
    """CityFlow looks in `dir` from wherever it is started, which the config does not say."""
    folder = config["dir"].text() if config.get("dir", "").content else ""
    name = PurePosixPath(folder.replace("\\", "/"), config[key].text().replace("\\", "/"))
    above = config.path.resolve().parents
    places = [above[0] / name, *(start / name for start in above if start / name.parent == above[0])]
    places += [Path(name), above[0] / name.name]
    for path in (path for place in places for path in (place, Path(f"{place}.gz"))):
        if path.is_file():
            if _kind(file := read_json(path)) != kind:
                raise config[key].error(f"{path} is a {_kind(file)}, not a {kind}. Correct the name.")
            return file
    raise config[key].error(
        f"there is no {name}, from the config's folder or from here. Correct 'dir', or name the roadnet and flow files."
    )


def read_inputs(paths: Sequence[Path]) -> Inputs:
    """A roadnet or flows that are given beside a config replace its own."""
    files: dict[str, list[Value]] = {"roadnet": [], "flow": [], "config": []}
    for number, path in enumerate(paths):
        if any(path.samefile(other) for other in paths[:number]):
            raise InputError(f"{path} is given twice. Name it once; --scale multiplies the demand when you run it.")
        file = read_json(path)
        if (own := files[kind := _kind(file)]) and kind != "flow":
            raise InputError(f"{own[0].path} and {path} are both {kind}s. Import one at a time.")
        own.append(file)
    if not files["config"]:
        for kind in ("roadnet", "flow"):
            if not files[kind]:
                raise InputError(f"{paths[0]} needs a {kind} file too, as in: tsc-run import roadnet.json flow.json")
        return Inputs(files["roadnet"][0], files["flow"])
    config = files["config"][0]
    return Inputs(
        files["roadnet"][0] if files["roadnet"] else _named(config, "roadnetFile", "roadnet"),
        files["flow"] or [_named(config, "flowFile", "flow")],
        config,
        config.get("interval", 1).number(low=0.001),
        config.get("laneChange", False).flag(),
    )
