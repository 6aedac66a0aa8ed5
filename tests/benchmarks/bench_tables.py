import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import row, seconds, within

import gdstudio

PEAK_MEMORY = """
import re, sys, gdstudio
gdstudio.export(gdstudio.run(sys.argv[1]), sys.argv[1] + ".png")
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def million_rows(logistic):
    random = np.random.default_rng(2)
    x = random.standard_normal((1_000_000, 9)) * random.uniform(1, 50, 9)
    y = x @ (random.standard_normal(9) / 50) + random.standard_normal(len(x))
    return np.column_stack([x, y > 0 if logistic else y])


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for model in ("linear", "logistic"):
            path = Path(folder) / f"{model}.csv"
            np.savetxt(
                path,
                million_rows(model == "logistic"),
                "%.6g",
                ",",
                header=",".join("abcdefghiy"),
                comments="",
            )
            theirs = seconds(lambda turn, path=path: np.loadtxt(path, delimiter=",", skiprows=1), 3)
            ours = seconds(lambda turn, path=path: gdstudio.run(path, steps=0), 3)
            yield within(
                f"open 1,000,000 x 10 and find the optimum: {model}", ours, "numpy.loadtxt", theirs, 3
            )
            if sys.platform == "linux":
                peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path])) / 1024
                yield row(
                    "peak memory to open, fit and draw it",
                    f"{peak:.0f} MB",
                    target="under 1 GB",
                    met=peak < 1000,
                )
        lines = path.read_text().splitlines()
        lines[1::100] = ["NA" + line[line.index(",") :] for line in lines[1::100]]
        path.write_text("\n".join(lines))
        yield within(
            "the same with a missing value in every 100 rows",
            seconds(lambda turn: gdstudio.run(path, steps=0), 3),
            "numpy.loadtxt on the clean file",
            theirs,
        )
