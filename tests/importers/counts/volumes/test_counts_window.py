"""The times and lengths of rows of counts, and the window that is chosen from them."""

from datetime import datetime, timedelta

import counting
import pytest
from counting import CLEAN, SHEETS, counts_of, hourly, saved, sheet

from tsc import InputError
from tsc.importers.report import Report


def window_of(*files, minutes=30, **flags):
    return counting.window_of(*files, minutes=minutes, **flags)


def evening(step=15):
    """From 22:00 to 02:00, with the peak from 23:30 to 00:30."""
    moments = [datetime(2025, 11, 18, 22) + timedelta(minutes=minute) for minute in range(0, 240, step)]
    rates = [4 if datetime(2025, 11, 18, 23, 30) <= at < datetime(2025, 11, 19, 0, 30) else 1 for at in moments]
    rows = [(f"{at:%m/%d/%Y}", f"{at:%H%M}", "1", {"NBT": r * step}) for at, r in zip(moments, rates, strict=True)]
    return sheet(rows)


@pytest.mark.parametrize("step", [5, 15, 30])
def test_the_peak_hour_is_found_across_midnight(step):
    window = window_of(evening(step), minutes=60)
    assert window.start == datetime(2025, 11, 18, 23, 30)
    assert counts_of(window) == {"1 NBT": [4 * step] * (60 // step)}


@pytest.mark.parametrize(
    ("start", "minutes", "counts"),
    [
        ("2025-11-18 23:00", 45, [15, 15, 60]),
        ("2025-11-18T23:15:00", 30, [15, 60]),
        ("11/18/2025 11:15 PM", 30, [15, 60]),
        ("18 Nov 2025 2315", 30, [15, 60]),
        ("23:15", 30, [15, 60]),
        ("2025-11-19", 60, [60, 60, 15, 15]),
    ],
)
def test_start_and_minutes_choose_the_window(start, minutes, counts):
    assert counts_of(window_of(evening(), start=start, minutes=minutes)) == {"1 NBT": counts}


@pytest.mark.parametrize(
    ("start", "minutes", "message"),
    [
        ("2025-11-19 01:30", 60, 'at 2025-11-19 02:00, .* --start "2025-11-19 01:00"'),
        ("2025-11-18 23:05", 60, 'at 2025-11-18 23:05, .* --start "2025-11-18 23:00"'),
        ("03/04/2025 17:00", 60, "could be read in more than one way"),
        ("tonight", 60, "is not a date and a time"),
        ("2025-11-18 25:00", 60, "is not a date and a time"),
        (None, 20, "Give a multiple of 15"),
        (None, 300, "no 300 minutes in a row"),
    ],
)
def test_a_window_that_the_counts_lack_is_refused(start, minutes, message):
    with pytest.raises(InputError, match=message):
        window_of(evening(), start=start, minutes=minutes)


def test_files_with_rows_of_different_lengths_share_the_longer_interval():
    hourly = sheet([("11/18/2025", clock, "2", {"EBT": 100}) for clock in ("2200", "2300")], name="hourly.csv")
    assert counts_of(window_of(evening(), hourly, minutes=120)) == {"1 NBT": [60, 150], "2 EBT": [100, 100]}


def test_a_lone_row_needs_its_length_unless_only_an_hour_is_possible():
    lone = "\n".join(CLEAN.splitlines()[:2])
    for title in ("", "Site 15 Mine Road\n", "Peak 15 minute counts\n"):
        with pytest.raises(InputError, match="Give --interval 60 if it is an hour"):
            window_of(saved(title + lone), minutes=60)
    assert hourly(window_of(saved(lone), interval=60, minutes=60))["NBT"] == 1200
    assert hourly(window_of(saved("15 Minute Counts\n" + lone), minutes=60))["NBT"] == 4800
    assert hourly(window_of(saved(lone.replace("07:00", "07:00-07:30")), minutes=60))["NBT"] == 2400
    assert window_of(SHEETS / "wide.csv", minutes=60).total == 4690


def test_a_gap_in_a_count_is_filled_and_all_that_is_left_out_is_named():
    text, report = CLEAN.replace("EBU", "PEDS").replace(",6,", ",*,").replace(",*\n", ",9\n"), Report()
    assert counts_of(window_of(saved(text + "Total,,,5,1230,\n"), report=report))["2 NBL"] == [5, 5]
    assert "lacks NBL" in report.guessed[0]
    assert [sentence.split(": ")[1] for sentence in report.dropped] == ["PEDS.", "line 4."]


def test_a_peak_in_which_a_movement_was_not_counted_is_refused_and_not_passed_over():
    content = saved(CLEAN.replace(",5,1200", ",50,*"))
    with pytest.raises(
        InputError, match=r'line 2: the 15 minutes from here have no count of NBT.* --start "2025-11-18 07:15"'
    ):
        window_of(content, minutes=15)
    assert hourly(window_of(content, minutes=15, start="07:15")) == {"NBL": 24, "NBT": 120}


@pytest.mark.parametrize(
    ("name", "start", "vehicles"),
    [
        *((name, "17:00", 500) for name in ("clean", "straight", "shared", "gbk", "cp1251")),
        *((name, "17:00", 500) for name in ("hour_total", "merged_date", "phf", "range_time")),
        *((name, "17:00", 500 - 16 + 12) for name in ("dash_zero", "blank_zero")),
        ("sampled", "07:00", 500),
        ("peak_with_gap", "17:00", 5360),
        ("noon12h", "12:30", 900),
        ("dst", "17:00", 1360),
        ("rolling", "16:00", 1360),
        ("sample15", "07:00", 1360),
        ("synchro", "00:00", 1755),
    ],
)
def test_the_peak_hour_of_each_sheet_has_all_its_vehicles(name, start, vehicles):
    window = window_of(SHEETS / f"{name}.csv", minutes=60)
    assert (f"{window.start:%H:%M}", window.total) == (start, vehicles)


def test_interval_overrides_the_title():
    assert window_of(SHEETS / "sample15.csv", minutes=60, interval=60).total == 340
    assert window_of(SHEETS / "rolling.csv", minutes=60, interval=15).total == 5440


def test_the_hour_that_comes_twice_is_no_window():
    with pytest.raises(InputError, match="no row for intersection 1 at 2025-11-02 01:00"):
        window_of(SHEETS / "dst.csv", start="2025-11-02 01:00")


def starts(clocks, **flags):
    content = "Date: 2025-11-18\nTime,NBT,EBT\n" + "".join(f"{clock},5,5\n" for clock in clocks.split())
    return " ".join(f"{start:%H%M}" for start in window_of(saved(content), minutes=60, **flags).series["1"].rows)


@pytest.mark.parametrize(
    ("clocks", "flags", "meant"),
    [
        ("7:00 8:00 4:00 5:00 6:00 7:00", {}, "0700 0800 1600 1700 1800 1900"),
        ("11:00 12:00 01:00", {}, "1100 1200 1300"),
        ("7:00 8:00 4:00 5:00", {"clock": "24"}, "0400 0500 0700 0800"),
        ("4:00 5:00", {"clock": "12"}, "1600 1700"),
        ("04:00 05:00", {}, "0400 0500"),
        ("07:00 06:00 05:00", {}, "0500 0600 0700"),
        ("0:00 1:00 2:00", {}, "0000 0100 0200"),
        ("22:00 23:00 0:00", {}, "2200 2300 0000"),
        ("7 8 17", {}, "0700 0800 1700"),
        ("7-8 8-9", {}, "0700 0800"),
    ],
)
def test_times_without_am_or_pm(clocks, flags, meant):
    assert starts(clocks, **flags) == meant


def test_an_hour_that_could_be_morning_or_afternoon_is_refused():
    with pytest.raises(InputError, match=r"line 3: 4:00 could be in the morning .* --clock 12"):
        starts("4:00 5:00")
