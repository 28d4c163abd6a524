"""The kinds of experience that algorithms learn from. A new kind is a file here, and a line in `experience_of`."""

from tsc.algorithms._options import ReplayOptions, TaughtOptions
from tsc.runtime.experience.base import ExperienceKind
from tsc.runtime.experience.joint import JointReplayKind, JointTrajectoryKind
from tsc.runtime.experience.replay import ReplayKind
from tsc.runtime.experience.taught import TaughtKind
from tsc.runtime.experience.trajectories import TrajectoryKind
from tsc.runtime.job import Job


def experience_of(job: Job) -> ExperienceKind:
    """Find the kind of experience that a job's algorithm learns from. The class of its options says which."""
    if isinstance(job.options, ReplayOptions):
        return JointReplayKind(job) if job.policy.joint else ReplayKind(job)
    if isinstance(job.options, TaughtOptions):
        return TaughtKind(job)
    return JointTrajectoryKind(job) if job.policy.joint else TrajectoryKind(job)
