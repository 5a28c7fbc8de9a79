"""Presents results as a table and as JSON."""

import statistics
from dataclasses import asdict, dataclass

from .run import Results
from .suite import RUNTIMES


@dataclass(frozen=True)
class Summary:
    rows: int
    geometric_mean: float
    median: float
    worst: float
    worst_case: str


@dataclass(frozen=True)
class Ratio:
    numerators: tuple[str, ...]
    """Of these, the fastest counts."""
    denominator: str

    @property
    def label(self) -> str:
        above = RUNTIMES[self.numerators[0]] if len(self.numerators) == 1 else "faster"
        return f"{above}/{RUNTIMES[self.denominator]}"

    def of(self, case: str, results: Results) -> float | None:
        times = [results.best(case, runtime) for runtime in self.numerators]
        above = min(filter(None, times), default=None)
        below = results.best(case, self.denominator)
        return above / below if above and below else None

    def summarize(self, cases: list[str], results: Results) -> Summary | None:
        values = {case: v for case in cases if (v := self.of(case, results))}
        if not values:
            return None
        worst_for_ferry = max if self.numerators == ("ferry",) else min
        worst = worst_for_ferry(values, key=values.__getitem__)
        return Summary(
            rows=len(values),
            geometric_mean=statistics.geometric_mean(values.values()),
            median=statistics.median(values.values()),
            worst=values[worst],
            worst_case=worst,
        )


RATIOS = [
    Ratio(("llvm",), "ferry"),
    Ratio(("gcc",), "ferry"),
    Ratio(("llvm", "gcc"), "ferry"),
    Ratio(("ferry",), "cuda"),
]


def figure(value: float | None, decimals: int) -> str:
    if value is None:
        return "-"
    return f"{value:,.{decimals if value < 100 else 0}f}"


def align(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]


@dataclass(frozen=True)
class Report:
    titles: dict[str, str]
    headline: list[str]
    runtimes: list[str]
    results: Results
    shrink: int

    def ratios(self) -> list[Ratio]:
        present = set(self.runtimes)
        return [r for r in RATIOS if {*r.numerators, r.denominator} <= present]

    def summaries(self) -> dict[str, Summary]:
        return {
            ratio.label: summary
            for ratio in self.ratios()
            if (summary := ratio.summarize(self.headline, self.results))
        }

    def cell(self, case: str, runtime: str) -> str:
        failure = self.results.failures.get((case, runtime))
        if failure:
            return failure.kind.upper()
        return figure(self.results.best(case, runtime), 1)

    def table(self) -> list[str]:
        ratios = self.ratios()
        rows = [["us per call", *(RUNTIMES[runtime] for runtime in self.runtimes)]]
        rows[0] += [ratio.label for ratio in ratios]
        for case in self.titles:
            times = [self.cell(case, runtime) for runtime in self.runtimes]
            quotients = [figure(ratio.of(case, self.results), 2) for ratio in ratios]
            rows.append([case, *times, *quotients])
        return align(rows)

    def notes(self) -> list[str]:
        cases_by_note: dict[tuple[str, str], list[str]] = {}
        for (case, runtime), failure in self.results.failures.items():
            cases_by_note.setdefault((runtime, failure.reason), []).append(case)
        notes = [
            f"{RUNTIMES[runtime]} failed {', '.join(cases)}: {reason}"
            for (runtime, reason), cases in cases_by_note.items()
        ]
        notes += [f"{RUNTIMES[r]} said: {s}" for r, s in self.results.remarks.items()]
        if self.shrink > 1:
            notes.append(f"Sizes were divided by {self.shrink}: this was only a test.")
        return notes

    def text(self) -> str:
        summaries = [
            f"{label} over {s.rows} of {len(self.headline)} rows: "
            f"geometric mean {s.geometric_mean:.2f}, median {s.median:.2f}, "
            f"worst {s.worst:.2f} ({s.worst_case})"
            for label, s in self.summaries().items()
        ]
        sections = [self.table(), summaries, self.notes()]
        return "\n\n".join("\n".join(lines) for lines in sections if lines)

    def case_json(self, case: str) -> dict[str, object]:
        entry: dict[str, object] = {"title": self.titles[case]}
        for runtime in self.runtimes:
            if failure := self.results.failures.get((case, runtime)):
                entry[runtime] = {"failure": asdict(failure)}
            elif rounds := self.results.rounds.get((case, runtime)):
                entry[runtime] = {"us": min(rounds), "rounds": rounds}
        return entry

    def json(self) -> dict[str, object]:
        return {
            "shrink": self.shrink,
            "cases": {case: self.case_json(case) for case in self.titles},
            "summary": {label: asdict(s) for label, s in self.summaries().items()},
            "remarks": self.results.remarks,
        }
