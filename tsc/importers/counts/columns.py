"""What each column of a table holds. One that may hold vehicles and is not understood is refused."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.counts.cells import Cells, is_number
from tsc.importers.counts.clock import split_moment
from tsc.importers.counts.names import ALL, Meaning, Vocabulary, direction_of, words
from tsc.importers.counts.tables import Table, is_moment
from tsc.importers.report import listed

_LABELS = ("from", "to", "approach", "turn", "class")  # the roles of columns that say what a row counts
_SAMPLE_ROWS = 50  # whose cells show what a column holds
_UNTYPED = re.compile(r'[,="$`\\!]')  # by which --columns or a shell would cut or change a name
_MOST_NAMES = 80  # in a message


class Column(NamedTuple):
    at: int
    name: str  # as --columns takes it
    heading: str  # the part of the name that it shares with its neighbours
    meaning: Meaning


def _letters(at: int) -> str:
    """Name a column as a spreadsheet does."""
    return (_letters(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def _spread(header: Sequence[Cells], width: int, vocabulary: Vocabulary) -> list[Cells]:
    """Repeat each heading over the columns below it, as merged cells are saved only in their first."""
    rows = [[*cells, *[""] * (width - len(cells))] for cells in header]
    left = next((at for at, cell in enumerate(rows[-1]) if vocabulary.meaning(cell).of_traffic), 0)
    starts: set[int] = set()
    for row in rows[:-1]:
        filled = [at for at in range(left, width) if row[at]]
        if len(filled) > 1 and filled[0] - left < filled[1] - filled[0]:  # each is centred over its columns
            row[left:] = row[filled[0] :] + [""] * (filled[0] - left)
        starts |= {at for at in range(left, width) if row[at]}
        for at in range(left + 1, width):
            if at not in starts:
                row[at] = row[at - 1]
    return rows


def _columns(table: Table, vocabulary: Vocabulary) -> list[Column]:
    width = max(len(cells) for cells in (*table.header, *(cells for _, cells in table.body[:_SAMPLE_ROWS])))
    stacks = [[cell for cell in stack if cell] for stack in zip(*_spread(table.header, width, vocabulary), strict=True)]
    names = [" ".join(_UNTYPED.sub(" ", " ".join(stack)).split()) for stack in stacks]
    uses = Counter(map(words, names))
    columns = []
    for at, (name, stack) in enumerate(zip(names, stacks, strict=True)):
        position = f"column {_letters(at)}"
        if mapped := next((text for text in (position, name) if vocabulary.maps(text)), None):
            meaning = vocabulary.meaning(mapped)
        else:
            meaning = vocabulary.meaning(stack[-1] if stack else "")
            meaning = replace(meaning, mapped=meaning.mapped and (len(stack) == 1 or bool(meaning.role)))
        for heading in map(vocabulary.meaning, reversed(stack[:-1])):
            if heading.rest:  # the name of a street, in which 'Truck' or 'L' means nothing
                heading = Meaning(direction=heading.direction, ignored=heading.ignored and not heading.direction)
            if not meaning.role and not (mapped and meaning.movement):
                meaning = meaning.within(heading)
        unique = name and uses[words(name)] == 1
        columns.append(Column(at, name if unique else position, stack[-2] if unique and stack[1:] else "", meaning))
    return columns


class Layout:
    """The columns of one table, by what they hold."""

    def __init__(self, table: Table, vocabulary: Vocabulary) -> None:
        self.table, self.vocabulary = table, vocabulary
        self.columns = _columns(table, vocabulary)
        sample = [cells for _, cells in table.body[:_SAMPLE_ROWS] if any(map(is_number, cells))]
        self._sample = [[cells[c.at] for cells in sample if cells[c.at : c.at + 1] > [""]] for c in self.columns]
        self.roles: dict[str, int] = {}
        self._find_roles()
        free = [column for column in self.columns if column.at not in self.roles.values()]
        self.labels = [column for column in free if self._is_label(column)]
        free = [column for column in free if column not in self.labels and not column.meaning.role]
        self.left_out = [column for column in free if column.meaning.ignored]
        free = [column for column in free if not column.meaning.ignored]
        self.counted = [column for column in free if self._is_counted(column)]
        self.totals = [column for column in free if column not in self.counted and _is_total(column.meaning)]
        self.others = [column for column in free if column not in (*self.counted, *self.totals)]
        self._meanings: dict[tuple[Meaning, tuple[str, ...]], list[Column]] = {}

    def _find_roles(self) -> None:
        """Choose a column for each role: the user's, or else by its cells and then by its name."""

        def mostly(column: Column, test: Callable[[str], object]) -> bool:
            cells = self._sample[column.at]
            return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

        def choose(role: str, candidates: Iterable[Column]) -> None:
            named = [column for column in self.columns if column.meaning.role == role]
            mapped = [column for column in named if column.meaning.mapped]
            by_cells = sorted(candidates, key=lambda column: column not in named)
            named = [column for column in named if role != "end" and self._could_be(role, column)]
            for column in (*mapped, *by_cells, *named):
                if column.at not in self.roles.values():
                    self.roles.setdefault(role, column.at)

        usable = [column for column in self.columns if not (column.meaning.ignored and column.meaning.mapped)]
        timed = [column for column in usable if mostly(column, is_moment)]
        choose("end", (column for column in timed if column.meaning.role in ("end", "to")))
        choose("time", timed)
        if "time" not in self.roles:
            choose("end", (column for column in usable if column.meaning.role == "end"))
        unnamed = [column for column in usable if not column.meaning.of_traffic and not column.meaning.ignored]
        choose("date", (c for c in unnamed if mostly(c, lambda cell: not cell.isdecimal() and split_moment(cell)[0])))
        choose("site", (c for c in usable if c.meaning.role == "site" and words(c.name).endswith("id")))
        for role in ("year", "month", "day", "hour", "minute"):
            choose(role, ())

    def _could_be(self, role: str, column: Column) -> bool:
        """Rule out a 'Period' that holds 'AM', or an 'Interval' that is always 15, as the time."""
        cells = self._sample[column.at]
        if role != "time" or "time" in words(column.name):
            return True
        return len(set(cells)) > 1 and all(cell[0].isdecimal() for cell in cells[:2])

    def _is_label(self, column: Column) -> bool:
        if column.meaning.role in _LABELS:
            return True
        meanings = [self.vocabulary.meaning(cell) for cell in set(self._sample[column.at]) if not is_number(cell)]
        known = [meaning for meaning in meanings if not meaning.rest and meaning.of_traffic and meaning.vehicles != ALL]
        return not (column.meaning.of_traffic or column.meaning.mapped) and 2 * len(known) > len(meanings)

    def _is_counted(self, column: Column) -> bool:
        meaning = column.meaning
        if meaning.turns or meaning.movement:
            return True
        if any(other.meaning.turns or other.meaning.movement for other in self.columns):
            return False
        return bool(self.labels) and (meaning.amount or meaning.of_traffic)

    @property
    def timed(self) -> bool:
        return bool(self.roles.keys() & {"time", "end", "hour"})

    def unread(self) -> list[Column]:
        """List the columns that have cells and are of no use."""
        return [column for column in sorted([*self.left_out, *self.others]) if self._sample[column.at]]

    def cell(self, role: str, cells: Cells) -> str:
        at = self.roles.get(role, len(cells))
        return cells[at] if at < len(cells) else ""

    def moment(self, cells: Cells) -> tuple[str, str]:
        """Find the date and the time of a row, as text. The time is a range if the row has an end too."""
        day, clock = split_moment(self.cell("time", cells))
        end_day, end = split_moment(self.cell("end", cells))
        if "time" not in self.roles:
            day, clock, end = end_day, end, ""
        if not clock and (hour := self.cell("hour", cells)) and "time" not in self.roles:
            clock = f"{hour}:{self.cell('minute', cells):0>2}" if hour.isdecimal() and len(hour) < 3 else hour
        if stated := self.cell("date", cells):
            day = day or split_moment(stated)[0] or stated
        elif not day and all(parts := [self.cell(role, cells) for role in ("year", "month", "day")]):
            day = "-".join(parts)
        return day, f"{clock}-{end}" if clock and end else clock

    def counted_under(self, section: Meaning, labels: tuple[str, ...]) -> list[Column]:
        """List the columns of counts, with what they mean in a row that has these labels."""
        if (section, labels) not in self._meanings:
            outer = section
            for column, label in zip(self.labels, labels, strict=True):
                outer = self._label(column, label).within(outer)
            columns = [column._replace(meaning=column.meaning.within(outer)) for column in self.counted]
            self._meanings[section, labels] = columns
        return self._meanings[section, labels]

    def _label(self, column: Column, label: str) -> Meaning:
        role = column.meaning.role
        meaning = self.vocabulary.meaning(label, role if role in ("from", "to") else "")
        # Two classes that the user calls 'car' are still two.
        return (
            replace(meaning, vehicles=words(label)) if meaning.mapped and meaning.vehicles not in ("", ALL) else meaning
        )

    def refuse_unknown(self, rows: Sequence[Cells], kinds: Collection[tuple[Meaning, tuple[str, ...]]]) -> None:
        """Refuse the names that leave vehicles unread. `kinds` are the sections and the labels that `rows` have."""
        unknown: dict[str, str] = {}
        for column in self.others:
            if _may_hold_vehicles([cells[column.at] for cells in rows if column.at < len(cells)]):
                unknown |= _proposal(column.name, column.meaning)
        for section, labels in kinds:
            named = [
                (self._label(column, label), column, label) for column, label in zip(self.labels, labels, strict=True)
            ]
            unclear = [(meaning, column, label) for meaning, column, label in named if _is_unclear(meaning) and label]
            for column in self.counted_under(section, labels):
                meaning = column.meaning
                complete = meaning.movement or (meaning.vehicles == ALL and not unclear and not meaning.turns)
                complete = complete or any(label.vehicles == ALL for label, _, _ in named)
                if meaning.ignored:
                    continue
                for label_meaning, label_column, label in unclear:
                    if not complete or label_column.meaning.role == "class":
                        unknown |= _proposal(label, label_meaning)
                if not complete and not unclear:
                    unknown |= _proposal((meaning.turns and column.heading) or column.name, meaning)
        if unknown:
            raise self.refusal(f"tsc cannot tell which vehicles are counted under {listed(list(unknown))}", unknown)
        if not self.counted:
            raise self.refusal("no column names a movement", {})
        self._refuse_overlaps()

    def _refuse_overlaps(self) -> None:
        """Refuse 'NBL trucks' or 'NBL 2019' beside 'NBL', since it may be a part of it."""
        overlaps = {}
        for column in self.counted:
            meaning = column.meaning
            for other in self.counted:
                if meaning.mapped or other.meaning.mapped or _way(other.meaning) != _way(meaning):
                    continue
                twice = other.meaning.vehicles == meaning.vehicles and other.at < column.at
                if twice or (not other.meaning.vehicles and meaning.vehicles not in ("", ALL)):
                    overlaps[column.name] = (
                        f"{meaning.direction}{''.join(meaning.turns)}{' truck' if meaning.heavy else ''}"
                    )
        if overlaps:
            raise InputError(
                f"{self.table.grid.name} has more than one column for a movement, and {listed(list(overlaps))} may be "
                f"a part of the other. To add them up, give {flag_for(overlaps)}. To leave one out, write skip for its "
                "meaning."
            )

    def refusal(self, cause: str, proposals: Mapping[str, str]) -> InputError:
        """Word a refusal that lists the columns, and shows the flag that explains them."""
        used = [column.name for column in self.columns if self._sample[column.at]]
        fix = "Replace each ? by a movement (NBL is northbound left), a direction (NB), a turn (L, T, R, U), DATE, "
        fix += "TIME, INTID, APPROACH, TURN, CLASS, COUNT, car, truck or skip."
        if proposals and "?" not in proposals.values():
            fix = "That takes a compass point for the side that traffic comes from. If it heads there, write NB for north."
        return InputError(
            f"{self.table.grid.name}: {cause}. Its columns are {listed(used, _MOST_NAMES)}. Say what the names mean "
            f"with {flag_for(proposals or dict.fromkeys(used[:_MOST_NAMES], '?'))}. {fix}"
        )


