"""The volumes in Synchro's combined UTDF file, which has a row for each property of each intersection."""

from tsc.errors import InputError
from tsc.importers.counts.reading.cells import Grid
from tsc.importers.report import Report


def synchro_volumes(grid: Grid, report: Report) -> Grid | None:
    """Make a plain table of the rows named Volume. Returns None for a sheet that is not Synchro's."""
    rows, header = [], None
    for number, (record, *cells) in grid.rows:
        if record.upper() == "RECORDNAME":
            header = (number, cells)
        elif header and record.lower() == "volume":
            if header not in rows:
                rows.append(header)
            rows.append((number, cells))
    if header is None:
        return None
    if not rows:
        raise InputError(
            f"{grid.name} is a file of Synchro's without a row 'Volume'. Export it again with the section [Lanes]."
        )
    report.dropped.append(f"All of Synchro's model in {grid.name} but its hourly volumes, such as lanes and timings.")
    return grid._replace(rows=[(0, ["60 Minute Counts"]), *rows])
