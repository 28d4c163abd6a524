"""Mirror a run's rows to TensorBoard."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any


class Board:
    def __init__(self, folder: Path) -> None:
        from tensorboard.compat.proto import event_pb2, summary_pb2
        from tensorboard.summary.writer.event_file_writer import EventFileWriter

        self._event, self._summary = event_pb2.Event, summary_pb2.Summary
        self._writer = EventFileWriter(str(folder))

    def add(self, group: str, step: int, row: Mapping[str, Any]) -> None:
        """Numbers become scalars named figure/group, and the action counts one histogram."""
        summary, counts = self._summary(), []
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
        self._writer.add_event(self._event(wall_time=time.time(), step=step, summary=summary))

    def close(self) -> None:
        self._writer.close()
