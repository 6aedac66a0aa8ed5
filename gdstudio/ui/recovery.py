"""Keeps a copy of unsaved work on disk, so that the next start can offer it back after a crash."""

import json
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from gdstudio.errors import InputError
from gdstudio.files import Drafts, write_file
from gdstudio.i18n import _
from gdstudio.progress import Progress
from gdstudio.scene.file import load
from gdstudio.scene.writing import as_bytes
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.store import Store
from gdstudio.ui.unsaved import Content

_AFTER = 1_000  # milliseconds
_LIST = "files.json"


def _home() -> Path:
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        / "gdstudio"
        / "recovery"
    )


def _lock_on(folder: Path) -> QLockFile:
    """It can be taken only when the process that held it has gone."""
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


def _adopt_draft() -> None:
    """Release 0.1.0 kept one scene, beside where these folders now are."""
    draft, folder = _home().with_name("unsaved.toml"), _home() / "draft"
    if draft.exists():
        with suppress(InputError, OSError):
            folder.mkdir(parents=True, exist_ok=True)
            write_file(folder / "0.toml", as_bytes(load(draft), folder))
            write_file(folder / _LIST, json.dumps({"0.toml": ""}).encode())
            draft.unlink()


def orphans() -> list[Path]:
    """The folders that windows left behind without closing, the latest last."""
    _adopt_draft()
    folders = [
        each.parent for each in sorted(_home().glob(f"*/{_LIST}"), key=lambda each: each.stat().st_mtime)
    ]
    return [folder for folder in folders if _lock_on(folder).tryLock(0)]


def recover(folder: Path, progress: Progress) -> list[tuple[Content, Path | None]]:
    """Each with the file that it came from."""
    origins = json.loads((folder / _LIST).read_bytes())
    return [
        (load(folder / name, progress), Path(origin) if origin else None) for name, origin in origins.items()
    ]


def discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._folder, self._worker = store, _home() / secrets.token_hex(6), Worker("recovery")
        self._lock, self._kept = _lock_on(self._folder), object()
        self._superseded: list[Path] = []
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_AFTER)
        self._timer.timeout.connect(self.keep)
        for signal in (store.changed, store.looked):
            signal.connect(self.keep_soon)
        self.keep_soon()

    def keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def supersede(self, folder: Path) -> None:
        """Its work is open again. It goes once that is safe in this window's own folder."""
        self._superseded.append(folder)
        self._kept = None
        self.keep()

    def keep(self) -> None:
        work = [(content, document.path) for document, content in self._store.unsaved.work.items()]
        if work != self._kept:
            self._kept, old = work, list(self._superseded)
            self._worker.submit(lambda job: self._write(work, old, job), self._fail, continues=True)

    def _write(self, work: list[tuple[Content, Path | None]], superseded: list[Path], job: Job) -> None:
        """In the worker's thread."""
        if not work:
            discard(self._folder)
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        files, origins = dict[str, bytes](), {}
        for number, (content, path) in enumerate(work):
            try:
                files[f"{number}.toml"] = as_bytes(content, self._folder)
                origins[f"{number}.toml"] = str(path.absolute()) if path else ""
            except InputError as error:  # one that is too large must not cost the others their copies
                job.tell(self._fail, error)
        with Drafts() as drafts:
            for name, encoded in ({_LIST: json.dumps(origins).encode()} | files).items() if files else ():
                with drafts.open(self._folder / name) as file:
                    file.write(encoded)
        for folder in superseded:
            discard(folder)

    def _fail(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self.failed.emit(_("No copy is being kept in case of a crash. {reason}").format(reason=error))

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        for folder in (self._folder, *self._superseded):
            discard(folder)
        self._lock.unlock()
