"""The benchmark. It prints the tables of docs/performance.md.

ADABOOST_DATA=FOLDER python tests/bench/run.py [SECTION ...] [--repeats N] [--case NAME]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

for library in ("OMP", "OPENBLAS", "MKL"):  # before numpy loads
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])  # for the commands that it starts
sys.path.insert(0, os.environ["PYTHONPATH"])

import commands  # noqa: E402
import fitting  # noqa: E402
import predicting  # noqa: E402
from cases import CASES  # noqa: E402


def script(name):
    return lambda args: subprocess.run([sys.executable, Path(__file__).with_name(name)], check=True)


SECTIONS = {
    "stumps": fitting.stumps,
    "learners": fitting.learners,
    "rarer-learners": fitting.rarer_learners,
    "many-classes": fitting.many_classes,
    "regression": fitting.regression,
    "estimators": fitting.estimators,
    "samme-r": fitting.samme_r,
    "pypy": fitting.pypy,
    "jobs": fitting.jobs,
    "scaling": fitting.scaling,
    "prediction": predicting.prediction,
    "start-up": commands.start_up,
    "memory": commands.memory,
    "commands": commands.everyday,
    "audit": script("audit_speed.py"),
    "exported-c": script("exported_c.py"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--case", action="append", choices=CASES)
    arguments = parser.parse_args()
    for section in arguments.sections or SECTIONS:
        SECTIONS[section](arguments)
