"""What the words in a sheet of counts mean: 'NBL', 'From North / Thru', 'sb_truck_r', 'Start Time'."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from tsc.errors import InputError
from tsc.importers.counts.compass import HEADINGS, TURNS, turn_angle

ALL = "all"  # the class that holds every other
MEANINGS = (
    "a movement such as NBL (northbound left), a part of one such as NB or L, DATE, TIME, END, INTID, APPROACH, TURN, "
    "CLASS, COUNT, car, truck, total or skip"
)

_SIDE = r"(?:north|south) ?(?:east|west)|north|south|east|west|[ns][ew]|[nsew]"
_ARM = "appr|approach|leg|arm"
_STREET = r"\b(st|street|ave?|avenue|rd|road|blvd|boulevard|dr|drive|way|hwy|highway|pkwy|pl|place|ct|ln)\b"
_TURN_WORDS = {
    "L2": "(?:hard|sharp) left|(?:l|lt|left) 2",
    "R2": "(?:hard|sharp) right|(?:r|rt|right) 2",
    "U": "u ?turns?",
    "L": "lefts?",
    "T": "thru|throughs?|straight(?: on| ahead)?|ahead",
    "R": "rights?|rtor",
}
# LT is a left turn in one sheet, and a lane for left and through in another. See `shared_lanes.py`.
_TURN_LETTERS = {"l": "L", "t": "T", "th": "T", "thr": "T", "r": "R", "rt": "R", "u": "U", "ut": "U", "lt": "LT"}
_TURN_LETTERS |= {"tr": "T R", "tl": "L T", "lr": "L R", "ltr": "L T R", "ul": "U L", "lu": "U L"}
_TURN = "|".join([*_TURN_LETTERS, "left", "thru", "through", "straight", "right", "uturn"])
_JOINED = re.compile(rf"((?:\b[nsew]b|^[ns][ew]b?|\b(?:{_SIDE})bound))({_TURN})\b")

_CARS = r"cars?|lights?(?! goods| trucks?)|autos?|passenger|p[cv]|lv"
_LIGHT = rf"light (?:goods|trucks?)|{_CARS}|lgv|motor ?(?:cycles?|bikes?)|m ?cl?|taxis?|vans?"
_HEAVY = r"trucks?|lorry|lorries|bus|buss?es|coach(?:es)?|heavy|heavies|hvy|hg?vs?|ogv|psv|mediums?|articulated|semis?"
_ON_FOOT = r"peds?|pedestrians?|bikes?|bicycles?|bicyclists?|cycles?|cyclists?|pcl|p c|crosswalks?|xwalk|[nsew]x"
_NO_COUNT = r"skip|phf|percent|percentage|pct|factor|share|ratio|speed|delay|queue|pcus?"
_TOTAL = r"totals?|tot|sum|all|subtotal"
_AMOUNT = r"counts?|volumes?|vol|vehicles?|vehs?|flow|qty|vph|traffic|motors?|motori[sz]ed"
_FILLER = (
    r"turns?|turning|movements?|of|and|on|in|the|from|to|app|appr|approach|road|single|unit|groups|printed|data|"
    r"\d+(?: min)?"
)
_BOOKKEEPING = (
    r"id|uid|no|nr|number|index|unnamed|row|code|type|px|x|y|lat|latitude|lng|lon|long|longitude|year|month|week|"
    r"day|weekday|dow|hours?|hourly|hr|rolling|minutes?|seconds?|duration|temp|temperature|hold|version"
)
# The first role whose pattern fits the whole name, less words such as 'name' and 'count'.
_ROLES = {
    "end": r"(.* )?(end|ending|until)( .*)?",
    "time": r"(.* )?(time|timestamp|datetime|start|starting|begin|beginning|interval|period)( .*)?",
    "date": r"(.* )?date( .*)?",
    "site": r"(id )?(intid|int|intersection|junction|location|site|node|signal|study)( id| no| number| code)?",
    "from": r"from|leg|arm|origin|(entry|entrance)( leg| dir)?",
    "to": r"to|destination|exit( leg| dir| direction)?",
    "approach": r"approach|bound|(approach |travel |entry )?(direction|dir)",
    "turn": r"(turn|turning|movement|mvmt)( movement| type| direction)?",
    "class": r"(vehicle |veh )?(class|classification|mode)|(vehicle|veh) type",
    "year": "year|yr",
    "month": "month",
    "day": "day",
    "hour": "hour|hr|hh",
    "minute": "minute|mm",
}


@dataclass(frozen=True)
class Meaning:
    """What a name says about the counts under it. A field is empty where the name says nothing of that."""

    role: str = ""  # one of _ROLES if the column says when, where or what a row counts, or 'other' if nothing of use
    direction: str = ""
    turns: tuple[str, ...] = ()  # several for a shared lane
    exit: int | None = None  # the heading in which the traffic leaves
    side: str = ""  # a bare 'north', which may be where traffic heads or where it comes from
    vehicles: str = ""  # the class, or ALL
    mixed: str = ""  # the name of an ALL that lists its classes, such as 'cars trucks'
    cars: bool = False  # the class is the ordinary cars
    heavy: bool = False
    amount: bool = False  # a word such as 'volume' or 'total'
    ignored: bool = False  # holds no motor vehicles
    mapped: bool = False  # --columns gives the whole name
    rest: tuple[str, ...] = ()  # the words that mean nothing here

    def within(self, outer: "Meaning") -> "Meaning":
        """Add what an `outer` name says: a heading above this one, a label of its row, or its worksheet."""
        named = self if self.vehicles not in ("", ALL) or not outer.vehicles else outer
        both = {self.vehicles, outer.vehicles} - {"", ALL}
        return replace(
            self,
            direction=self.direction or outer.direction,
            turns=self.turns or outer.turns,
            exit=outer.exit if self.exit is None else self.exit,
            side=self.side or outer.side,
            vehicles=" ".join(sorted(both)) or named.vehicles,
            mixed=self.mixed or outer.mixed,
            cars=self.cars or outer.cars,
            heavy=self.heavy or outer.heavy,
            amount=self.amount or outer.amount,
            ignored=self.ignored or outer.ignored,
        )

    @property
    def movement(self) -> tuple[str, tuple[str, ...]] | None:
        """The direction and the turns, if it has both."""
        turns = self.turns
        if self.direction and not turns and self.exit is not None:
            angle = turn_angle(HEADINGS[self.direction], self.exit)
            turns = tuple(turn for turn, usual in TURNS.items() if turn_angle(usual, angle) == 0)
        return (self.direction, turns) if self.direction and turns else None

    @property
    def of_traffic(self) -> bool:
        """Whether it says anything about which vehicles are counted."""
        return bool(self.direction or self.turns or self.side or self.vehicles) or self.exit is not None


def words(name: str) -> str:
    """Reduce a name to its words, in lower case and one space apart."""
    name = unicodedata.normalize("NFKC", name).replace("%", " percent ")
    name = re.sub(r"^([NSEW])([LTRU])$", r"\1 \2", name)
    name = re.sub(r"-?>|\u2192", " to ", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", name)
    return " ".join(re.findall(r"\d+|[^\W\d_]+", name.casefold())) or name.strip()


def typeable(name: str) -> str:
    """Remove the marks at which --columns or a shell would cut or change a name. They are no part of its `words`."""
    return " ".join(re.sub(r'[,="$`\\!]', " ", name).split())


def columns_flag(meanings: Mapping[str, str]) -> str:
    """Spell the --columns flag that gives these names these meanings, ready to paste into a shell."""
    pairs = ",".join(f"{typeable(name)}={meaning}" for name, meaning in meanings.items())
    return f'--columns "{pairs}"'


def direction_of(side: str, arriving: bool = False) -> str:
    """Name the traffic that heads for a side such as 'north', or that is `arriving` from it."""
    letters = re.sub("orth|outh|ast|est| ", "", side).upper().ljust(2, "B")
    heading = HEADINGS[letters]
    if arriving:
        heading = (heading + 180) % 360
    return next(direction for direction, degrees in HEADINGS.items() if degrees == heading)


class _Phrase:
    """The words of a name that are not yet understood."""

    def __init__(self, text: str) -> None:
        self.text = text

    def take(self, pattern: str) -> list[str]:
        """Remove the words that fit, and return them, or the pattern's group."""
        whole = re.compile(rf"\b(?:{pattern})\b")
        found = whole.findall(self.text)
        self.text = " ".join(whole.sub(" ", self.text).split())
        return found


