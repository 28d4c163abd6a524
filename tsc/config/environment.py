"""From the keywords of a PettingZoo or Gymnasium environment to its site and its task."""

from tsc.config.files import with_absolute_files
from tsc.config.names import refuse_unknown
from tsc.config.policy import parts_named, settle
from tsc.config.settings import Settings
from tsc.config.site import SITE_OPTIONS, parse_site
from tsc.mdp.task import TaskConfig, TaskOptions
from tsc.options import flags_of
from tsc.plugins.loading import forget_edited_files
from tsc.runtime.rotation import SiteOptions

FLAGS = flags_of(*SITE_OPTIONS, TaskOptions)


def parse_environment(settings: Settings) -> tuple[SiteOptions, TaskConfig]:
    """Check an environment's keywords. It is part of the user's program, so it imports their files where they are."""
    forget_edited_files()
    settings = with_absolute_files(settings)
    parts, claims = settle(parts_named(settings), settings, FLAGS)
    refuse_unknown(settings, FLAGS, "the environment", [claims])
    return parse_site(settings), TaskConfig(settings.build(TaskOptions), tuple(parts))
