"""Time gdstudio beside its peers, in one run: python tests/benchmarks [GROUP ...]"""

import importlib
import sys

GROUPS = ("engine", "maps", "tables", "window", "launch", "export", "scaling")


def main():
    print("| job | gdstudio | peer | ratio | target | |\n| --- | --- | --- | --- | --- | --- |")
    for group in sys.argv[1:] or GROUPS:
        for row in importlib.import_module(f"bench_{group}").rows():
            print(row, flush=True)


main()
