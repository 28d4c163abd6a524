"""examples/language_model.py, against a server on loopback."""

import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import ROOT, episodes, long, read_rows

RULE = f"{ROOT}/examples/language_model.py:LanguageModel"
WORDS = ("evaluate", "--scenario", "double", "--controller", RULE, "--end", 60, "--episodes", 1, "--out", "run")
KEY = "key-that-must-not-show"
pytestmark = pytest.mark.usefixtures("no_hosts")


def chat(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]})


@pytest.fixture
def server(monkeypatch):
    """It answers with the status and the body that its `reply` gives for a prompt."""
    state = SimpleNamespace(requests=[], reply=None, released=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append((self.path, self.headers["Authorization"], body["model"]))
            if answer := state.reply(body["messages"][-1]["content"]):
                self.send_response(answer[0])
                self.send_header("Location", f"{state.address}/elsewhere")
                self.end_headers()
                self.wfile.write(answer[1].encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        state.address = f"http://127.0.0.1:{http.server_port}/v1"
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):  # a proxy would be sent a whole URL
            monkeypatch.setenv(name, state.address)
        monkeypatch.setenv("LLM_API_KEY", f"{KEY}\n")
        thread = threading.Thread(target=http.serve_forever, args=[0.01])
        thread.start()
        yield state
        state.released.set()
        http.shutdown()
    thread.join(10)


def run(cli, address, *more, status=0):
    """Runs over traci, since the launcher of a process with a thread would not see this test's variables."""
    done = cli(*WORDS, "--sumo", "traci", "--address", address, *more, status=status)
    stored = "".join(file.read_text(errors="replace") for file in Path("run").rglob("*") if file.is_file())
    assert KEY not in done.out + done.err + stored
    return done


def test_answers_are_followed_and_unreadable_ones_are_refused_and_keep_the_phase(cli, server):
    signals, unreadable = [], ["Phase 1 is better than phase 0", None, "Waiting:\n1", "", "Phase 99"]

    def reply(prompt):
        signals.append(prompt.split('"')[1])
        if signals[-1] == "A1":
            return chat(unreadable[signals.count("A1") % len(unreadable)])
        other = re.search(r"Phase (\d+), after", prompt)[1]
        ending = ("**Phase {}**", "'Phase {}'.", "Answer: phase {}")[signals.count(signals[-1]) % 3]
        return chat(f"Phase 0 serves 2 vehicles, but so be it.\n{ending.format(other)}")

    server.reply = reply
    run(cli, server.address, "--model-name", "small", "--trace", "--timing", "resco")
    assert set(server.requests) == {("/v1/chat/completions", f"Bearer {KEY}", "small")}
    assert episodes("run")["refused"][0] == signals.count("A1") >= len(unreadable)
    trace = read_rows(Path("run/trace.csv"), ("signal", "phase"))
    assert {row["phase"] for row in trace if row["signal"] == "A1"} == {0}
    assert len({row["phase"] for row in trace if row["signal"] != "A1"}) > 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (None, "did not answer in 0.3 s. Raise --timeout"),
        long((401, f"wrong key {KEY}"), "sent HTTP 401"),
        long((307, ""), "sent HTTP 307"),
        long((200, "<html>"), "No chat reply came"),
        long((200, "{}"), "No chat reply came"),
    ],
)
def test_a_server_that_fails_ends_the_run_with_a_short_message(cli, server, reply, message):
    server.reply = lambda _: reply or (server.released.wait(30) and None)
    error = run(cli, server.address, "--timeout", 30 if reply else 0.3, status=1).err
    assert message in error
    assert error.count("\n") == 1


def test_a_server_that_is_not_there_is_an_error(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        error = cli(*WORDS, "--address", f"http://127.0.0.1:{closed.getsockname()[1]}", status=1).err
    assert "ConnectionRefusedError" in error
    assert error.count("\n") == 1


def test_there_is_no_default_address_and_none_holds_a_password(refused):
    assert "LLM_API_KEY" in refused(*WORDS, "--address", "http://me:password@127.0.0.1/v1")
    assert not Path("run").exists()
    assert "needs --address" in refused(*WORDS)
