"""The registry of names, and a user's code."""

from tsc.plugins.failures import FAILURES, Hung, count_as_users, is_users, user_errors, user_failure
from tsc.plugins.registry import built_in, entry_points, load_built_in, load_external
from tsc.plugins.specs import absolute, files_named, in_file, short
