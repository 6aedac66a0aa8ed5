"""The command line."""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence

from gdstudio import i18n
from gdstudio.cli.commands import COMMANDS, open_in_window
from gdstudio.cli.parser import parser_for, stated_language
from gdstudio.errors import InputError, out_of_memory

_BAD_INPUT, _INTERRUPTED = 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Python's 700 costs a tenth of the launch, in loading Qt and numba


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # an app with no console, on Windows
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Output that Windows redirects, and a terminal elsewhere, may lack Greek or Chinese.
        sys.stdout.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="backslashreplace")


def main(arguments: Sequence[str] | None = None, opens_anyway: bool = False) -> int:
    """With `opens_anyway`, for an app that has no terminal, it is the window that tells of a bad file."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in COMMANDS else None
    _prepare_streams()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # JSON is for programs, which should get the same on every machine.
    language = stated_language(words) or ("en" if "--json" in words else i18n.system_language())
    try:
        with i18n.speaking(language):
            options = parser_for(command).read(words)
            if command:
                COMMANDS[command](options)
            else:
                open_in_window(options, opens_anyway)
        sys.stdout.flush()
    except InputError as error:
        print(f"gdstudio: {error}", file=sys.stderr)
        return _BAD_INPUT
    except MemoryError:
        with i18n.speaking(language):
            print("gdstudio: " + out_of_memory(), file=sys.stderr)
        return _BAD_INPUT
    except OSError as error:  # the reader, such as `head`, has had enough
        if error.errno not in (errno.EPIPE, errno.EINVAL if os.name == "nt" else errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
