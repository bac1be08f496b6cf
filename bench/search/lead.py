"""`hill` against the best of the other strategies, from the results of `bediv compare`."""

import argparse
from pathlib import Path
from statistics import geometric_mean

from campaigns import ALPHA, print_table, read_csv

COLUMNS = {"b0": "B(0)", "b1": "B(1)", "b2": "B(2)", "valid_b1": "Valid B(1)",
           "valid_b2": "Valid B(2)", "well_tested": "Well tested",
           "diverse_valid": "Diverse valid", "mean_input_bytes": "Bytes"}


class Comparison:
    def __init__(self, folder: Path) -> None:
        self.medians = {(row["subject"], row["strategy"], row["measure"]): float(row["median"] or 0)
                        for row in read_csv(folder / "medians.csv")}
        self.p = {(row["subject"], row["against"], row["measure"]): float(row["p"])
                  for row in read_csv(folder / "tests.csv") if row["strategy"] == "hill"}
        self.subjects = list(dict.fromkeys(key[0] for key in self.medians))
        self.others = list(dict.fromkeys(key[1] for key in self.medians if key[1] != "hill"))

    def best(self, subject: str, measure: str) -> str:
        return max(self.others, key=lambda other: self.medians.get((subject, other, measure), 0))

    def ratio(self, subject: str, measure: str) -> float:
        return (self.medians[subject, "hill", measure]
                / self.medians[subject, self.best(subject, measure), measure])

    def cell(self, subject: str, measure: str) -> str:
        is_significant = self.p[subject, self.best(subject, measure), measure] < ALPHA
        return f"{self.ratio(subject, measure):.2f}" + ("\\*" if is_significant else "")


def print_lead(comparison: Comparison) -> None:
    means = (geometric_mean(comparison.ratio(subject, measure) for subject in comparison.subjects)
             for measure in COLUMNS)
    print_table(["Subject", *COLUMNS.values(), "Best in B(1)"],
                [*([subject, *(comparison.cell(subject, measure) for measure in COLUMNS),
                    f"`{comparison.best(subject, 'b1')}`"] for subject in comparison.subjects),
                 ["Geometric mean", *(f"{mean:.2f}" for mean in means), ""]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", type=Path, help="a folder that `bediv compare` wrote")
    parser.add_argument("--best-other", metavar="SUBJECT",
                        help="only name the best of the others in B(1) on this subject")
    arguments = parser.parse_args()
    comparison = Comparison(arguments.comparison)
    if arguments.best_other:
        print(comparison.best(arguments.best_other, "b1"))
    else:
        print_lead(comparison)


if __name__ == "__main__":
    main()
