"""The command line."""

import io
import os
import sys
from collections.abc import Sequence

from gdstudio import i18n
from gdstudio.cli.commands import COMMANDS, open_in_window
from gdstudio.cli.parser import parser_for, stated_language
from gdstudio.errors import InputError, out_of_memory

_BAD_INPUT, _INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in COMMANDS else None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack Greek or Chinese
    # JSON is for programs, which should get the same on every machine.
    language = stated_language(words) or ("en" if "--json" in words else i18n.system_language())
    try:
        with i18n.speaking(language):
            options = parser_for(command).read(words)
            (COMMANDS[command] if command else open_in_window)(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"gdstudio: {error}", file=sys.stderr)
        return _BAD_INPUT
    except MemoryError:
        print("gdstudio: " + out_of_memory(), file=sys.stderr)
        return _BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
