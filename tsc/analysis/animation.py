"""Pictures of a running episode, and a GIF of them, without a display."""

import io
from functools import cached_property
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image

from tsc.analysis.maps import ROAD, draw_lanes, driven_lanes
from tsc.analysis.style import COLOURS, shorten, styled
from tsc.arrays import Array
from tsc.errors import InputError
from tsc.scenario.roads import Roads
from tsc.sim.episode import Episode
from tsc.sim.site import Site
from tsc.store.files import write_atomically

_LAMPS = dict.fromkeys("GgOo", "#009E73") | dict.fromkeys("yYu", "#F0C000")  # all others are red
_RED = "#C02000"
_MARGIN_METRES = (110.0, 70.0)
_FRAME_MILLISECONDS = 120
_INCHES = 8.0  # of the longer side


class Camera:
    """A view of the area around the controlled signals. The roads are drawn once, and the traffic in each frame."""

    @styled()
    def __init__(self, roads: Roads, site: Site, caption: str) -> None:
        self._site, self._label = site, caption
        places = np.array([signal.position for signal in site.signals])
        low, high = places.min(0) - _MARGIN_METRES, places.max(0) + _MARGIN_METRES
        size = (high - low) / (high - low).max() * _INCHES
        metre = _INCHES * 72 / (high - low).max()  # in points
        figure = Figure(figsize=(max(size[0], 5), size[1] + 0.3), dpi=100)
        self._canvas = FigureCanvasAgg(figure)
        axes = self._axes = figure.add_axes((0, 0, 1, size[1] / (size[1] + 0.3)))
        draw_lanes(axes, roads, driven_lanes(roads), color=ROAD, linewidth=max(3.3 * metre, 0.6))
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()
        ends = [np.array(roads.lanes[a.lane].points()[-2:]) for signal in site.signals for a in signal.approaches]
        length = max(2.5, 3 / metre)
        bars = [(end, end + (end - before) / (np.linalg.norm(end - before) or 1) * length) for before, end in ends]
        self._lamps = LineCollection(bars, linewidths=max(3.2 * metre, 2), animated=True)
        axes.add_collection(self._lamps)
        self._vehicles = axes.scatter([], [], s=max(3 * metre, 2) ** 2, linewidths=0, animated=True)
        self._caption = figure.text(0.01, 1 - 0.2 / (size[1] + 0.3), "", animated=True)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    def frame(self, episode: Episode) -> Array:
        """Draw the lamps and vehicles as they are now, as [height, width, 3] bytes of red, green and blue."""
        places = np.array(episode.reader.places()).reshape(-1, 3)  # x, y, and whether it stands
        colours = []
        for signal in self._site.signals:
            state = episode.reader.lamps(signal.id)
            for approach in range(len(signal.approaches)):
                shown = [state[link.position] for link in signal.links if link.approach == approach]
                colours.append(next((colour for letter, colour in _LAMPS.items() if letter in shown), _RED))
        standing = places[:, 2] > 0
        self._lamps.set_color(colours)
        self._vehicles.set_offsets(places[:, :2])
        self._vehicles.set_color(["#222222" if stands else COLOURS[0] for stands in standing])
        self._caption.set_text(
            f"{self._label}   {episode.time - self._site.scenario.begin:.0f} s   standing (black): {sum(standing)}"
        )
        self._canvas.restore_region(self._background)
        for artist in (self._lamps, self._vehicles, self._caption):
            self._axes.draw_artist(artist)
        return np.asarray(self._canvas.buffer_rgba())[..., :3].copy()


class Animation:
    """An observer that keeps a frame of each second from `start` on."""

    period = 1.0

    def __init__(self, roads: Roads, site: Site, start: float, label: str) -> None:
        self._view = (roads, site, f"{shorten(label, 40)} on {site.scenario.name}")
        self._start = start
        self._frames: list[Image.Image] = []

    @cached_property
    def _camera(self) -> Camera:
        return Camera(*self._view)

    def __getstate__(self) -> dict[str, object]:
        """Leave the camera in the episode's process."""
        return {name: value for name, value in vars(self).items() if name != "_camera"}

    def observe(self, episode: Episode) -> None:
        """Keep a frame of this moment, if the start has come."""
        if episode.time >= self._start:
            self._frames.append(Image.fromarray(self._camera.frame(episode)).quantize(64, Image.Quantize.FASTOCTREE))

    def save(self, file: Path) -> None:
        """Write the frames as a GIF that loops."""
        content = io.BytesIO()
        self._frames[0].save(
            content, "GIF", save_all=True, append_images=self._frames[1:], duration=_FRAME_MILLISECONDS, loop=0
        )
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, content.getvalue())
        except OSError as error:
            raise InputError(f"{file} cannot be written ({error.strerror}). Give --gif another path.") from None
