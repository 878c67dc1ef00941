"""One line of the table that `make bench` prints."""

import json
from dataclasses import asdict, dataclass


@dataclass
class Row:
    work: str
    unit: str  # more is better if it is empty or ends in "/s", less otherwise
    ours: float
    peer: str = ""
    theirs: float | None = None
    check: str = ""  # a few words on both sides' answers, with their figures
    agrees: bool = True

    @property
    def ratio(self) -> float | None:
        """How many times better Riposte is."""
        if self.theirs is None:
            return None
        more_is_better = not self.unit or self.unit.endswith("/s")
        above, below = (self.ours, self.theirs) if more_is_better else (self.theirs, self.ours)
        return above / below if below else None

    def report(self) -> None:
        """Hands the row to run.py, which keeps each line of standard output that is a row."""
        print(json.dumps(asdict(self), default=float), flush=True)
