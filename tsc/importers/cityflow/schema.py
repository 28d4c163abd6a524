"""The parts of CityFlow's JSON files that the import reads, with their types and ranges. Other keys are ignored."""

from typing import Annotated

from msgspec import Meta, Struct, field

_LARGEST = 1e9  # no length, time or speed in a real file comes near it

Name = Annotated[str, Meta(min_length=1)]
Number = Annotated[float, Meta(gt=-_LARGEST, lt=_LARGEST)]
Positive = Annotated[float, Meta(gt=0, lt=_LARGEST)]
NotNegative = Annotated[float, Meta(ge=0, lt=_LARGEST)]
Index = Annotated[float, Meta(ge=0, lt=_LARGEST, multiple_of=1)]  # no int, because 2 may be written as 2.0


class JsonObject(Struct, rename="camel"):
    """An object in a file. A field such as `max_speed` has the key `maxSpeed`."""


class Point(JsonObject):
    x: Number
    y: Number


class Lane(JsonObject):
    width: Positive
    max_speed: Positive


class Road(JsonObject):
    id: Name
    start_intersection: Name
    end_intersection: Name
    points: Annotated[list[Point], Meta(min_length=2)]
    lanes: Annotated[list[Lane], Meta(min_length=1)]


class LaneLink(JsonObject):
    start_lane_index: Index
    end_lane_index: Index
    points: list[Point] = field(default_factory=list)


class RoadLink(JsonObject):
    """A turn from one road into another."""

    type: Name
    start_road: Name
    end_road: Name
    lane_links: list[LaneLink]


class LightPhase(JsonObject):
    time: NotNegative
    available_road_links: list[Index]


class TrafficLight(JsonObject):
    lightphases: list[LightPhase] = field(default_factory=list)


class Intersection(JsonObject):
    """A junction, or a `virtual` one at the network's border, which needs neither `width` nor `road_links`."""

    id: Name
    point: Point
    virtual: bool
    width: NotNegative | None = None
    road_links: list[RoadLink] | None = None
    traffic_light: TrafficLight | None = None


class Roadnet(JsonObject):
    intersections: Annotated[list[Intersection], Meta(min_length=1)]
    roads: Annotated[list[Road], Meta(min_length=1)]


class Vehicle(JsonObject):
    length: Positive
    width: Positive
    max_speed: Positive
    max_pos_acc: Positive
    max_neg_acc: Positive
    usual_neg_acc: Positive
    min_gap: NotNegative
    headway_time: NotNegative


class Flow(JsonObject):
    """An entry of a flow file: one vehicle every `interval` seconds. An `end_time` of -1 means for ever."""

    route: list[Name]
    vehicle: Vehicle
    start_time: NotNegative = 0.0
    end_time: Annotated[float, Meta(ge=-1, lt=_LARGEST)] = -1.0
    interval: Number | None = None  # a single vehicle needs none


class Config(JsonObject):
    """The settings of a simulation. `interval` is its step in seconds."""

    dir: str | None = None
    roadnet_file: Name | None = None
    flow_file: Name | None = None
    interval: Annotated[float, Meta(ge=0.001, lt=_LARGEST)] = 1.0
    lane_change: bool = False
