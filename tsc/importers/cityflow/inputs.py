"""Sort the given files into the roadnet, the flows and a config, and find the files that a config names."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.cityflow import schema
from tsc.importers.cityflow.jsonfile import JsonFile, Place, read_json


class Inputs(NamedTuple):
    """The files of one import and the settings of its simulation, which without a config are the papers'."""

    roadnet: JsonFile
    flows: list[JsonFile]
    config: Path | None = None
    step: float = 1.0  # seconds
    lane_changes: bool = True


def _kind_of(file: JsonFile) -> str:
    """Say whether a file is a 'flow', a 'roadnet' or a 'config'."""
    if isinstance(file.content, list):
        return "flow"
    if isinstance(file.content, dict):
        if file.content.keys() & {"roads", "intersections"}:
            return "roadnet"
        if file.content.keys() & {"roadnetFile", "flowFile"}:
            return "config"
    raise file.root.error(
        "this is not a CityFlow roadnet (with 'roads'), flow (a list) or config (with 'roadnetFile'). "
        "Check that it is the right file."
    )


def _read_named_file(config: Place, folder: str | None, file_name: str | None, kind: str) -> JsonFile:
    """Find and read the roadnet or the flow that a config names.

    CityFlow looks in the config's `dir` from wherever it is started. The config does not say where that is, so the
    likely folders are tried in turn.
    """
    key = f"{kind}File"
    name = PurePosixPath((folder or "").replace("\\", "/"), config.required(key, file_name).replace("\\", "/"))
    above = config.path.resolve().parents
    candidates = [above[0] / name, *(start / name for start in above if start / name.parent == above[0])]
    candidates += [Path(name), above[0] / name.name]
    for candidate in candidates:
        for path in (candidate, Path(f"{candidate}.gz")):
            if path.is_file():
                file = read_json(path)
                if _kind_of(file) != kind:
                    raise config.at(key).error(f"{path} is a {_kind_of(file)}, not a {kind}. Correct the name.")
                return file
    raise config.at(key).error(
        f"there is no {name}, from the config's folder or from here. Correct 'dir', or name the roadnet and flow files."
    )


def read_inputs(paths: Sequence[Path]) -> Inputs:
    """Read the files, in any order. A roadnet or flows that are given beside a config replace those that it names."""
    files: dict[str, list[JsonFile]] = {"roadnet": [], "flow": [], "config": []}
    for number, path in enumerate(paths):
        if any(path.samefile(earlier) for earlier in paths[:number]):
            raise InputError(f"{path} is given twice. Name it once; --scale multiplies the demand when you run it.")
        file = read_json(path)
        kind = _kind_of(file)
        if files[kind] and kind != "flow":
            raise InputError(f"{files[kind][0].path} and {path} are both {kind}s. Import one at a time.")
        files[kind].append(file)
    if not files["config"]:
        for kind in ("roadnet", "flow"):
            if not files[kind]:
                raise InputError(f"{paths[0]} needs a {kind} file too, as in: tsc-run import roadnet.json flow.json")
        return Inputs(files["roadnet"][0], files["flow"])
    config_file = files["config"][0]
    config = config_file.parse(schema.Config)
    for kind, name in (("roadnet", config.roadnet_file), ("flow", config.flow_file)):
        if not files[kind]:
            files[kind].append(_read_named_file(config_file.root, config.dir, name, kind))
    return Inputs(files["roadnet"][0], files["flow"], config_file.path, config.interval, config.lane_change)
