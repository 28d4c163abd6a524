"""What a reward reads of each vehicle, against SUMO's own records."""

from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import copy_of, decisions_of, edit, long, site_of, task_of

from tsc.mdp.decisions import Decisions
from tsc.sensing.traffic import TrueTraffic
from tsc.sim.episode import Episode, Setup

REWARDS = """
def fuel(traffic):
    return traffic.vehicles.per_signal(traffic.vehicles.fuel)

def stops(traffic):
    return traffic.vehicles.per_signal(traffic.vehicles.stops)

def braking(traffic):
    return traffic.vehicles.per_signal(traffic.vehicles.hard_braking)
"""
