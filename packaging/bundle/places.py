"""Where the bundle's parts come from and go to."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "build" / "bundle"
ICONS = WORK / "icons"
KERNELS = WORK / "kernels"
LICENCES = WORK / "licences"
FROZEN = WORK / "frozen"
DIST = ROOT / "dist"
FOLDER = DIST / "gdstudio"
