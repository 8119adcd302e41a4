"""How far a row's rate may move between two runs without meaning anything."""

import re
from enum import Enum

from graybench.shootout.ranking.rows import Row

CPU_TOLERANCE = 0.05
WALL_TOLERANCE = 0.15
# What it takes to tell close rivals apart, among writers to a pipe or an unsynced file.
CLOSE_TOLERANCE = 0.07
ROUGH_ABOVE = 0.10  # A figure with more noise than this is called rough.


class Kind(Enum):
    CPU = "Rows on one CPU"
    THREADED = "Threaded rows"
    SINK = "Rows to a pipe or a file"

    @property
    def tolerance(self) -> float:
        """How far such a row moves between runs by noise alone, which its interval cannot show."""
        return CPU_TOLERANCE if self is Kind.CPU else WALL_TOLERANCE


def is_synced(row: Row) -> bool:
    return "/synced/" in row.entry.name


def kind_of(row: Row) -> Kind:
    if re.search("/(pipe|file|synced)/", row.entry.name):
        return Kind.SINK
    return Kind.THREADED if row.threads > 1 else Kind.CPU
