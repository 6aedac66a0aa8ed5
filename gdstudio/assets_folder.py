"""Where the fonts, the built-ins and the translations are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries assets/ inside the package; a checkout has it alongside.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
