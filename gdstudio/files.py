"""Reading and writing users' files."""

import errno
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from gdstudio import limits
from gdstudio.errors import InputError, quote
from gdstudio.i18n import N_, _

# A table has too few letters to tell rarer encodings apart: allowed all, chardet takes £ for Thai.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")

# The system's commonest reasons, which it gives in English whatever the language.
N_("No such file or directory")
N_("Permission denied")
N_("Read-only file system")
N_("No space left on device")
N_("Is a directory")


def read_file(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            message = _("{name} is larger than the limit of {size} MB. Open a part of it.")
            raise InputError(message.format(name=quote(path.name), size=limit // 10**6))
        return path.read_bytes()
    except OSError as error:
        message = _("Cannot read {name}: {reason}. Check the file's name and folder.")
        raise InputError(message.format(name=quote(path.name), reason=_(error.strerror or ""))) from error


def as_text(content: bytes, name: str) -> "io.TextIOWrapper[io.BytesIO]":
    import chardet

    encoding = chardet.detect(content, max_bytes=limits.SCENE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        message = _("{name} is neither text nor a workbook. Save it as CSV or xlsx.")
        raise InputError(message.format(name=quote(name)))
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")


class Drafts:
    """Files that take their places at the end, the first last. A failure harms none that was there."""

    def __init__(self) -> None:
        self.paths: list[Path] = []
        self._drafts: list[Path] = []

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        self.paths.append(path)
        target = path.resolve()
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        self._drafts.append(draft := target.with_name(f".gdstudio-{secrets.token_hex(6)}.tmp"))
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and os.name != "nt":  # there it would only make the draft impossible to delete
            shutil.copymode(target, draft)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        waiting = list(self.paths)  # the last is the one that an error is about
        try:
            while error is None and waiting:
                self._drafts[len(waiting) - 1].replace(waiting[-1].resolve())
                waiting.pop()
        except OSError as late:
            error = late
        finally:
            for draft in self._drafts:
                with suppress(OSError):
                    draft.unlink()
        if isinstance(error, OSError) and waiting:
            message = _(
                "Cannot write {name}: {reason}. Close it if it is open, or choose another name or folder."
            )
            raise InputError(
                message.format(name=quote(waiting[-1].name), reason=_(error.strerror or ""))
            ) from error


def write_file(path: Path, content: bytes) -> None:
    with Drafts() as drafts, drafts.open(path) as file:
        file.write(content)
