"""The results of `bediv compare` as Markdown."""

import argparse
from pathlib import Path

from campaigns import ALPHA, print_table, read_csv

COLUMNS = {"runs": "Runs", "diverse_valid": "Diverse valid", "diverse_valid_share": "Share",
           "b0": "B(0)", "b1": "B(1)", "b2": "B(2)", "well_tested": "Well tested",
           "mean_input_bytes": "Bytes", "stability": "Stable"}
SHARES = {"diverse_valid_share", "stability"}
TESTED = {"diverse_valid", "b0", "b1", "b2"}


def print_medians(comparison: Path, baseline: str) -> None:
    """An arrow marks a figure that differs significantly from the baseline's."""
    medians = {(row["subject"], row["strategy"], row["measure"]): float(row["median"] or "nan")
               for row in read_csv(comparison / "medians.csv")}
    arrows = {(row["subject"], row["strategy"], row["measure"]): " ↑" if float(row["a12"]) > 0.5
              else " ↓" for row in read_csv(comparison / "tests.csv")
              if row["against"] == baseline and row["measure"] in TESTED
              and float(row["p"]) < ALPHA}
    arms = dict.fromkeys(key[:2] for key in medians)
    print_table(["Subject", "Strategy", *COLUMNS.values()],
                ([subject if strategy == baseline else "", f"`{strategy}`",
                  *(format(medians[subject, strategy, key], ".1%" if key in SHARES else ",.0f")
                    + arrows.get((subject, strategy, key), "") for key in COLUMNS)]
                 for subject, strategy in arms))


def print_failures(comparison: Path) -> None:
    rows = read_csv(comparison / "failures.csv")
    strategies = dict.fromkeys(row["strategy"] for row in rows)
    cells = {(row["subject"], row["failure"], row["strategy"]):
             f"{float(row['mean_seconds']):.1f} s, {row['found']} of {row['trials']}"
             for row in rows if row["mean_seconds"]}
    print_table(["Subject", "Failure", *(f"`{name}`" for name in strategies)],
                ([subject, f"`{failure}`",
                  *(cells.get((subject, failure, name), "–") for name in strategies)]
                 for subject, failure in sorted({key[:2] for key in cells})))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", type=Path, help="a folder that `bediv compare` wrote")
    parser.add_argument("--failures", action="store_true", help="leave out the medians")
    arguments = parser.parse_args()
    if not arguments.failures:
        print_medians(arguments.comparison, "random")
    print_failures(arguments.comparison)


if __name__ == "__main__":
    main()
