import numpy as np

from tsc.policies import guard
from tsc.policies.guard import _LONGEST_HOLD, _OVERDUE


class GridlockRules(guard.GridlockRules):
    def choose(self, traffic, scores, wanted=None):
        """[S, P] to [S]. The phases that the controller `wanted` come first, which settles ties as it did."""
        mask = traffic.mask
        if wanted is not None:
            first = np.nextafter(np.where(mask, scores, -np.inf).max(1, keepdims=True), np.inf)
            scores = np.where(np.arange(mask.shape[1]) == np.reshape(wanted, (-1, 1)), first, scores)
        for allowed in (self._clear(traffic), self._overdue(traffic)):
            mask = np.where((mask & allowed).any(1, keepdims=True), mask & allowed, mask)
        scores = np.where(mask, scores, -np.inf)
        for road in self._roads:
            road.untangle(traffic, scores)
        return scores.argmax(1)

    def _clear(self, traffic):
        """One who stands in the junction with nobody to yield to is held up. A green across it could close a ring."""
        now = (traffic.layout.rows, traffic.phase)
        held_up = (traffic.inside > 0) & ~self._junctions.yields[now]
        self._blocked_since = np.where(held_up.any(1), np.minimum(self._blocked_since, traffic.time), np.inf)
        held_up &= (traffic.time - self._blocked_since < _LONGEST_HOLD)[:, None]
        crossing = (held_up[:, None] @ traffic.layout.foes)[:, 0] & ~self._junctions.green[now]
        return ~(self._junctions.green & crossing[:, None]).any(2)

    @staticmethod
    def _overdue(traffic):
        """Whoever has stood very long gets a green, or if no phase would let it cross, the first in its lane does."""
        allowed, wait = np.ones_like(traffic.mask), traffic.wait
        late = ((wait >= _OVERDUE[0]) & (wait < _OVERDUE[1])).nonzero()[0]
        for at in late[wait[late].argsort()]:  # each signal's longest wait comes last
            lane = (traffic.approach == traffic.approach[at]).nonzero()[0]
            served = at if traffic.passes[at].any() else lane[traffic.distance[lane].argmin()]
            allowed[traffic.signal[at]] = traffic.passes[served]
        return allowed
