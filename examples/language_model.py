"""A rule that describes each junction to a language model, and asks it for a phase.

tsc-run evaluate --scenario single --end 300 --controller examples/language_model.py:LanguageModel \
    --address URL --model-name NAME

The server must speak OpenAI's chat protocol. If it needs a key, put that in the variable LLM_API_KEY.
"""

import http.client
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import tsc

TASK = "Which of these phases would delay people least? Think briefly, and end with a line of the form 'Phase N'."
# "Phase N" as the last line or after the last colon, perhaps in quotes or bold. Or else nothing but a number.
ANSWER = re.compile(r"""(?:^|(?:^|\n|:)[ *#'"`]*phase[ *:]*)(\d{1,3})[*.'"`]*$""", re.IGNORECASE)
URL = re.compile(r"(https?)://([^/@?\s]+)([^@?\s]*)")  # it is stored with the run, so it may hold no password


class LanguageModel(tsc.Controller):
    """Asks about each signal that has a choice, several at once."""

    @dataclass(frozen=True)
    class Options:
        address: str = tsc.option("", "the server's base URL, as in http://HOST:PORT/v1")
        model_name: str = tsc.option("", "the model that the server is to use")
        timeout: float = tsc.option(120.0, "seconds to wait for all the answers of one moment", above=0)

        def __post_init__(self):
            if self.address and not URL.fullmatch(self.address):
                raise tsc.InputError("Write --address as http://HOST:PORT/v1, and put any key in LLM_API_KEY.")

    def reset(self):
        if not self.options.address:
            raise tsc.InputError("LanguageModel needs --address: the URL of an OpenAI-compatible server.")

    def decide(self, traffic):
        phases = traffic.next_in_cycle()  # for the signals that have only one to choose
        rows = (traffic.due & (traffic.mask.sum(1) > 1)).nonzero()[0]
        texts, pool = [traffic.describe(row) for row in rows], ThreadPoolExecutor(8)
        try:
            for row, answer in zip(rows, pool.map(self.ask, texts, timeout=self.options.timeout), strict=True):
                found = ANSWER.search(answer.strip())
                phases[row] = int(found[1]) if found else self.NO_ANSWER
        except TimeoutError:
            raise tsc.RunError(f"The model did not answer in {self.options.timeout:g} s. Raise --timeout.") from None
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return phases

    def ask(self, text):
        """Send one description straight to the address, with no proxy or redirect, and return the answer."""
        scheme, host, path = URL.fullmatch(self.options.address).groups()
        messages = [{"role": "user", "content": f"{text}\n\n{TASK}"}]
        body = json.dumps({"model": self.options.model_name, "messages": messages, "temperature": 0})
        key = os.environ.get("LLM_API_KEY", "").strip()
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        connect = http.client.HTTPSConnection if scheme == "https" else http.client.HTTPConnection
        try:
            with closing(connect(host, timeout=self.options.timeout)) as connection:
                connection.request("POST", f"{path.rstrip('/')}/chat/completions", body, headers)
                reply = connection.getresponse()
                if reply.status != 200:
                    raise tsc.RunError(f"{host} sent HTTP {reply.status}. Check --address, --model-name, LLM_API_KEY.")
                return str(json.load(reply)["choices"][0]["message"]["content"])
        except TimeoutError:
            raise
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as error:
            cause = type(error).__name__  # its text could repeat the key
            raise tsc.RunError(f"No chat reply came from {host} ({cause}). Check --address and the server.") from None
