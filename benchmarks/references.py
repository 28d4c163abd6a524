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
    def now() -> float:
        """The launcher of fresh SUMO processes counts each one's time once it has ended."""
        deadline = time.monotonic() + 5
        while any(child.children() for child in psutil.Process().children()) and time.monotonic() < deadline:
            time.sleep(0.01)
        living = sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + living

    before = now()
    work()
    return now() - before


def _arguments(site, seed: int) -> list[str]:
    quiet = ["--no-step-log", "--no-warnings"]
    return ["-c", str(site.scenario.files[0]), "--seed", str(seed), "--time-to-teleport", "-1", *quiet]


def plain_sumo(site, seed: int) -> float:
    return cpu_of(lambda: install.run("sumo", *_arguments(site, seed))) - cpu_of(lambda: install.run("sumo", "-V"))


def record_greedy(site, seed: int) -> tuple[dict[float, dict[str, str]], list[dict[str, int]]]:
    """The changes of state by time, and the phases granted at each decision."""
    from tsc.controllers.greedy import Greedy
    from tsc.sim.episode import Episode, Setup

    class Lamps:
        period = 1.0

        def observe(self, episode) -> None:
            for signal in site.layout.ids:  # what was shown during the step before
                state = episode.reader.lamps(signal)
                if episode.time > site.scenario.begin and shown.get(signal) != state:
                    shown[signal] = states.setdefault(episode.time - 1, {})[signal] = state

    states, shown, actions, rule = {}, {}, [], Greedy(site.layout, Greedy.Options(), None)
    with Episode(site, Setup(seed), Lamps()) as episode:
        while truth := episode.advance():
            episode.request(rule.decide(ideal(truth)))
            actions.append(dict(zip(site.layout.ids, episode.phases().tolist(), strict=True)))
    return states, actions


def replay(site, seed: int, states: dict[float, dict[str, str]], scored: bool = False) -> None:
    """No sensing and no score. If `scored`, SUMO writes the records that a score needs and looks for collisions."""
    import libsumo

    records = "--tripinfo-output t.xml --statistic-output s.xml --collision.check-junctions --collision.action warn"
    libsumo.start(["sumo", *_arguments(site, seed), *(records.split() if scored else ())])
    for moment, changes in states.items():
        libsumo.simulationStep(moment)
        for signal, state in changes.items():
            libsumo.trafficlight.setRedYellowGreenState(signal, state)
    libsumo.simulationStep(site.scenario.end)
    libsumo.close()


def sumo_rl(seed: int, actions: list[dict[str, int]], in_process: bool) -> float:
    """In a process of its own, because it chooses between libsumo and traci when it is imported."""
    environment = install.environment() | ({"LIBSUMO_AS_TRACI": "quiet"} if in_process else {})
    done = subprocess.run(
        [sys.executable, __file__, str(seed)],
        input=json.dumps(actions),
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return float(done.stdout.split()[-1])


def _sumo_rl_episode(seed: int, actions: list[dict[str, int]]) -> float:
    """Its multi-agent environment, without the PettingZoo wrappers that it puts around that."""
    from sumo_rl import SumoEnvironment

    from tsc.scenario.catalog import locate

    stem = str(locate(CITY["scenario"]).with_suffix(""))
    times = {"begin_time": 25200, "num_seconds": 3600, "delta_time": 10, "yellow_time": 3, "min_green": 5}
    env = SumoEnvironment(f"{stem}.net.xml", f"{stem}.rou.xml", sumo_seed=seed, sumo_warnings=False, **times)

    def episode() -> None:
        env.reset()
        for step in actions:
            env.step(step)
        env.close()

    return cpu_of(episode)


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
    from tsc.mdp.task import Spaces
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
    print(_sumo_rl_episode(int(sys.argv[1]), json.load(sys.stdin)))
