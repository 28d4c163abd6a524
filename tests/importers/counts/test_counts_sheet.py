"""Reading counts, however they were saved, and choosing their window."""

import csv
import gzip
import io
import re
from datetime import date, datetime, time, timedelta

import counting
import pytest
from counting import SHEETS, hourly, saved, sheet
from hypothesis import given
from hypothesis import strategies as st

from tsc import InputError
from tsc.importers.counts.reading.clock import date_readings, time_of_day
from tsc.importers.report import Report

CLEAN = "DATE,TIME,INTID,NBL,NBT,EBU\n2025-11-18,07:00,2,5,1200,*\n2025-11-18,07:15,2,6,30,*\n"


def window_of(*files, minutes=30, **flags):
    return counting.window_of(*files, minutes=minutes, **flags)


def counts_of(window):
    return {f"{intid} {movement}": counts for (intid, movement), counts in window.counts.items()}


def dated(text):
    return CLEAN.replace("2025-11-18", text)


def timed(first, second):
    return CLEAN.replace("07:00", first).replace("07:15", second)


RESAVED = {
    "clean": CLEAN,
    "export": "Turning Movement Count,\r\n15 Minute Counts,\r\nDATE,TIME,INTID,NBL,NBT,EBU\r\n"
    '11/18/2025,="0700",2,5,1200,*,\r\n11/18/2025,="0715",2,6,30,*,\r\n',
    "gzipped": gzip.compress(CLEAN.encode()),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "german": ("Zählung;;\n" + dated("18.11.2025").replace(",", ";").replace("1200", "1.200,0")).encode("cp1252"),
    "padded id": CLEAN.replace(",2,6", ",002,6"),
    "lower case": CLEAN.lower().encode("utf-8-sig"),
    "typed names": CLEAN.replace("NBL,NBT,EBU", "NB Left, nb_thru, EB U-turn"),
    "numbers": timed("700", "715").replace("1200", '"1,200"').replace(",2,", ",2.0,").replace("*", "n/a"),
    "twelve hours": timed("7:00 AM", "7:15:00 am"),
    "serial numbers": timed("0.291666667", "0.302083333").replace("2025-11-18", "45979"),
    "short year": dated("11/18/25"),
    "day first": dated("18/11/2025"),
    "named month": dated("18-Nov-25"),
    "long date": dated('"Tuesday, November 18th, 2025"'),
    "date with midnight": dated("11/18/2025 0:00"),
    "packed date": dated("20251118"),
    "pages and a total": CLEAN + "Page 2\n" + CLEAN + "Total,,,11,1230,\n",
}


@pytest.mark.parametrize("kind", RESAVED)
def test_counts_saved_another_way_read_the_same(kind):
    window = window_of(saved(RESAVED[kind]))
    assert (window.start, window.step) == (datetime(2025, 11, 18, 7), 15)
    assert counts_of(window) == {"2 NBL": [5, 6], "2 NBT": [1200, 30]}


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "gbk"]),
    st.sampled_from(["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y%m%d", "%B %d, %Y", "%Y-%m-%d 00:00:00"]),
    st.sampled_from(["%H:%M", "%H%M", "%I:%M %p", "%H:%M:%S", "%H.%M"]),
    st.dates(date(2015, 1, 1), date(2035, 1, 1)),
)
def test_a_sheet_saved_again_reads_the_same_or_names_the_cause(separator, encoding, dates, times, day):
    start, text = datetime.combine(day, time(16, 45)), io.StringIO()
    rows = [
        [at.strftime(dates), at.strftime(times), "Markt", 5 + number, 1200]
        for number, at in enumerate((start, start + timedelta(minutes=15)))
    ]
    csv.writer(text, delimiter=separator).writerows([["DATE", "TIME", "INTID", "NBL", "NBT"], *rows])
    file = saved(text.getvalue().encode(encoding))
    if dates in ("%m/%d/%Y", "%d.%m.%y") and day.month != day.day <= 12:
        with pytest.raises(InputError, match="--date-order"):
            window_of(file)
    else:
        window = window_of(file)
        assert (window.start, counts_of(window)) == (start, {"Markt NBL": [5, 6], "Markt NBT": [1200, 1200]})


