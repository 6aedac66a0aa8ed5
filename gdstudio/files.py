"""Finding the shipped assets, and reading and writing users' files."""

import io
import os
import shutil
from pathlib import Path

from gdstudio import limits
from gdstudio.errors import InputError, quote
from gdstudio.i18n import _

_PACKAGE = Path(__file__).parent
# A wheel carries assets/ inside the package; a checkout has it alongside.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"

# A table has too few letters to tell rarer encodings apart: allowed all, chardet takes £ for Thai.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")


def read_file(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            message = _("{name} is larger than the limit of {size} MB. Open a part of it.")
            raise InputError(message.format(name=quote(path.name), size=limit // 10**6))
        return path.read_bytes()
    except OSError as error:
        message = _("Cannot read {name}: {reason}. Check the file's name and folder.")
        raise InputError(message.format(name=quote(path.name), reason=error.strerror)) from error


def as_text(content: bytes, name: str) -> "io.TextIOWrapper[io.BytesIO]":
    import chardet

    encoding = chardet.detect(content, max_bytes=limits.SCENE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        message = _("{name} is neither text nor a workbook. Save it as CSV or xlsx.")
        raise InputError(message.format(name=quote(name)))
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")


def write_file(path: Path, content: bytes) -> None:
    """Write all of `content` or nothing: a failure leaves an existing file as it was."""
    target = path.resolve()
    draft = target.with_name(f".gdstudio-{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        message = _("Cannot write {name}: {reason}. Choose another name or folder.")
        raise InputError(message.format(name=quote(path.name), reason=error.strerror)) from error
