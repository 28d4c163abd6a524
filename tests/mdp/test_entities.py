"""An observation by entity, against the names of its columns and the junctions that it describes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import ROOT, job_of, scenario, scene, site_of, task_of

import tsc
from tsc.mdp.entities import entities, structure
from tsc.mdp.observations.basic import movements
from tsc.nn.device import to_device
from tsc.runtime.experience.pooled import junctions
from tsc.sim.layout import Sizes


def numbered(task, graph=True):
    """Entities in which each feature is the number of its column."""
    flat = np.tile(np.arange(task.spaces.inputs), (task.layout.count, 1))
    return entities(flat, task.spaces.entity_columns, structure(task.layout, graph))


@pytest.mark.parametrize("frames", [1, 2])
def test_each_row_holds_the_columns_that_name_it_and_no_column_is_lost(frames):
    layout = site_of({"scenario": "double"}).layout
    task = task_of(layout, {"observation": "counts,movements,forecast,changing", "frame_stack": frames})
    seen, names = numbered(task)[0], task.spaces.features * frames
    for kind, rows in (("movement", seen.movements), ("phase", seen.phases), ("approach", seen.approaches)):
        for number, row in enumerate(rows):
            assert sorted(row) == [at for at, name in enumerate(names) if f"{kind} {number}" in name.split("/")]
    everything = np.concatenate([part.ravel() for part in (seen.movements, seen.phases, seen.approaches, seen.signal)])
    assert sorted(everything) == list(range(task.spaces.inputs))
    assert task.spaces.widths[::2] == (11 * frames, 4 * frames)
    assert names[seen.movements[2, task.spaces.row_columns("lanes")].item()] == "movements/lanes/movement 2"


@pytest.mark.parametrize("more", [{}, {"frame_stack": 3}, {"neighbours": 1}])
def test_rows_end_with_the_green_that_the_signal_itself_shows_now(more):
    task = task_of(site_of({"scenario": "double"}).layout, {"observation": "phases,changing", **more})
    seen, spaces = numbered(task)[0], task.spaces
    assert seen.phases[:, -1].tolist() == list(range(spaces.inputs)[spaces.columns("shown")])
    assert seen.signal[-1] == spaces.columns("age").start
    assert seen.phases[:, spaces.row_columns("shown")].tolist() == seen.phases[:, -1:].tolist()
    assert seen.phases[0, spaces.row_columns("served")].tolist() == [0, 1, 2, 3]


def test_an_index_keeps_a_tensor_that_was_replaced():
    seen = numbered(task_of(site_of({"scenario": "double"}).layout, {}))
    seen.phases = -seen.phases
    assert seen[1].phases.tolist() == seen.phases[1].tolist()
    assert seen[1].adjacent.tolist() == [True, False]


def test_an_axis_of_entities_may_come_last_and_a_block_with_two_belongs_to_the_signal():
    Path("mine.py").write_text(
        "import numpy as np, tsc\n"
        "@tsc.Features({'late': [('a', 'b'), 'movement'], 'both': ['phase', 'movement']})\n"
        "def mine(t): return np.zeros((t.layout.count, (2 + t.layout.phases) * t.layout.movements.count))\n"
    )
    task = task_of(site_of({"scenario": "single"}).layout, {"observation": "mine.py:mine"})
    count = task.layout.movements.count
    assert numbered(task).movements[0].tolist() == [[at, count + at] for at in range(count)]
    assert task.spaces.widths.signal == task.layout.phases * count + 1


@pytest.mark.parametrize("place", ["corridor", scenario("pedestrian_crossings"), scenario("joined_signal")])
def test_the_structure_is_that_of_the_links_whatever_the_padding(place):
    layout = replace(site_of({"scenario": place}), padding=Sizes(9, 60, 30, 40)).layout
    parts = structure(layout, graph=True)
    for row, signal in enumerate(layout.signals):
        pairs = list(dict.fromkeys(link.roads for link in signal.links))
        counts = [parts[f"{kind}_mask"][row].sum() for kind in ("movement", "phase", "approach")]
        assert counts == [len(pairs), len(signal.plan.greens), len(signal.approaches)]
        served, lit, onward = np.zeros((9, 40)), np.zeros((9, 30)), np.full(40, -1)
        for link in signal.links:
            at = pairs.index(link.roads)
            for phase, green in enumerate(signal.plan.greens):
                value = {"G": 1, "g": 0.5}.get(green[link.position], 0)
                served[phase, at] = max(served[phase, at], value)
                lit[phase, link.approach] = max(lit[phase, link.approach], value)
            for other, following in enumerate(layout.signals):
                if any(entering.roads[0] == link.next_stop for entering in following.links):
                    onward[at] = other
        assert parts["service"][row].tolist() == served.tolist()
        assert parts["approach_service"][row].tolist() == lit.tolist()
        assert parts["next_signal"][row].tolist() == onward.tolist()


def test_the_observation_of_movements():
    layout = site_of({"scenario": "double"}).layout
    number, link = next((n, link) for n, link in enumerate(layout.signals[0].links) if link.next_stop)
    onward = next(n for n, other in enumerate(layout.signals[1].links) if other.roads[0] == link.next_stop)
    travellers = {"a": (number, 10, 0, 30), "b": (number, 100, 9, 0), "c": (layout.links + onward, 5, 0, 9)}
    task = task_of(layout, {"observation": "movements"})
    at = layout.movements.of_link[0, number]
    row = movements(scene(layout, 0, travellers))[0, task.spaces.entity_columns.movement[at]]
    lanes_beyond = len({other.approach for other in layout.signals[1].links if other.roads[0] == link.next_stop})
    assert row[:5] == pytest.approx(np.log1p([0, 0, 1, 1, 1 / lanes_beyond]) / 2)
    assert row[7:].tolist() == [link.direction in turn for turn in ("lt", "s", "r", "-")]


def test_misuse_names_its_fix():
    seen = numbered(task_of(site_of({"scenario": "double"}).layout, {}), graph=False)
    with pytest.raises(tsc.RunError, match="JointReplayOptions"):
        _ = seen.adjacent
    with pytest.raises(tsc.RunError, match="first axes"):
        seen[..., 0]


@pytest.mark.parametrize("name", ["mplight", "colight", f"{ROOT}/examples/any_network.py:Anywhere"])
def test_padding_changes_no_value_of_a_model_that_transfers(name):
    job = job_of({"scenario": "corridor", "controller": name})
    algorithm, layout = job.algorithm(), job.site.layout
    model = getattr(algorithm, "q", None) or algorithm.net
    traffic = {f"v{n}": (n % layout.count * layout.links + n % 5, 7 * n, n % 3, 1) for n in range(20)}

    def values(job, signals):
        task, wide = job.task, job.site.layout
        moved = {
            key: (link // layout.links * wide.links + link % layout.links, *rest)
            for key, (link, *rest) in traffic.items()
        }
        flat = task.observe(task.parts("observation"), scene(wide, 0, moved))
        parts = junctions(job, signals)
        flat = np.pad(flat, [(0, len(parts["service"]) - len(flat)), (0, 0)], constant_values=3)
        for kind in ("movement", "phase"):  # padding may hold anything
            for row, place in np.argwhere(~parts[f"{kind}_mask"]):
                flat[row, getattr(task.spaces.entity_columns, kind)[place]] = 5
        return model(entities(torch.tensor(flat), task.spaces.entity_columns, to_device(parts, "cpu")))

    padded = replace(job, site=replace(job.site, padding=Sizes(9, 60, 30, 40)))
    wide = values(padded, layout.count + 3)[: layout.count, : layout.phases]
    assert torch.allclose(wide[layout.valid], values(job, layout.count)[layout.valid], atol=1e-5)
