"""Reads the JSON of `matchups`, and prints the pick rates that nashpy finds for its matrix."""

import json
import sys

import nashpy  # type: ignore[import-untyped]

# Trying every vertex shares no method with a linear program, but takes too long for more entrants.
MOST_ENUMERATED = 6

matchups = json.load(sys.stdin)
wins = [[cell["wins"] if cell else 0 for cell in row] for row in matchups["matrix"]]
places = range(len(wins))
game = nashpy.Game([[(wins[a][b] - wins[b][a]) / matchups["trials"] for b in places] for a in places])
shares, _ = next(game.vertex_enumeration()) if len(wins) <= MOST_ENUMERATED else game.linear_program()
print(*shares)
