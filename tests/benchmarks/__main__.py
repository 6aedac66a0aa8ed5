"""Time gdstudio beside its peers, in one run: python tests/benchmarks [GROUP ...]"""

import importlib
import multiprocessing
import sys

GROUPS = ("engine", "maps", "tables", "window", "launch", "export", "scaling")


def print_rows(group):
    for row in importlib.import_module(f"bench_{group}").rows():
        print(row, flush=True)


if __name__ == "__main__":
    print("| job | gdstudio | peer | ratio | target | |\n| --- | --- | --- | --- | --- | --- |", flush=True)
    for name in sys.argv[1:] or GROUPS:
        # A process each: a child's peak memory would count that of a parent which has loaded torch.
        (worker := multiprocessing.get_context("fork").Process(target=print_rows, args=[name])).start()
        worker.join()
        if worker.exitcode:
            sys.exit(f"The {name} benchmark failed.")