@given(st.dates(date(2000, 1, 1), date(2060, 1, 1)), st.integers(0, 1439))
def test_any_moment_is_read_back_from_its_spellings(day, minute):
    for order, patterns in {
        "mdy": "%m/%d/%Y|%m-%d-%y|%b %d, %Y",
        "dmy": "%d.%m.%y|%d %B %Y",
        "ymd": "%Y/%m/%d",
    }.items():
        assert {date_readings(day.strftime(pattern))[order] for pattern in patterns.split("|")} == {day}
    moment = datetime(2025, 1, 1) + timedelta(minutes=minute)
    texts = [f"{moment:%H%M}", str(int(f"{moment:%H%M}")), f"{moment:%H:%M:%S}", f"{moment:%I:%M %p}"]
    assert {time_of_day(text) for text in [*texts, f"{minute / 1440:.6f}"]} == {timedelta(minutes=minute)}


@given(st.text("0123456789/-.:, TtapmNov²٣", max_size=14))
def test_no_text_breaks_the_reading_of_a_date_or_a_time(text):
    assert all(isinstance(day, date) for day in date_readings(text).values())
    assert timedelta() <= (time_of_day(text) or timedelta()) <= timedelta(days=1)


def test_a_date_with_two_readings_is_refused_and_each_offered_fix_works():
    with pytest.raises(InputError, match=r"counts\.csv, line 2: the date '03/04/2025' could be read") as error:
        window_of(saved(dated("03/04/2025")))
    fixes = dict(re.findall(r"--date-order (\w+) for (\d+ \w+ \d+)", str(error.value)))
    assert fixes == {"mdy": "4 March 2025", "dmy": "3 April 2025"}
    assert [window_of("counts.csv", date_order=order).start.month for order in fixes] == [3, 4]


def test_one_clear_date_settles_the_others():
    assert window_of(saved(dated("03/04/2025") + "13/04/2025,07:00,2,1,1,1\n")).start == datetime(2025, 4, 3, 7)
    assert window_of(saved(dated("04/04/2025"))).start == datetime(2025, 4, 4, 7)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hello\nworld", "no table of counts"),
        ("[Lanes]\nRECORDNAME,INTID,NBL\nLanes,1,2", "without a row 'Volume'"),
        (CLEAN.replace("NBL,NBT,EBU", "A,B,C"), "counted under A, B. Its columns are DATE, TIME, INTID, A, B, C"),
        (CLEAN.replace("EBU", "NB Left"), "more than one column for a movement"),
        (CLEAN.splitlines()[0], "a header and no counts"),
        (CLEAN.replace(",30,", ",-30,"), "line 3: '-30' in column NBT is not a count"),
        (CLEAN.replace(",30,", ",30.5,"), "line 3: '30.5' in column NBT is not a count"),
        (CLEAN.replace(",30,", ",inf,"), "line 3: 'inf' in column NBT is not a count"),
        (CLEAN.replace(",30,", ",2.000,"), "line 3: '2.000' in column NBT may have a decimal mark"),
        (CLEAN.replace(",30,", ",3000,"), "line 3: 3000 vehicles in column NBT are more than 10,000 an hour"),
        (CLEAN.replace("1200", "1,200"), "line 2 has more values"),
        (CLEAN[:-4], "line 3 has fewer values"),
        (CLEAN.replace("07:15", ""), "line 3: the counts have no time"),
        (timed("07:00", "0775"), "line 3: '0775' is not a time of day"),
        (timed("07:00", "07:07"), "line 3: the time 07:07 is 7 min after"),
        (timed("07:00", "07:00"), "line 3 counts intersection 2 at 2025-11-18 07:00, as counts.csv, line 2 does"),
        (dated("2025-02-30"), "line 2: '2025-02-30' is not a date"),
        (dated("11/18/2025") + "19/11/2025,07:00,2,1,1,1\n", "line 4: '19/11/2025' is not a date like those above"),
        (CLEAN + "\n" * 1_000_000, "more than 1,000,000 lines"),
        (CLEAN.replace("5,1200", "0,0").replace("6,30", "0,0"), "counts no vehicle"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_counts_are_refused_by_file_and_place(content, message):
    with pytest.raises(InputError, match=re.escape(message)) as error:
        window_of(saved(content))
    assert str(error.value).startswith("counts.csv")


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


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("人民路", "gbk"), ("Ленина", "cp1251"), ("交差点", "shift_jis"), ("강남역", "cp949"), ("Peñón", "cp1252")],
)
def test_names_keep_their_letters_in_other_encodings(name, encoding):
    content = (SHEETS / "clean.csv").read_text().replace(",1,", f",{name},")
    assert list(window_of(saved(content.encode(encoding))).series) == [name]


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