def _way(meaning: Meaning) -> tuple[object, ...]:
    return meaning.direction, meaning.turns, meaning.exit


def _is_total(meaning: Meaning) -> bool:
    return meaning.vehicles == ALL or (meaning.amount and bool(meaning.vehicles) and not meaning.direction)


def _is_unclear(meaning: Meaning) -> bool:
    return bool(meaning.side) or not (meaning.of_traffic or meaning.ignored)


def _may_hold_vehicles(cells: Sequence[str]) -> bool:
    """Tell whether these are mostly whole numbers, other than zeros and the numbers of the rows."""
    filled = [cell for cell in cells if any(map(str.isalnum, cell))]
    whole = [cell for cell in filled if re.fullmatch(r"\d+([,.' ]\d{3})*([.,]0+)?", cell)]
    numbering = len(cells) > 2 and any(cells == [*map(str, range(first, first + len(cells)))] for first in (0, 1))
    return 2 * len(whole) > len(filled) and any(cell.strip("0.,") for cell in whole) and not numbering


def _proposal(name: str, meaning: Meaning) -> dict[str, str]:
    return {meaning.side: direction_of(meaning.side, arriving=True)} if meaning.side else {name: "?"}


def flag_for(meanings: Mapping[str, str]) -> str:
    """Spell --columns for a shell."""
    pairs = (f"{_UNTYPED.sub(' ', name)}={meaning}" for name, meaning in meanings.items())
    return f'--columns "{",".join(pairs)}"'
