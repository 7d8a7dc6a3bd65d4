"""Minimum-cost flow by successive shortest paths, on a graph that is unfolded only where needed.

SciPy's solvers take longer to import than a whole answer may, and need every edge listed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush

Edges = Callable[[int], Iterable[tuple[int, int]]]


class Network:
    """Nodes are numbers. `edges` gives a node's successors with their costs, none negative.

    Edges have no limit; `room` is how much each final node can take.
    """

    def __init__(self, edges: Edges, room: list[int]) -> None:
        self._edges = edges
        self._room = room
        self._potential = [0] * len(room)
        # For each node, the flow and the cost on every edge into it that is in use.
        self._inflow: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)

    def send(self, source: int, amount: int, cheapest: tuple[int, int] | None = None) -> None:
        """Send the amount as cheaply as can be, rerouting earlier flow where that is cheaper.

        The source's `cheapest` edge, if the caller knows it, often saves the search.
        """
        if cheapest:
            amount -= self._send_straight(source, amount, *cheapest)
        while amount:
            path = self._cheapest_path(source)
            end = path[0][1]
            undone = (self._inflow[a][b][0] for a, b, cost in path if cost is None)
            sent = min(amount, self._room[end], *undone)
            for a, b, cost in path:
                if cost is not None:
                    self._inflow[b].setdefault(a, [0, cost])[0] += sent
                elif self._inflow[a][b][0] == sent:
                    del self._inflow[a][b]
                else:
                    self._inflow[a][b][0] -= sent
            self._room[end] -= sent
            amount -= sent

    def origins(self, node: int) -> list[int]:
        """Where each unit of a node's flow comes from."""
        return [origin for origin, (flow, _) in self._inflow[node].items() for _ in range(flow)]

    def _send_straight(self, source: int, amount: int, through: int, cost: int) -> int:
        """No path beats the cheapest edge, when a free edge goes on from it to a node with room."""
        if self._potential[through]:
            return 0
        for end, more in self._edges(through):
            if not more and (sent := min(amount, self._room[end])):
                self._inflow[through][source] = [sent, cost]
                self._inflow[end].setdefault(through, [0, 0])[0] += sent
                self._room[end] -= sent
                self._potential[source] = -cost
                return sent
        return 0

    def _cheapest_path(self, source: int) -> list[tuple[int, int, int | None]]:
        """Dijkstra's search to the nearest node with room. A step without a cost undoes flow."""
        potential, room, inflow = self._potential, self._room, self._inflow
        reached = {source: 0}
        via: dict[int, tuple[int, int | None]] = {}
        settled = []
        queue = [(0, False, 0, source)]  # among equals: a node with room, then the latest found
        while True:
            distance, _, _, node = heappop(queue)
            if distance > reached[node]:
                continue
            if room[node]:
                break
            settled.append(node)
            base, age = distance + potential[node], -len(settled)
            for after, cost in self._edges(node):
                further = base + cost - potential[after]
                if further < reached.get(after, further + 1):
                    reached[after], via[after] = further, (node, cost)
                    heappush(queue, (further, not room[after], age, after))
            for before, (_, cost) in inflow[node].items():
                further = base - cost - potential[before]
                if further < reached.get(before, further + 1):
                    reached[before], via[before] = further, (node, None)
                    heappush(queue, (further, True, age, before))
        for passed in settled:
            potential[passed] += reached[passed] - distance
        path = []
        while node != source:
            path.append((via[node][0], node, via[node][1]))
            node = via[node][0]
        return path
