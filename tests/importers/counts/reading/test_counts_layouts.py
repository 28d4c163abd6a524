"""One hour of counts, in the layouts in which counting firms and cities hand it out."""

import re
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from counting import COLUMNS, SHEETS, hourly, saved, window_of

from tsc import InputError
from tsc.importers.report import Report

QUARTER = dict(zip(COLUMNS, (4, 20, 3, 5, 17, 2, 6, 31, 5, 4, 25, 3), strict=True))
HOUR = {name: 4 * count for name, count in QUARTER.items()}
TIMES = ("17:00", "17:15", "17:30", "17:45")
COUNTS = ",".join(map(str, QUARTER.values()))
NAMES = ",".join(COLUMNS)
BOUND = {"NB": "Northbound", "SB": "Southbound", "EB": "Eastbound", "WB": "Westbound"}
FROM = {"NB": "South", "SB": "North", "EB": "West", "WB": "East"}
TURN = {"L": "Left", "T": "Thru", "R": "Right"}
TO = dict(zip(COLUMNS, "WNEESWNESSWN", strict=True))


def table(header, row="{time}," + COUNTS, times=TIMES):
    return "".join(f"{line}\n" for line in [header, *(row.format(time=time) for time in times)])


def renamed(name):
    return table(",".join(["Time", *(name(column[:2], column[2]) for column in COLUMNS)]))


def by_movement(header, *rows):
    lines = [
        row(time, column[:2], column[2], count) for time in TIMES for column, count in QUARTER.items() for row in rows
    ]
    return "\n".join([header, *lines, ""])


def by_approach(direction):
    return [QUARTER[direction + turn] for turn in "LTR"]


def counted(less):
    return ",".join(str(count - less) for count in QUARTER.values())


def with_approach_totals(time, rows=1):
    groups = [[*reversed(by_approach(way)), 0, 7, sum(by_approach(way))] for way in ("SB", "WB", "NB", "EB")]
    return ",".join(map(str, [time, *(rows * cell for group in groups for cell in group), rows * 125]))


ONES = ",".join("1" * 12)
TWO_ROWS = ",Northbound,,,Southbound,,,Eastbound,,,Westbound,,\nTime" + ",L,T,R" * 4
REPORT = "\n".join(
    [
        "Study Name,Main St at 1st Ave\nStart Date,11/18/2025\nStart Time,5:00 PM\nSite Code,1234\n",
        "Leg,North Ave,,,,,,NE Truck Rd,,,,,,North Ave,,,,,,I-75 NB Ramp,,,,,,",
        "Direction,Southbound,,,,,,Westbound,,,,,,Northbound,,,,,,Eastbound,,,,,,",
        "Start Time" + ",Right,Thru,Left,U-Turn,Peds CW,App Total" * 4 + ",Int Total",
        *(with_approach_totals(f"5:{minute} PM") for minute in ("00", "15", "30", "45")),
        with_approach_totals("Grand Total", rows=4),
        "% Approach" + ",12.5%" * 25,
        "Lights" + ",90" * 25,
        "PHF" + ",0.913" * 25,
    ]
)