def _take_direction(phrase: _Phrase) -> str:
    """Take the plainest sign of a direction, since a street may be called 'NE 8th' or 'I-75 NB Ramp'."""
    bound = phrase.take(rf"({_SIDE}) ?bound")
    arms = phrase.take(rf"from (?:the )?({_SIDE})") + phrase.take(rf"({_SIDE}) (?:{_ARM}|(?=to (?:{_SIDE})\b)to)")
    short = phrase.take(r"([nsew]|[ns][ew]) ?b")
    if bound or arms:
        return direction_of(bound[-1]) if bound else direction_of(arms[-1], arriving=True)
    if not short and not re.search(_STREET, phrase.text):
        short = phrase.take("[ns][ew]")
    return direction_of(short[-1]) if short else ""


def _parse_words(text: str) -> Meaning:
    """Find the meaning of a name that has been reduced to its `words`."""
    phrase = _Phrase(_JOINED.sub(r"\1 \2", text))
    exits = re.findall(rf"\bto ({_SIDE})$", text) if re.match(rf"(from )?(({_SIDE}) )?to ", text) else []
    if text.startswith("to ") and exits:
        return Meaning(exit=HEADINGS[direction_of(exits[0])])
    direction = _take_direction(phrase)
    sides = phrase.take(_SIDE)
    turns = [turn for turn, pattern in _TURN_WORDS.items() if phrase.take(pattern)]
    turns = turns or [turn for word in phrase.take("|".join(_TURN_LETTERS)) for turn in _TURN_LETTERS[word].split()]
    class_name = phrase.text
    light = phrase.take(_LIGHT)
    heavy = phrase.take(_HEAVY)
    on_foot = phrase.take(_ON_FOOT)
    no_count = phrase.take(_NO_COUNT)
    total = phrase.take(_TOTAL)
    amount = phrase.take(_AMOUNT)
    phrase.take(_FILLER)
    rest = tuple(phrase.text.split())
    if light and heavy:
        vehicles = ALL
    elif light or heavy:
        vehicles = class_name
    elif total:
        vehicles = ALL
    else:
        vehicles = ""
    motor = light or heavy or any(word.startswith("veh") for word in amount)
    ignored = bool(no_count or (on_foot and not motor))
    role = ""
    if not (direction or turns or sides or vehicles or ignored):
        name = re.sub(r"\b(name|count|of) | (name|count)\b", "", text)
        role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, name)), "")
    if not (role or turns or light or heavy) and phrase.take(_BOOKKEEPING):
        role = "other" if not ignored and (total or not (motor or direction or sides)) else ""
    return Meaning(
        role=role,
        direction=direction,
        turns=tuple(dict.fromkeys(turns)),
        exit=HEADINGS[direction_of(exits[0])] if exits else None,
        side=sides[-1] if sides and not direction else "",
        vehicles=vehicles,
        mixed=class_name if light and heavy else "",
        cars=any(re.fullmatch(_CARS, word) for word in light) and not heavy,
        heavy=bool(heavy and not light),
        amount=bool(total or amount) and not role,
        ignored=ignored,
        rest=() if role in _ROLES else rest,
    )


