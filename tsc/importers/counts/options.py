"""The flags of an import of counts."""

from dataclasses import dataclass

from tsc.importers.counts.reading.clock import ORDERS
from tsc.options import option


@dataclass(frozen=True)
class Options:
    network: str | None = option(
        None, "a scenario folder, .sumocfg or .net.xml to fit demand to (default: build one junction)", paths=True
    )
    intersection: tuple[str, ...] = option((), "the INTID to build, or with --network those to use (default: all)")
    match: tuple[str, ...] = option((), "the signal of --network at which an INTID was counted, as 2=SIGNAL")
    start: str | None = option(None, 'when the window begins, as "2025-11-18 17:00" (default: at the peak)')
    minutes: int = option(60, "length of the window", low=5, high=1440)
    columns: tuple[str, ...] = option((), 'what the names in the sheet mean, as "Knoten=INTID,A1=NBL,Rain=skip"')
    worksheets: tuple[str, ...] = option((), "the worksheets of a workbook to read (default: all)")
    interval: int | None = option(None, "minutes that one row counts (default: as the sheet says)", low=1, high=1440)
    clock: str | None = option(None, "the clock of times without AM or PM, such as 4:00", choices=("12", "24"))
    date_order: str | None = option(None, "how to read a date such as 03/04/2025", choices=ORDERS)
    lefthand: bool = option(False, "traffic keeps to the left")
