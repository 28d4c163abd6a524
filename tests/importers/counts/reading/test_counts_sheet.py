"""Reading counts, however they were saved."""

import csv
import gzip
import io
import re
from datetime import date, datetime, time, timedelta

import counting
import pytest
from counting import CLEAN, SHEETS, counts_of, saved
from hypothesis import given
from hypothesis import strategies as st

from tsc import InputError
from tsc.importers.counts.reading.clock import date_readings, time_of_day


def window_of(*files, minutes=30, **flags):
    return counting.window_of(*files, minutes=minutes, **flags)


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


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("人民路", "gbk"), ("Ленина", "cp1251"), ("交差点", "shift_jis"), ("강남역", "cp949"), ("Peñón", "cp1252")],
)
def test_names_keep_their_letters_in_other_encodings(name, encoding):
    content = (SHEETS / "clean.csv").read_text().replace(",1,", f",{name},")
    assert list(window_of(saved(content.encode(encoding))).series) == [name]
