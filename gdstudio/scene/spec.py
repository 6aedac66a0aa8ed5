"""A run in one line, as after `--method`: `adam:lr=0.1,beta1=0.8`."""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.numerals import read_number, read_numbers, read_whole_number
from gdstudio.scene.model import Run

# A comma ends a value only if a key follows, so that a label may hold one. Quotes guard one that has an "=".
_PAIR = re.compile(
    r'(\s*\w+\s*=\s*"(?:[^"]|"")*=(?:[^"]|"")*"\s*|.*?)(?:[,，](?=\s*\w+\s*=|\s*$)|$)', re.DOTALL
)


def _value(key: str, text: str) -> Any:
    if key in ("label", "schedule", "rule"):
        quoted = "=" in text and text[0] == text[-1] == '"'
        return text[1:-1].replace('""', '"') if quoted else text
    if key == "fork":
        run, _at, step = text.partition("@")
        if not step:
            raise InputError(_("A fork needs a run's number and a step, as in fork=1@7."))
        return {"run": read_whole_number(run), "step": read_whole_number(step)}
    if key == "start":
        return list(read_numbers(text))
    return read_whole_number(text) if key in ("batch", "color") else read_number(text)


def read_spec(spec: str) -> dict[str, Any]:
    """The statement of a run."""
    name, *rest = re.split("[:：]", spec, maxsplit=1)
    statement: dict[str, Any] = {"method": name}
    for pair in _PAIR.findall(rest[0]) if rest else ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        if key and (not equals or key in statement):
            message = _("{text} must be key=value, with each key once, as in adam:lr=0.1,beta1=0.8.")
            raise InputError(message.format(text=quote(pair)))
        if key:
            statement[key] = _value(key, value)
    return statement


def run_statement(run: Run) -> dict[str, Any]:
    """What a scene file says of it."""
    statement: dict[str, Any] = msgspec.to_builtins(replace(run, parameters=(), fork=None))
    if not run.noise:
        statement.pop("noise", None)
    statement |= dict(run.parameters)
    if run.fork:
        origin = run.fork.run
        statement["fork"] = {
            "run": run_statement(origin) if isinstance(origin, Run) else origin,
            "step": run.fork.step,
        }
    return statement


def numbers_text(numbers: Any) -> str:
    """With every digit."""
    return ",".join(repr(float(number)).removesuffix(".0") for number in numbers)


def write_spec(run: Run) -> str | None:
    """None for the fork of a run that is no longer in the race, which one line cannot state."""
    if run.fork and isinstance(run.fork.run, Run):
        return None
    pairs = []
    for key, value in list(run_statement(run).items())[1:]:
        if isinstance(value, str):
            value = '"{}"'.format(value.replace('"', '""')) if "=" in value else value
        elif key == "fork":
            value = "{run}@{step}".format(**value)
        else:
            value = numbers_text(value if key == "start" else [value])
        pairs.append(f"{key}={value}")
    return f"{run.method}:{','.join(pairs)}".rstrip(":")
