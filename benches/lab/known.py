"""The battle of known.ron, solved by icepool. Prints A's chance to win, and the seconds it took."""

import time

from icepool import Die, d  # type: ignore[import-untyped]

# Enough to leave under 1e-14 unresolved.
ROUNDS = 30

start = time.perf_counter()
a_blow = Die([d(6) + 2, 0], times=[8, 2]).simplify()
b_blow = Die([d(8), 0], times=[9, 1]).simplify()
# Neither side's blows depend on the other's, so each is counted alone: far faster than a joint state.
a_wins = a_blow.time_to_sum(36, max_time=ROUNDS) <= b_blow.time_to_sum(30, max_time=ROUNDS)
print(float(a_wins.probability(True)), time.perf_counter() - start)
