"""Hand an algorithm its batches by entity."""

from tsc.mdp.entities import STRUCTURE, entities, structure
from tsc.nn.device import to_device
from tsc.nn.ops import Tensor
from tsc.runtime.job import Job


class EntityBatches:
    """Turns the observations of a batch into `Entities`.

    With several scenarios, each entry of a batch has brought its structure. With one, that is always the site's.
    """

    def __init__(self, job: Job, device: str) -> None:
        self._joint, self._columns = job.policy.joint, job.task.spaces.entity_columns
        self._of_site = {} if job.rotation else to_device(structure(job.site.layout, self._joint), device)

    def __call__(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        assert self._columns is not None
        leading = batch["observation"].shape[:-1]
        junctions = {name: batch.pop(name) for name in STRUCTURE if name in batch}
        for name, part in self._of_site.items():
            others = [1] * (len(leading) - 1)
            junctions[name] = part.unflatten(0, (*others, -1) if self._joint else (-1, *others))
        junctions = {name: part.expand(*leading, *part.shape[len(leading) :]) for name, part in junctions.items()}
        seen = batch.keys() & {"observation", "next_observation"}
        return batch | {name: entities(batch[name], self._columns, junctions) for name in seen}
