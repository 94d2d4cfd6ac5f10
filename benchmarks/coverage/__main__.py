"""Simulates how often intervals cover and tests raise false alarms, and writes the tables of docs/coverage.md."""

import argparse
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

import of_comparisons
import of_counts
import of_scores

import evalwidgets as ew

PAGE = Path(__file__).parents[2] / "docs" / "coverage.md"
STUDIES = of_scores.STUDIES | of_counts.STUDIES | of_comparisons.STUDIES


def main() -> None:
    """Run the studies named, print every cell, and replace their sections of the page."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STUDIES, default=STUDIES, help="the studies to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, help="trials a cell, in place of each study's own number")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ew.EvaluationWarning)  # Small samples may have an AUC below 0.5.
    for name in options.only:
        study, start = replace(STUDIES[name], trials=options.trials or STUDIES[name].trials), time.process_time()
        results = study.run(options.seed)
        print(results.round(4).assign(study=name).to_csv(sep="\t", header=False, index=False), end="", flush=True)
        print(f"{name}: {time.process_time() - start:.0f} s", file=sys.stderr)
        introduction, *written = PAGE.read_text(encoding="utf-8").split("\n## ")
        sections = {text.partition("\n")[0]: text for text in written}
        sections[study.title] = study.section(results, options.seed)
        ordered = [sections[each.title] for each in STUDIES.values() if each.title in sections]
        PAGE.write_text("\n## ".join([introduction, *ordered]), encoding="utf-8")


if __name__ == "__main__":
    main()