class Vocabulary:
    """Reads names, after replacing each word that --columns explains by its meaning."""

    def __init__(self, pairs: Sequence[str]) -> None:
        """Take the NAME=MEANING pairs of --columns."""
        self._translations: dict[str, str] = {}
        self._unused: dict[str, str] = {}
        self._meanings: dict[str, Meaning] = {}
        for pair in pairs:
            name, _, translation = map(str.strip, pair.rpartition("="))
            meaning = _parse_words(words(translation))
            if not name or meaning.rest or meaning.side or meaning == Meaning():
                raise InputError(
                    f"--columns '{pair}' does not say what a name means. Write NAME=MEANING, where the meaning is "
                    f"{MEANINGS}."
                )
            if self._translations.setdefault(words(name), words(translation)) != words(translation):
                raise InputError(f"--columns gives '{name}' two meanings. Remove one.")
            self._unused[words(name)] = name
        self.skips_any = "skip" in self._translations.values()
        longest_first = sorted(self._translations, key=len, reverse=True)
        self._translatable = re.compile(rf"(?<!\S)({'|'.join(map(re.escape, longest_first))})(?!\S)")

    def maps(self, name: str) -> bool:
        """Say whether --columns explains this whole name."""
        return words(name) in self._translations

    def skips(self, name: str) -> bool:
        """Say whether --columns leaves out what has this name."""
        return self.maps(name) and self.meaning(name).ignored

    def meaning(self, name: str, before: str = "") -> Meaning:
        """Read a name. `before` is a standard word that applies to it, such as 'from'."""
        key = f"{before}\n{name}"
        if key not in self._meanings:
            text = self._translatable.sub(self._translate, words(name)) if self._translations and name else words(name)
            self._meanings[key] = replace(_parse_words(f"{before} {text}".strip()), mapped=self.maps(name))
        return self._meanings[key]

    def _translate(self, found: re.Match[str]) -> str:
        """Replace a name of --columns that was found in the sheet, and note that it was used."""
        self._unused.pop(found[0], None)
        return self._translations[found[0]]

    def unused(self) -> Collection[str]:
        """List the user's names that the sheet never had."""
        return self._unused.values()