LAYOUTS = {
    "no date and no INTID": table(f"Time,{NAMES}"),
    "words": renamed(lambda way, turn: f"{BOUND[way]} {TURN[turn]} Turn"),
    "joined words": renamed(lambda way, turn: f"{way}{TURN[turn]}"),
    "LT for left turn": renamed(lambda way, turn: way + {"L": "LT", "T": "TH", "R": "RT"}[turn]),
    "sides": renamed(lambda way, turn: f"From {FROM[way]} {TURN[turn]}"),
    "side to side": renamed(lambda way, turn: f"{FROM[way][0]} to {TO[way + turn]}"),
    "approach above turn": table(TWO_ROWS),
    "centred headings": table(",,NB,,,SB,,,EB,,,WB,\nTime" + ",L,T,R" * 4),
    "time in the upper row": table("Time" + TWO_ROWS.replace("Time", "")),
    "class below turn": table(
        "Time," + ",,".join(COLUMNS) + ",\n" + ",Cars,Trucks" * 12,
        "{time}," + ",".join(f"{count - 1},1" for count in QUARTER.values()),
    ),
    "a report": REPORT,
    "a report and its peak hour": f"{REPORT}\nPeak Hour Analysis\n{REPORT}",
    "open data": table(
        "_id,count_id,count_date,location_name,longitude,latitude,centreline_type,px,start_time,end_time,"
        + ",".join(f"{FROM[c[:2]][0]}_appr_{kind}_{c[2]}".lower() for kind in ("cars", "truck") for c in COLUMNS)
        + ",n_appr_peds,nx_bike,nx_other",
        f"7,40211,2025-11-18,King St / Bay St,-79.38,43.65,2,76,2025-11-18T{{time}}:00,,{counted(1)},{ONES},55,9,1",
    ),
    "a time zone": table(f"timestamp,{NAMES}", "2025-11-18 {time}:00-05:00," + COUNTS),
    "date and time in one": table(f"Date/Time,{NAMES}", "11/18/2025 {time}," + COUNTS),
    "hour and minute": table(f"Year,Month,Day,Hour,Minute,{NAMES}", "2025,11,18,17,{time}," + COUNTS, (0, 15, 30, 45)),
    "ends": table(f"Period ending,{NAMES}", times=("17:15", "17:30", "17:45", "18:00")),
    "from and to": table(f"From,To,{NAMES}", times=("17:00,17:14", "17:15,17:29", "17:30,17:44", "17:45,17:59")),
    "ranges and their sum": table(f"Time,{NAMES}", times=("5:00-5:15 PM", "5:15-5:30 PM", "5:30-5:45 PM", "1745-1800"))
    + f"17:00-18:00,{','.join(map(str, HOUR.values()))}\n",
    "one PM": table(f"Time,{NAMES}", times=("5:00 PM", "5:15", "5:30", "5:45")),
    "unknown names for date and time": table(f"Datum,Uhrzeit,{NAMES},Wetter", "18.11.2025,{time}," + COUNTS + ",Regen"),
    "blank rows of a form": table(f"Time,{NAMES}") + "18:00" + "," * 12,
    "a row for each movement": by_movement("time,movement,volume", lambda at, way, turn, n: f"{at},{way}{turn},{n}"),
    "a row for each class": by_movement(
        "Time,Direction,Movement,Class,Count",
        lambda at, way, turn, n: f"{at},{BOUND[way]},{TURN[turn]},Lights,{n - 2}",
        lambda at, way, turn, n: f",,,Single-Unit Trucks,1\n,,,Articulated Trucks,1\n,,,Bicycles,3\n,,,Total,{n}",
    ),
    "entrance and exit": by_movement(
        "time,entrance,exit,cars,buses", lambda at, way, turn, n: f"{at},{FROM[way][0]},{TO[way + turn]},{n - 1},1"
    ),
    "streets beside directions": by_movement(
        "Time,Entry,Entry Direction,Exit,Movement,Volume",
        lambda at, way, turn, n: f"{at},North Ave,{way},West St,{TURN[turn]},{n}",
    ),
    "a row for each approach": "Time,Approach,Left,Through,Right,Total\n"
    + "".join(
        f"{time if way == 'NB' else ''},{way},{','.join(map(str, by_approach(way)))},{sum(by_approach(way))}\n"
        for time in TIMES
        for way in BOUND
    ),
    "a table for each approach": "".join(
        f"{BOUND[way]}\n" + table("Time,Left,Thru,Right", "{time}," + ",".join(map(str, by_approach(way))))
        for way in BOUND
    ),
    "a table for each class": "".join(
        f"Groups Printed- {kind}\n" + table(TWO_ROWS, "{time}," + counts)
        for kind, counts in (("Cars", counted(1)), ("Heavy Vehicles", ONES), ("Bicycles", ONES))
    ),
    "a column for each time": "\n".join(
        [",".join(["Movement", *TIMES]), *(name + f",{count}" * 4 for name, count in QUARTER.items())]
    ),
    "people first in each group": table(
        ",NB,,,,SB,,,,EB,,,,WB,,,\nTime" + ",Peds,L,T,R" * 4,
        "{time}," + ",".join(f"9,{','.join(map(str, by_approach(way)))}" for way in BOUND),
    ),
    "dates with midnight": table(
        f"DATE,TIME,{NAMES}", "2025-11-18 00:00:00,{time}," + COUNTS, (1700, 1715, 1730, 1745)
    ),
    "people in a table above": "Pedestrians\n" + table(TWO_ROWS, "{time}," + ONES) + "Main St\n" + table(TWO_ROWS),
    "initials below the numbers of lanes": table(
        ",NB,,,SB,,,EB,,,WB,,\n" + ",1,2,0" * 4 + "\n," + NAMES.replace("B", "")
    ),
    "numbers of lanes below the header": table(f"Time,{NAMES}\nLanes" + ",1,2,0" * 4),
    "a ramp below its side": table(
        ",From South,,,From North,,,From West,,,From East,,\n,Elm,,,Elm,,,I-75 NB Ramp,,,I-75 SB Ramp,,\nTime"
        + ",L,T,R" * 4
    ),
    "ends by the title": table(f"15 minute period ending\nTime,{NAMES}", times=("17:15", "17:30", "17:45", "18:00")),
    "heavy or not": by_movement(
        "Time,Direction,Movement,Heavy Vehicle,Volume",
        lambda at, way, turn, n: f"{at},{way},{turn},false,{n - 1}\n{at},{way},{turn},true,1",
    ),
    "a total that holds bicycles": table(
        "Time," + ",,,,,".join(COLUMNS) + ",,,,\n" + ",P/C,M/C,Car,OGV1,Total" * 12,
        "{time}," + ",".join(f"7,1,{count - 2},1,{count + 7}" for count in QUARTER.values()),
    ),
    "a class that holds another": table(
        "Time," + ",,,,".join(COLUMNS) + ",,,\n" + ",Car,Bus,Heavy,Total" * 12,
        "{time}," + ",".join(f"{count - 1},1,1,{count}" for count in QUARTER.values()),
    ),
    "buses beside cars and trucks": "".join(
        f"15-min {kind}\n" + table(TWO_ROWS, "{time}," + counts)
        for kind, counts in (("Cars", counted(2)), ("Trucks", ONES), ("Cars & Trucks", counted(1)), ("Buses", ONES))
    ),
    "a forecast called cumulative": table(f"Cumulative plus project\nTime,{NAMES}"),
    "a summary above": ",Left,Thru,Right\nNorthbound,900,900,900\nSouthbound,900,900,900\n" + table(TWO_ROWS),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_hour(layout):
    window = window_of(saved(LAYOUTS[layout]))
    assert hourly(window) == HOUR
    assert (window.start.hour, window.start.minute, window.step) == (17, 0, 15)


@pytest.mark.parametrize(
    ("name", "intid", "heavy"), [("classes.xlsx", "Main St & 1st Ave", 48), ("merged.xls", "1", 0)]
)
def test_workbooks_are_read(name, intid, heavy):
    window = window_of(SHEETS / name)
    assert hourly(window) == HOUR
    assert (window.start, list(window.series), window.heavy) == (datetime(2025, 11, 18, 17), [intid], heavy)


@pytest.mark.parametrize("name", ["classes.xlsx", "merged.xls"])
def test_a_cut_workbook_is_refused(refused, name):
    assert "cannot be read as a workbook" in refused("import", saved((SHEETS / name).read_bytes()[:900], name))


def test_a_formula_that_failed_is_no_count_of_zero():
    with zipfile.ZipFile(SHEETS / "classes.xlsx") as book, zipfile.ZipFile("broken.xlsx", "w") as broken:
        for name in book.namelist():
            broken.writestr(name, book.read(name).replace(b't="n"><v>31</v>', b't="e"><v>#REF!</v>'))
    with pytest.raises(InputError, match="'Total Vehicles', row 4: '#REF!' in column Eastbound Thru is not a count"):
        window_of("broken.xlsx")


def test_titles_name_the_intersection_and_the_day():
    window = window_of(saved(REPORT))
    assert (list(window.series), window.start) == (["Main St at 1st Ave"], datetime(2025, 11, 18, 17))


@pytest.mark.parametrize("header", [f"Flows in veh/h\nTime,{NAMES}", f"Time,{NAMES.replace(',', ' (vph),')}"])
def test_hourly_rates_are_not_added_up(header):
    assert hourly(window_of(saved(table(header, "{time}," + ",".join(map(str, HOUR.values())))))) == HOUR


def test_an_hour_without_a_time_is_read_if_its_length_is_known():
    volumes = f"INTID,{NAMES}\n4,{','.join(map(str, HOUR.values()))}\n"
    assert hourly(window_of(saved("PM peak hour volumes\n" + volumes))) == HOUR
    with pytest.raises(InputError, match="Give --interval 60"):
        window_of(saved(volumes))
    assert hourly(window_of(saved(volumes), interval=60)) == HOUR


def offered(content):
    """The refusal of a sheet, and the pairs of the --columns that it shows."""
    with pytest.raises(InputError) as error:
        window_of(saved(content))
    flag = re.search('--columns "(.*?)"', str(error.value))
    return str(error.value), flag[1].split(",")


SEVERAL_CLASSES = by_movement(
    "Heure,Mouvement,Classe,Nombre",
    lambda at, way, turn, n: f"{at},{way}{turn},Autos,{n - 2}\n{at},{way}{turn},Camions,1\n{at},{way}{turn},Ecoliers,1",
    lambda at, way, turn, n: f"{at},{way}{turn},Velos,8",
)


@pytest.mark.parametrize(
    ("content", "meanings"),
    [
        (table("Zeit," + ",".join(f"Strom {n}" for n in range(1, 13))), COLUMNS),
        (table("Zeit," + ",".join(map(str, range(1, 13)))), COLUMNS),
        (table(",Long St,,,Oak,,,Truck Rd,,,Fir,,\nTime" + ",L,T,R" * 4), BOUND),
        (table(",NE 8th St,,,NW Oak St,,,SE Elm St,,,SW Fir St,,\nTime" + ",L,T,R" * 4), BOUND),
        (
            table(",Süd,,,Nord,,,Westen,,,Ost,,\nZeit" + ",links,gerade,rechts" * 4),
            ["NB", "L", "T", "R", "SB", "EB", "WB"],
        ),
        (table(",Elm,,,Elm,,,Ash,,,Ash,,\nTime" + ",L,T,R" * 4), COLUMNS),
        (table(f"Time,{NAMES.replace('EBT', 'Highway')}"), ["EBT"]),
        (table(f"Time,{NAMES},Exit,Dead End", "{time}," + COUNTS + ",70,5"), ["skip", "skip"]),
        (table(f"Time,{NAMES},Unassigned", "{time}," + COUNTS + ",70"), ["skip"]),
        (table(f"Time,{NAMES}", "{time}," + COUNTS).replace("WBR", ""), ["WBR"]),
        (renamed(lambda way, turn: f"{FROM[way]} {TURN[turn]}"), []),
        (table(f"Time,{NAMES},NBT trucks", "{time}," + COUNTS.replace("20", "18") + ",2"), []),
    ],
    ids=lambda value: "",
)
def test_unknown_vehicles_are_refused_with_a_flag_that_reads_them(content, meanings):
    _, pairs = offered(content)
    answers = iter(meanings)
    filled = [pair.replace("?", next(answers)) if "?" in pair else pair for pair in pairs]
    assert next(answers, None) is None
    assert hourly(window_of("counts.csv", columns=filled)) == HOUR


def test_the_refusal_lists_the_columns():
    message, _ = offered(table(f"Time,{NAMES},Slip road", "{time}," + COUNTS + ",70"))
    assert "counted under Slip road. Its columns are Time, NBL, NBT," in message


def test_single_words_and_the_cells_of_a_column_can_be_mapped():
    german = {"NB": "Süd", "SB": "Nord", "EB": "Westen", "WB": "Ost", "L": "links", "T": "geradeaus", "R": "rechts"}
    content = renamed(lambda way, turn: f"Kfz_{german[way]}_{german[turn]}")
    assert hourly(window_of(saved(content), columns=[f"{word}={meaning}" for meaning, word in german.items()])) == HOUR
    columns = ["Mouvement=TURN", "Classe=CLASS", "Nombre=COUNT"]
    with pytest.raises(InputError, match=r"Camions=\?,Ecoliers=\?,Velos=\?"):
        window_of(saved(SEVERAL_CLASSES), columns=columns)
    window = window_of("counts.csv", columns=[*columns, "Camions=truck", "Ecoliers=truck", "Velos=skip"])
    assert (hourly(window), window.heavy) == (HOUR, 96)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (["NBL=?"], "does not say what a name means"),
        (["NBL"], "does not say what a name means"),
        (["NBL=north"], "does not say what a name means"),
        (["Trucs=skip"], "names Trucs, which counts.csv does not have"),
        (["NBL=SBL", "nbl=EBL"], "two meanings"),
    ],
)
def test_a_wrong_mapping_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        window_of(saved(table(f"Time,{NAMES}")), columns=columns)


