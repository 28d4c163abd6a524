"""The Python API, and the installed package."""

import re
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, python
from small_map import write_map

import tsc


@pytest.mark.long
@pytest.mark.parametrize("kind", ["script", "notebook"])
def test_the_api_needs_no_main_guard(kind):
    """A notebook's code has no file, as with `python -c`."""
    code = (
        "import tsc\nprint('once')\n"
        "run = tsc.train('single', 'dqn', end=100, episodes=2, quiet=True)\n"
        "print(type(run.progress).__name__, len(tsc.evaluate(controller=run, episodes=2, quiet=True).episodes))"
    )
    Path("script.py").write_text(code)
    assert python(*(["script.py"] if kind == "script" else ["-c", code])).split() == ["once", "DataFrame", "2"]


def test_no_private_name_of_torch_is_used():
    private = re.compile(r"\btorch(\.\w+)*\._(?!_)\w+|from torch\S* import .*\b_\w+")
    assert all(map(private.search, ["torch._fused_adam_(", "torch.ops.aten._add", "from torch.optim import a, _b"]))
    assert [path.name for path in (ROOT / "tsc").rglob("*.py") if private.search(path.read_text("utf-8"))] == []


def test_the_api_raises_input_errors():
    with pytest.raises(tsc.InputError, match="Did you mean '--episodes'"):
        tsc.evaluate("single", "greedy", episode=1)


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_works_when_installed_outside_the_checkout(source):
    subprocess.run(["git", "clone", "--quiet", ROOT, "clone"], check=True, timeout=120)
    target = f"git+{Path('clone').resolve().as_uri()}"
    if source == "wheel":
        python("-m", "build", "--wheel", "--outdir", "dist", "clone")
        target = next(Path("dist").glob("*.whl"))
    python("-m", "venv", "env")
    subprocess.run(
        ["env/bin/pip", "install", "--quiet", "-c", ROOT / "constraints.txt", target], check=True, timeout=600
    )
    done = subprocess.run(["env/bin/tsc-run", "demo"], capture_output=True, text=True, timeout=400, check=True)
    assert "less delay than the program" in done.stdout
    write_map("town.osm")
    for words in (
        "import town.osm --out town",
        "evaluate --scenario town --controller pretrained --episodes 1",
        "retime --scenario single --end 60 --episodes 20",
    ):
        subprocess.run(["env/bin/tsc-run", *words.split()], check=True, timeout=120)
    subprocess.run(
        ["env/bin/tsc-run", "compare", "--scenario", "grid", "--controllers", "program", "--end", "60"],
        check=True,
        timeout=120,
    )
