"""The file in memory through which a learner gets its batches."""

from contextlib import closing

import numpy as np
import pytest

from tsc.backends import mailbox


@pytest.mark.skipif(not mailbox.AVAILABLE, reason="needs files in memory")
def test_each_message_arrives_whole_and_outlasts_the_next():
    messages = [np.random.default_rng(size).random(size) for size in (10, 2**20, 1000)]
    received = []
    with closing(mailbox.Mailbox()) as box:
        for message in messages:
            box.put({"batch": message})
            received.append(box.get()["batch"])
    assert all(map(np.array_equal, received, messages))