def test_a_column_that_tells_two_places_apart_is_named():
    content = table(f"Time,Knoten,{NAMES}", "{time},Markt," + COUNTS + "\n{time},Post," + ONES)
    _, pairs = offered(content)
    assert hourly(window_of("counts.csv", columns=pairs, intersection=["Markt"])) == HOUR


def test_movements_must_add_up_to_the_rows_own_total():
    message, pairs = offered(table(f"Time,{NAMES},Total", "{time}," + COUNTS + ",160"))
    assert "line 2: the movements add up to 125 vehicles, and the row's own total is 160" in message
    assert hourly(window_of("counts.csv", columns=pairs)) == HOUR
    assert hourly(window_of(saved(table(f"Time,{NAMES},Peds,Total", "{time}," + COUNTS + ",35,160")))) == HOUR


def test_movements_must_add_up_to_their_approachs_total():
    message, _ = offered(REPORT.replace("5:15 PM,2,17,5,0,7,24", "5:15 PM,2,17,5,0,7,99"))
    assert "add up to 24 vehicles, and the row's own total is 99" in message


@pytest.mark.parametrize("label", ["Total", "1 Hr. Tot.", "Summe", "Volumes", ""])
def test_rows_must_add_up_to_the_total_below_them(label):
    content = table(f"Time,{NAMES}") + f"{label},{','.join(map(str, HOUR.values()))}\n"
    assert hourly(window_of(saved(content))) == HOUR
    message, pairs = offered(content.replace(",124,", ",142,"))
    assert "line 6" in message
    assert hourly(window_of("counts.csv", columns=pairs)) == HOUR


