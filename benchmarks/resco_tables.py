"""The tables of docs/results.md, from the rows that benchmarks/resco.py has gathered."""

import math

import pandas as pd

from tsc.algorithms import DEFAULT_LEARNER as LEARNER
from tsc.analysis.statistics import half_width, summarise

TUNED, UNTRAINED, UNGUARDED, TRANSFER = "tuned greedy", "untrained", "unguarded", "transferred"
OPPONENTS = ("program", "actuated", "max-pressure", "advanced-mp", "greedy", TUNED)
# What each leaves out of the default learner, as flags of `train`.
GENERAL_ABLATIONS = {
    "all ingredients": "",
    "a scorer for each signal": "--no-share --batch-size 32",
    "dense layers on counts": "--model mlp",
    "sampled delay as the reward": "--reward delay",
    "random exploration": "--boltzmann 0 --epsilon linear:0.1:0.01:0.7",
}
_CORRECTIONS = {"no entry bonus": "--entry-bonus 0", "no regard for close signals": "--cooperation 0 --spill-weight 0"}
ABLATIONS = GENERAL_ABLATIONS | _CORRECTIONS | {f"{label}, full budget": flags for label, flags in _CORRECTIONS.items()}
# The lowest delay of any RESCO method (Ault and Sharon, 2021): its best published episode, or a rerun on SUMO 1.28.
RESCO = {
    "cologne1": 18.9,
    "cologne3": 19.4,
    "cologne8": 17.8,
    "ingolstadt1": 14.7,
    "ingolstadt7": 29.7,
    "ingolstadt21": 59.6,
    "grid4x4": 31.8,
    "arterial4x4": 654.1,
}


def _markdown(rows: list[dict[str, str]]) -> str:
    names = list(rows[0])
    lines = [names, ["---", *["---:"] * (len(names) - 1)], *([row[name] for name in names] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _delay(summary: pd.DataFrame, controller: str) -> str:
    """The mean with half its interval, and the episodes in gridlock."""
    if controller not in summary.index:
        return "not run"
    row = summary.loc[controller]
    half = "" if math.isnan(row.delay_high) else f" ± {row.delay_high - row.delay:.1f}"
    return f"{row.delay:.1f}{half}" + (f" ({row.gridlocks}/{row.episodes})" if row.gridlocks else "")


def _against_best(rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    means = rows[rows["controller"].isin(OPPONENTS)].groupby("controller")["delay"].mean()
    best = means.idxmin() if len(means) else ""
    summary = summarise(rows, best).set_index("controller")
    for controller, own in rows.groupby("controller"):
        units = own.groupby("train_seed" if own["train_seed"].nunique() > 1 else "seed")["delay"].mean()
        summary.loc[controller, "delay_high"] = units.mean() + half_width([units])
    return summary, best


def _verdict(rows: pd.DataFrame, best: str) -> dict[str, str]:
    """Trainings can agree closely on a difference that other test seeds would not show, so a win needs both."""
    cells = dict.fromkeys(("Change", "By training (s)", "By test seed (s)", "Verdict"), "")
    if best and (rows["controller"] == LEARNER).any():
        own, base = (rows[rows["controller"] == name] for name in (LEARNER, best))
        by_training = own.groupby("train_seed")["delay"].mean() - base["delay"].mean()
        by_seed = own.groupby("seed")["delay"].mean() - base.groupby("seed")["delay"].mean()
        samples = (by_training if len(by_training) > 1 else by_seed, by_seed)
        ends = [(one.mean() - half_width([one]), one.mean() + half_width([one])) for one in samples]
        better, worse = all(high < 0 for _, high in ends), any(low > 0 for low, _ in ends)
        spans = [f"{low:+.1f} to {high:+.1f}" for low, high in ends]
        spans[0] = spans[0] if len(by_training) > 1 else "one training"
        change = f"{100 * by_seed.mean() / base['delay'].mean():+.1f}%"
        verdict = "worse" if worse else "better" if better else "within noise"
        cells = dict(zip(cells, (change, *spans, verdict), strict=True))
    return cells


def _safety(rows: pd.DataFrame, best: str) -> dict[str, str]:
    """Collisions and emergency brakings per episode."""
    means = rows.groupby("controller")[["collisions", "emergency_brakings"]].mean()
    columns = {"program": "program", "Best rule": best, f"`{LEARNER}`": LEARNER}
    return {title: "{:.1f} / {:.1f}".format(*means.loc[label]) for title, label in columns.items()}


def tables(rows: pd.DataFrame) -> str:
    order = {name: place for place, name in enumerate(RESCO)}
    groups = sorted(rows.groupby(["timing", "scenario", "scale"]), key=lambda group: order.get(group[0][1], 0))
    found: dict[str, list[dict[str, str]]] = {}
    for (timing, scenario, scale), own in groups:
        summary, best = _against_best(own)
        name = {"Scenario": scenario if timing == "resco" else f"{scenario} at {scale:g}"}
        lowest = {"Lowest RESCO": f"{RESCO.get(scenario, '')}"} if timing == "resco" else {}
        untrained = _delay(summary, UNTRAINED) if scale == 1 else ""
        found.setdefault(f"Under {timing} timing", []).append(
            name
            | lowest
            | {"Best rule": _delay(summary, best), "Untrained": untrained, f"`{LEARNER}`": _delay(summary, LEARNER)}
            | _verdict(own, best)
        )
        trainings = own[own["controller"] == LEARNER].groupby("train_seed")
        if scale == 1 and len(trainings):
            found.setdefault("The trainings", []).append(
                {
                    "Scenario": scenario,
                    "Timing": timing,
                    "Delay of each": ", ".join(f"{delay:.1f}" for delay in trainings["delay"].mean()),
                    "Episodes trained": ", ".join(f"{count:.0f}" for count in trainings["train_episodes"].max()),
                }
            )
        found.setdefault(f"The rules under {timing} timing", []).append(
            name | {rule: _delay(summary, rule) for rule in OPPONENTS}
        )
        if timing == "resco" and {"program", LEARNER} <= set(summary.index):
            found.setdefault("Safety", []).append(name | _safety(own, best))
        if UNGUARDED in summary.index:
            found.setdefault("The guard", []).append(
                name | {"With the guard": _delay(summary, LEARNER), "Without": _delay(summary, UNGUARDED)}
            )
        if TRANSFER in summary.index:
            shown = ("program", "max-pressure", TUNED, UNTRAINED, TRANSFER)
            found.setdefault("Transfer", []).append(name | {label: _delay(summary, label) for label in shown})
        for label in (label for label in ABLATIONS if label in summary.index):
            row = {**name, "Variant": label, "Flags": ABLATIONS[label] and f"`{ABLATIONS[label]}`"}
            episodes = f"{own.loc[own['controller'] == label, 'train_episodes'].max():.0f}"
            found.setdefault("Ingredients", []).append(row | {"Episodes": episodes, "Delay": _delay(summary, label)})
    return "\n\n".join(f"{title}\n\n{_markdown(table)}" for title, table in found.items())
