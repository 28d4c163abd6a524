import numpy as np

from tsc.sensing import traffic


class Traffic(traffic.TrueTraffic):
    @property
    def passes(self):
        layout, distance = self.layout, self.distance[:, None]
        first_red = np.full((layout.count * layout.approaches, layout.phases), np.inf)
        np.minimum.at(first_red, self.approach, np.where(layout.flat_service[self.link] > 0, np.inf, distance))
        return distance < first_red[self.approach]

    @property
    def room(self):
        layout, exits = self.layout, self._reading.exits
        tail = np.full(len(layout.exit_lanes) + 1, 100.0)
        np.minimum.at(tail, np.array(exits[::2], np.intp), exits[1::2])
        return (tail[layout.exit_lane] + layout.exit_offset).min(0)

    def best(self, scores):
        scores = np.where(self.mask, scores, -np.inf)
        stays = scores[self.layout.rows, self.phase] >= scores.max(1)
        return np.where(stays, self.phase, scores.argmax(1))