def test_a_total_may_span_subtotals_and_repeated_headers():
    def total(label, rows):
        return f"{label},{','.join(str(rows * count) for count in QUARTER.values())}\n"

    pages = [table(f"Time,{NAMES}", times=times) + total("Subtotal", 2) for times in (TIMES[:2], TIMES[2:])]
    assert hourly(window_of(saved("".join(pages) + total("Grand Total", 4)))) == HOUR
    assert hourly(window_of(saved("".join(pages) + total("Total", 8)))) == HOUR  # a formula over the whole column
    message, _ = offered("".join(pages) + total("Grand Total", 5))
    assert "the total of NBL is 20, and the rows above it add up to 16" in message


def test_a_row_that_lost_its_time_is_no_total_of_the_one_above():
    message, _ = offered(table(f"Time,{NAMES}", times=(*TIMES, "")))
    assert "line 6: the counts have no time" in message


@pytest.mark.parametrize(
    "content",
    [
        f"Peak hour volumes\nPeriod,{NAMES}\nAM,{ONES}\nPM,{','.join(map(str, HOUR.values()))}\n",
        table(f"Time,{NAMES}") + "Rolling hour\n" + table(f"Time,{NAMES}", "{time}," + ONES),
    ],
    ids=["a cell", "a title"],
)
def test_the_refusal_of_a_second_count_shows_how_to_leave_one_out(content):
    message, _ = offered(content)
    assert hourly(window_of("counts.csv", columns=re.findall('"([^"]*=skip)"', message))) == HOUR


