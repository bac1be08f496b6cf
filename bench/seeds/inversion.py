"""How many of a generator's own fresh inputs the inverter turns back into choices, and how fast."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from campaigns import output_of, print_table, spread
from input_logs import Run, run_logged


def invert(harness: Path, name: str, text: bytes) -> Run:
    """Its time is that of the whole command."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(text)
        file.flush()
        return run_logged(harness, "test", name, "--seeds", file.name, "--runs=1", "--seed=1")


def row_of(harness: Path, name: str, count: int, seed: int) -> list[str]:
    texts = run_logged(harness, "sample", name, "-n", count, f"--seed={seed}", "--damage=0").inputs
    runs = [invert(harness, name, text) for text in texts]
    inverted = sum(run.structures == 1 and text in run.inputs for run, text in zip(runs, texts))
    milliseconds = [1000 * run.seconds for run in runs]
    return [f"`{name}`", spread([len(text) for text in texts], ",.0f"),
            f"{inverted / len(texts):.1%}", f"{median(milliseconds):,.0f}",
            f"{max(milliseconds):,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harnesses", type=Path, nargs="+", help="that log their inputs")
    parser.add_argument("--inputs", type=int, default=500, help="of each property")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    for harness in arguments.harnesses:
        print_table(["Generator", "Bytes", "Inverted", "Median ms", "Longest ms"],
                    [row_of(harness.resolve(), name, arguments.inputs, arguments.seed)
                     for name in output_of(harness, "list").split()])


if __name__ == "__main__":
    main()
