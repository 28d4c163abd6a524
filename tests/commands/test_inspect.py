"""The `inspect` command."""

import re
from pathlib import Path

from helpers import (
    scenario,
)


def test_inspect_prints_and_draws(cli):
    text = cli("inspect", "--scenario", scenario("single_green"), "--out", "seen").out
    assert all(
        part in text
        for part in ("Signal 'C'", "GGgrrrGGgrrr", "yellow 3 s", "approach", "neighbours", "only one green")
    )
    assert re.search(r"about 17\d vehicles", text) and Path("seen/network.png").read_bytes().startswith(b"\x89PNG")
    assert "cross or merge" in cli("inspect", "--scenario", "ingolstadt7").out
