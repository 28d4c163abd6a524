import numpy as np

from tsc.controllers import greedy
from tsc.controllers.greedy import _BLOCKED_SHARE, _CLOSE, _FUTILE_SHARE


class Greedy(greedy.Greedy):
    def scores(self, traffic):
        layout, options = self.layout, self.options
        link, signal, queued, wait = traffic.link, traffic.signal, traffic.queued, traffic.wait
        service = self.weights.urgent_service.take(link, 0) * traffic.passes  # [travellers, P]
        current = (np.arange(len(link)), traffic.phase[signal])
        nearness = np.interp(traffic.distance, (options.near, options.near + options.far), (1, 0))
        weight = np.where(queued, 1 + wait / options.patience, nearness)
        scores = np.zeros((layout.count, layout.phases))
        if self.weights.any_coupled:
            pairs = ((traffic.onward_link >= 0) & (traffic.onward_distance <= traffic.distance + _CLOSE)).nonzero()[0]
            onward = traffic.onward_link[pairs]
            second, released = onward // layout.links, service[current][pairs] > 0
            np.add.at(scores, second, self.weights.service[onward] * (options.pull * released * weight[pairs])[:, None])
            weight[pairs] *= np.where(self.weights.service[onward, traffic.phase[second]], 1, _FUTILE_SHARE)
        stuck = np.minimum(wait, traffic.elapsed[signal]) > options.stuck
        service[current] *= np.where(queued, np.where(stuck, _FUTILE_SHARE, 1), self.weights.momentum[signal])
        weight *= np.interp(traffic.room.take(link), (0, options.min_room), (_BLOCKED_SHARE, 1))
        np.add.at(scores, signal, service * weight[:, None])
        return scores
