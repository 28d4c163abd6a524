"""What benchmarks/speed.py measures tsc against."""

import copy
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from tsc.scenario import install
from tsc.sensing.sensors import ideal

CITY = {"scenario": "cologne8", "timing": "resco"}
INPUTS, PHASES, BATCH, UPDATES = 40, 4, 64, 60


def cpu_of(work: Callable[[], object]) -> float:
    """Count the CPU seconds that `work` takes, in this process and all below it."""

    def now() -> float:
        time.sleep(0.05)  # in which a process that has ended is collected, and so counts for its parent
        living = sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + living

    before = now()
    work()
    return now() - before


def _arguments(site, seed: int) -> list[str]:
    quiet = ["--no-step-log", "--no-warnings"]
    return ["-c", str(site.scenario.files[0]), "--seed", str(seed), "--time-to-teleport", "-1", *quiet]


def plain_sumo(site, seed: int) -> float:
    return cpu_of(lambda: install.run("sumo", *_arguments(site, seed))) - cpu_of(lambda: install.run("sumo", "-V"))


def actions_of_greedy(site, seed: int) -> list[dict[str, int]]:
    """List the phases that `greedy` is granted at each decision."""
    from tsc.controllers.greedy import Greedy
    from tsc.sim.episode import Episode, Setup

    actions, rule = [], Greedy(site.layout, Greedy.Options(), None)
    with Episode(site, Setup(seed)) as episode:
        while truth := episode.advance():
            episode.request(rule.decide(ideal(truth)))
            actions.append(dict(zip(site.layout.ids, episode.phases().tolist(), strict=True)))
    return actions


def play(env, seed: int, actions: list[dict[str, int]]) -> None:
    """Run one episode of either environment."""
    env.reset(seed)
    for step in actions:
        env.step(step)


def sumo_rl(site, seed: int, actions: list[dict[str, int]]) -> float:
    """Time it in a process of its own, because it chooses between libsumo and traci when it is imported."""
    stem = str(site.scenario.files[0].with_suffix(""))
    done = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps([stem, site.scenario.begin, seed, actions]),
        env=install.environment() | {"LIBSUMO_AS_TRACI": "quiet"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return float(done.stdout.split()[-1])


def _sumo_rl_episode(stem: str, begin: float, seed: int, actions: list[dict[str, int]]) -> float:
    """Time its multi-agent environment with its defaults, without the PettingZoo wrappers that it puts around that."""
    from sumo_rl import SumoEnvironment

    times = {"begin_time": int(begin), "num_seconds": 3600, "delta_time": 10, "yellow_time": 3, "min_green": 5}
    env = SumoEnvironment(f"{stem}.net.xml", f"{stem}.rou.xml", sumo_warnings=False, **times)
    return cpu_of(lambda: (play(env, seed, actions), env.close()))


def grid(side: int) -> str:
    """Ten minutes on side x side signals. Each signal has the same flows, on trips that cross only itself."""
    if not Path(f"{side}.sumocfg").exists():
        import sumolib

        shape = f"--grid --grid.number {side} --grid.length 200 --grid.attach-length 200 -L 2 --no-turnarounds"
        install.run("netgenerate", *shape.split(), "--tls.guess", "--tls.guess.threshold", "0", "-o", f"{side}.net.xml")
        flows = [
            f'<flow id="{edge.getID()}.{onward.getID()}" from="{edge.getID()}" to="{onward.getID()}" end="600" '
            'period="exp(0.015)" departLane="best" departSpeed="max"/>'
            for edge in sumolib.net.readNet(f"{side}.net.xml").getEdges()
            for onward in edge.getOutgoing()
        ]
        Path(f"{side}.rou.xml").write_text("\n".join(["<routes>", *flows, "</routes>"]))
        files = f'<net-file value="{side}.net.xml"/><route-files value="{side}.rou.xml"/>'
        Path(f"{side}.sumocfg").write_text(f'<configuration>{files}<end value="600"/></configuration>')
    return f"{side}.sumocfg"


def _batch(signals: int) -> dict:
    import torch

    shape = (signals, BATCH)
    return {
        **{name: torch.rand(*shape, INPUTS) for name in ("observation", "next_observation")},
        **{name: torch.rand(shape) for name in ("reward", "discount", "weight")},
        "action": torch.randint(PHASES, shape),
        "next_mask": torch.ones(*shape, PHASES, dtype=torch.bool),
    }


def _per_update(update: Callable[[], object]) -> float:
    update()
    return cpu_of(lambda: [update() for _ in range(UPDATES)]) / UPDATES


def our_updates(signals: int, together: bool) -> float:
    from tsc.algorithms.dqn import DQN
    from tsc.mdp.spaces import Spaces
    from tsc.options import build

    agents = []
    for rows in [range(signals)] if together else [range(row, row + 1) for row in range(signals)]:
        agents.append((DQN(build(DQN.Options, {}), Spaces(INPUTS, PHASES, None)), _batch(len(rows))))
        agents[-1][0].start(agents[-1][0].initial_weights(0, rows))
    return _per_update(lambda: [agent.update(batch) for agent, batch in agents])


def usual_updates(signals: int) -> float:
    """The same update as it is usually written: a torch module, a target and an optimiser for each agent."""
    import torch
    from torch import nn

    def update(online, target, optimiser, batch) -> None:
        with torch.no_grad():
            best = online(batch["next_observation"]).masked_fill(~batch["next_mask"], -np.inf).argmax(1, keepdim=True)
            wanted = batch["reward"] + batch["discount"] * target(batch["next_observation"]).gather(1, best)[:, 0]
        taken = online(batch["observation"]).gather(1, batch["action"][:, None])[:, 0]
        optimiser.zero_grad()
        (nn.functional.huber_loss(taken, wanted, reduction="none") * batch["weight"]).mean().backward()
        nn.utils.clip_grad_norm_(online.parameters(), 10)
        optimiser.step()

    agents = []
    for _ in range(signals):
        model = nn.Sequential(nn.Linear(INPUTS, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, PHASES))
        batch = {name: tensor[0] for name, tensor in _batch(1).items()}
        agents.append((model, copy.deepcopy(model), torch.optim.Adam(model.parameters()), batch))
    return _per_update(lambda: [update(*agent) for agent in agents])


if __name__ == "__main__":
    print(_sumo_rl_episode(*json.load(sys.stdin)))
