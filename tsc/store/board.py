"""Mirror a run's rows to TensorBoard."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any


class Board:
    """A TensorBoard event file in a folder, flushed after each row."""

    def __init__(self, folder: Path) -> None:
        from tensorboard.compat.proto import event_pb2, summary_pb2
        from tensorboard.summary.writer.record_writer import RecordWriter

        self._event, self._summary = event_pb2.Event, summary_pb2.Summary
        folder.mkdir(exist_ok=True)
        # TensorBoard's EventFileWriter writes in a thread, where a full disk ends in a traceback.
        self._writer = RecordWriter((folder / f"events.out.tfevents.{time.time_ns()}").open("wb"))
        self._write(file_version="brain.Event:2")

    def _write(self, **content: Any) -> None:
        """Append an event with these fields."""
        self._writer.write(self._event(wall_time=time.time(), **content).SerializeToString())
        self._writer.flush()

    def add(self, group: str, step: int, row: Mapping[str, Any]) -> None:
        """Write a row at a `step`: its numbers as scalars named column/group, its action counts as a histogram."""
        summary = self._summary()
        counts = []
        for name, value in row.items():
            if name.startswith("action_"):
                counts.append(value)
            elif isinstance(value, int | float):
                summary.value.add(tag=f"{name}/{group}", simple_value=value)
        if sum(counts):
            histogram = summary.value.add(tag=f"actions/{group}").histo
            histogram.min, histogram.max, histogram.num = -0.5, len(counts) - 0.5, sum(counts)
            histogram.bucket_limit.extend(action + 0.5 for action in range(len(counts)))
            histogram.bucket.extend(counts)
        self._write(step=step, summary=summary)

    def close(self) -> None:
        self._writer.close()
