"""Signal programs: their phases and stages, and the limits that they set on each link."""
