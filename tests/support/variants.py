"""Small changes to a test scenario, and the score of its first test episode."""

import itertools
from pathlib import Path
from xml.etree import ElementTree

from helpers import copy_of, edit

import tsc


def variant(options="", before="", routes=None, additional="", base="plain_cross", folder=None):
    """`base` with more `options`, with elements `before` its routes or in their place, and an `additional` file."""
    config = copy_of(base, folder or next(name for n in itertools.count() if not Path(name := f"copy{n}").exists()))
    if additional:
        (config.parent / "more.add.xml").write_text(f"<additional>{additional}</additional>")
        options += '<additional-files value="more.add.xml"/>'
    edit(config, "</configuration>", options + "</configuration>")
    if routes is not None:
        (config.parent / "scenario.rou.xml").write_text(f"<routes>{routes}</routes>")
    edit(config.parent / "scenario.rou.xml", "<routes>", "<routes>" + before)
    return config


def first_episode(config, controller="program", **options):
    return tsc.evaluate(config, controller, episodes=1, quiet=True, **options).episodes.iloc[0]


def trips_of(config, controller, seed=1, sumo_args="", **options):
    """The score of one episode, and SUMO's trip records of it."""
    words = f"--tripinfo-output trips.xml {sumo_args}"
    run = tsc.evaluate(config, controller, seed=seed, sumo_args=words, episodes=1, quiet=True, **options)
    records = ElementTree.parse(next(run.path.rglob("trips.xml")))
    return run.episodes.iloc[0], [trip.attrib for trip in records.iter("tripinfo")]
