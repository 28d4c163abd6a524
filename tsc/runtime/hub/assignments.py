"""Which actor runs which episode, and when the weights are validated."""

from typing import Any

from tsc import seeds
from tsc.runtime.hub.selection import Selection
from tsc.runtime.job import Job
from tsc.runtime.messages import Assignment, EpisodeRecord, TrainingState, Weights


class Assignments:
    """Leases episodes to actors within the budget, counts those that are finished, and runs the validations."""

    def __init__(self, job: Job, start: TrainingState) -> None:
        self._job, self._options = job, job.training
        self.episodes: int = start.counters.get("episodes", 0)
        self.leases: dict[int, Assignment] = {}  # what each actor is running
        self.present: set[int] = set()  # the actors that are alive
        self._drawn = 0  # the training seeds that this launch has given out
        self._first_turn = self.episodes
        # Actors that begin with a shortened episode, so that they do not all meet the same hour of the demand.
        self._to_stagger = set() if job.rotation else set(range(1, job.actors))
        self.selection = Selection(job, start)
        self._candidate: tuple[Weights, int] | None = None  # the weights in validation, and their episode count
        self._unassigned: list[int] = []  # the seeds of its validation that no actor has
        self._results: list[EpisodeRecord] = []

    @property
    def exhausted(self) -> bool:
        """Whether the budget of episodes is spent."""
        return self._options.episodes is not None and self.episodes >= self._options.episodes

    @property
    def validating(self) -> bool:
        """Whether a validation is under way."""
        return self._candidate is not None

    def gatherers(self) -> set[int]:
        """Find the actors that gather experience, or will when they next ask."""
        idle = self.present - self.leases.keys() if self._episodes_left() else set()
        return idle | {actor for actor, lease in self.leases.items() if lease.kind != "validation"}

    def _episodes_left(self) -> bool:
        """Say whether the budget has room for a training episode beyond those under way."""
        leased = sum(lease.kind == "train" for lease in self.leases.values())
        return self._options.episodes is None or self.episodes + leased < self._options.episodes

    def assign(self, actor: int, may_train: bool) -> Assignment | None:
        """Lease an idle actor its next episode, if there is one. Those of a validation come first."""
        if self._candidate and self._unassigned:
            seed = self._unassigned.pop(0)
            lease = Assignment("validation", seed, weights=self._candidate[0], turn=seed - seeds.VALIDATION)
        elif not may_train or not self._episodes_left():
            return None
        else:
            seed = seeds.training_seed(self._options.seed, self._job.launch, self._drawn)
            lease = Assignment("train", seed, self._drawn, turn=self._first_turn + self._drawn)
            self._drawn += 1
            if actor in self._to_stagger:
                self._to_stagger.remove(actor)
                scenario = self._job.site.scenario
                skip = (scenario.demand.last - scenario.begin) * actor / self._job.actors
                if skip >= 1:
                    lease = lease._replace(kind="stagger", skip=int(skip))
        self.leases[actor] = lease
        return lease

    def release(self, actor: int) -> None:
        """Take back an episode that will not be finished. A training seed is not given out again."""
        lease = self.leases.pop(actor, None)
        if lease and lease.kind == "validation":
            self._unassigned.append(lease.seed)

    def complete(self, actor: int, result: EpisodeRecord, facts: dict[str, Any]) -> list[EpisodeRecord]:
        """Take in an actor's finished episode, add `facts` to its row, and return the records to write now.

        Those of a validation come together, so that a checkpoint has all or none.
        """
        lease = self.leases.pop(actor)
        if lease.kind == "stagger":
            return []
        row = {"kind": lease.kind, "seed": lease.seed, **result.row, **facts, "actor": actor}
        if lease.kind == "train":
            self.episodes += 1
            return [result._replace(row={**row, "episode": self.episodes})]
        assert self._candidate is not None
        weights, episodes = self._candidate
        self._results.append(result._replace(row={**row, "episode": episodes, "updates": weights.updates}))
        if len(self._results) < self._options.validation_episodes:
            return []
        records = sorted(self._results, key=lambda record: record.row["seed"])
        self._results = []
        self._candidate = None
        self.selection.take_in(weights, episodes, [record.row for record in records])
        return records

    def consider_validation(self, weights: Weights, final: bool) -> None:
        """Start a validation if one is due. Loaded weights have theirs just before the first.

        `final` weights get one if there are others to beat, or scenarios are held out.
        """
        selection, every = self.selection, self._options.validate_every
        last = selection.validated or {"episodes": 0, "updates": 0}
        if self.validating or weights.updates == last["updates"] or not self._job.actors:
            return
        held_out = every and self._job.rotation and self._job.rotation.held_out
        due = every and self.episodes // every > last["episodes"] // every
        if due or (final and (selection.best_weights or held_out)):
            loaded = selection.unvalidated
            self._candidate = (loaded, 0) if loaded else (weights, self.episodes)
            self._unassigned = [seeds.VALIDATION + number for number in range(self._options.validation_episodes)]

    def counters(self) -> dict[str, Any]:
        """Return what a checkpoint needs to resume from."""
        return {"episodes": self.episodes, **self.selection.counters()}