def test_what_a_total_holds_beyond_its_classes_is_listed():
    report = Report()
    window_of(saved(LAYOUTS["a total that holds bicycles"]), report=report)
    assert f"The {7 * 12 * 4} in all rows" in report.dropped[-1]


def test_running_totals_are_refused():
    rows = "".join(f"{time},{counted(-10 * at)}\n" for at, time in enumerate(TIMES))
    with pytest.raises(InputError, match="calls the counts cumulative"):
        window_of(saved(f"Cumulative counts\nTime,{NAMES}\n{rows}"))


def test_buses_beside_a_class_that_may_lack_them_are_refused():
    content = "Cars & Trucks\n" + table(TWO_ROWS) + "Buses\n" + table(TWO_ROWS, "{time}," + ONES)
    with pytest.raises(InputError, match="may include the buses"):
        window_of(saved(content))


def test_a_ramp_in_the_name_of_the_intersection_is_no_heading():
    content = "Intersection,Elm St & I-75 SB\n" + LAYOUTS["a summary above"]
    assert list(window_of(saved(content)).series) == ["Elm St & I-75 SB"]


def test_worksheets_can_be_chosen():
    window = window_of(SHEETS / "classes.xlsx", worksheets=["total vehicles"])
    assert (hourly(window), window.heavy) == (HOUR, 0)
    with pytest.raises(InputError, match=r"names Vans, .* Its worksheets are .*Total Vehicles"):
        window_of(SHEETS / "classes.xlsx", worksheets=["Vans"])


def test_shared_lanes_keep_all_their_vehicles():
    report = Report()
    window = window_of(saved(table("Time,NBLR,EBTR,WBLT", "{time},15,50,3")), report=report)
    assert hourly(window) == {"NBL": 30, "NBR": 30, "EBT": 180, "EBR": 20, "WBL": 1, "WBT": 11}
    assert "EBTR as 90% EBT and 10% EBR" in report.guessed[0]


def test_files_that_name_no_intersection_are_different_ones():
    files = [saved(table(f"Time,{NAMES}"), name) for name in ("elm.csv", "oak.csv")]
    assert list(window_of(*map(Path, files)).series) == ["elm", "oak"]
