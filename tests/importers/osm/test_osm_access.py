"""What OpenStreetMap's tags leave to cars."""

import pytest

from tsc.importers.osm.access import blocks_cars, open_lanes, turn_restriction


def tags_of(text):
    return dict(pair.split("=") for pair in text.split())


def described(text, lefthand=False):
    return open_lanes({"highway": "secondary"} | tags_of(text), lefthand).tags


def lanes_of(text, lefthand=False):
    """The lanes for cars, forward and backward. None stands for as many as the class of road has."""
    tags = described(text, lefthand)
    driven = {"no": ("forward", "backward"), "yes": ("forward",), "-1": ("backward",), None: ()}[tags.get("oneway")]
    counts = [tags.get(f"lanes:{way}", tags.get("lanes")) if way in driven else 0 for way in ("forward", "backward")]
    return tuple(count and int(count) for count in counts)


OPEN, CLOSED = (None, None), (0, 0)


@pytest.mark.parametrize(
    ("text", "lanes"),
    [
        *((f"{mode}=no", CLOSED) for mode in ("access", "vehicle", "motor_vehicle", "motorcar")),
        ("access=private", CLOSED),
        ("vehicle=agricultural;forestry", CLOSED),
        ("motor_vehicle=delivery;destination", OPEN),
        ("access=no bus=yes", CLOSED),
        ("access=no motor_vehicle=yes", OPEN),
        ("vehicle=no motorcar=permissive", OPEN),
        ("access=yes motorcar=no", CLOSED),
        ("hgv=no motorcycle=no bicycle=no", OPEN),
        ("motor_vehicle:backward=no", (None, 0)),
        ("lanes=3 lanes:backward=2 vehicle:forward=no", (0, 2)),
        ("motor_vehicle=no motor_vehicle:forward=yes", (None, 0)),
        ("vehicle:forward=no motorcar=yes", OPEN),
        ("oneway=yes motorcar:forward=no", CLOSED),
        ("oneway=no oneway:motor_vehicle=yes", (None, 0)),
        ("oneway=-1 lanes=2", (0, 2)),
        ("junction=roundabout lanes=2", (2, 0)),
        ("highway=motorway lanes=3", (3, 0)),
        ("lanes=1", (1, 1)),
        ("lanes=3", (2, 1)),
        ("lanes=5 lanes:both_ways=1", (2, 2)),
        ("oneway=yes lanes=2;3", (2, 0)),
        ("lanes=many", OPEN),
    ],
)
def test_the_most_specific_tag_opens_or_closes_each_direction(text, lanes):
    assert lanes_of(text) == lanes


@pytest.mark.parametrize(
    ("text", "lanes"),
    [
        ("oneway=yes lanes=3 access:lanes=yes|yes|no", (2, 0)),
        ("oneway=yes motor_vehicle:lanes=||no", (2, 0)),
        ("oneway=yes lanes=2 access:lanes=no|no motorcar:lanes=yes|", (1, 0)),
        ("oneway=yes lanes=2 vehicle=no vehicle:lanes=yes|", (1, 0)),
        ("oneway=yes lanes=2 motorcar=no access:lanes=yes|no", CLOSED),
        ("oneway=yes lanes=2 bus:lanes=|designated motor_vehicle=yes", (1, 0)),
        ("oneway=yes lanes=2 bus:lanes=|designated motorcar:lanes=|yes", (2, 0)),
        ("oneway=yes lanes=2 bus:lanes=yes|yes", (2, 0)),
        ("oneway=yes lanes=3 hov:lanes=designated||", (2, 0)),
        ("oneway=yes lanes=2 bicycle:lanes=no|designated|yes", (2, 0)),
        ("oneway=yes lanes=2 bicycle:lanes=no|designated", (2, 0)),
        ("oneway=yes lanes=3 lanes:bus=1", (2, 0)),
        ("oneway=yes lanes=3 lanes:psv=1 psv:lanes=||designated busway:right=lane", (2, 0)),
        ("oneway=yes lanes=1 lanes:psv=1", CLOSED),
        ("oneway=yes lanes=3 busway:left=opposite_lane lanes:bus=1", (2, 0)),
        ("oneway=yes oneway:bus=no lanes=2 lanes:backward=1", (1, 0)),
        ("lanes=2 lanes:psv:backward=1", (1, 0)),
        ("lanes=4 lanes:psv=2", (1, 1)),
        ("lanes=3 lanes:psv=1", (1, 1)),
        ("lanes=2 lanes:psv=2", (1, 1)),
        ("lanes=4 lanes:psv=2 psv:lanes:forward=|designated", (1, 1)),
        ("lanes=2 lanes:psv=1 lanes:psv:backward=1", (1, 0)),
        ("lanes=4 busway=lane", (1, 1)),
        ("lanes=3 busway:left=lane", (1, 1)),
        ("lanes=2 busway:right=lane", (1, 1)),
        ("busway:right=lane", OPEN),
        ("lanes=3 bus:lanes:backward=|designated", (1, 1)),
        ("lanes=4 bus:lanes=designated|||", (2, 1)),
        ("lanes=3 lanes:forward=1 lanes:backward=1 access:lanes=yes|no|yes", (1, 1)),
    ],
)
def test_a_lane_that_is_closed_or_reserved_does_not_count(text, lanes):
    assert lanes_of(text) == lanes


@pytest.mark.parametrize("text", ["lanes=4 bus:lanes=designated|||", "lanes=4 lanes:forward=2 busway:left=lane"])
def test_the_left_side_is_the_forward_one_where_traffic_keeps_left(text):
    assert lanes_of(text, lefthand=True) == (1, 2)


@pytest.mark.parametrize(
    ("text", "lefthand", "arrows"),
    [
        ("access:lanes=yes|no|yes", False, "left;through|right"),
        ("lanes:bus=1 bus:lanes=|yes|", False, "left;through|right"),
        ("lanes:bus=1", False, "left|through;right"),
        ("lanes:bus=1", True, "through;left|right"),
        ("busway:left=lane", False, "through;left|right"),
    ],
)
def test_the_open_lanes_keep_their_arrows_and_get_those_of_a_closed_one(text, lefthand, arrows):
    tags = described(f"oneway=yes lanes=3 turn:lanes=left|through|right {text}", lefthand)
    assert tags["turn:lanes:forward"] == arrows


@pytest.mark.parametrize(
    ("mapped", "arrows"),
    [
        ("left||right", "left|through;right"),
        ("left|none|through", "left|none"),
        ("none|none|merge_to_left", "none|none"),
    ],
)
def test_a_lane_without_an_arrow_goes_straight_on(mapped, arrows):
    assert described(f"oneway=yes lanes=3 lanes:bus=1 turn:lanes={mapped}")["turn:lanes:forward"] == arrows


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("barrier=bollard", True),
        ("barrier=bollard motor_vehicle=yes", False),
        ("barrier=gate", False),
        ("barrier=lift_gate access=private", True),
        ("barrier=toll_booth", False),
        ("highway=crossing access=no", False),
    ],
)
def test_a_barrier_stops_cars_by_its_kind_unless_a_tag_says_otherwise(text, blocks):
    assert blocks_cars(tags_of(text)) == blocks


@pytest.mark.parametrize(
    ("text", "restriction"),
    [
        ("type=restriction restriction=no_left_turn except=psv", "no_left_turn"),
        ("type=restriction restriction:motorcar=no_left_turn", "no_left_turn"),
        ("type=restriction restriction=no_left_turn except=psv;motorcar", ""),
        ("type=restriction restriction:hgv=no_left_turn", ""),
        ("type=restriction:hgv restriction=no_left_turn", ""),
        ("type=route route=tram", ""),
    ],
)
def test_only_turn_restrictions_for_cars_count(text, restriction):
    assert turn_restriction(tags_of(text)) == restriction
