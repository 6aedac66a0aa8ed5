"""A method from equations that a user has typed."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

from gdstudio import limits
from gdstudio.engine.anatomy import anatomy_of
from gdstudio.engine.methods import METHODS, Method, Parameter
from gdstudio.errors import FormulaError, InputError, quote
from gdstudio.expr.notation import symbol
from gdstudio.expr.rule import read_rule
from gdstudio.expr.transcribe import as_text
from gdstudio.i18n import N_, _

OWN = "rule"
"""Its name, in place of a built-in method's."""
OWN_TITLE = N_("Your rule")
OWN_SUMMARY = N_("Equations of your own, which you can edit while they run.")

_RUN_KEYS = ("method", "rule", "batch", "schedule", "noise", "label", "color", "start", "fork", "parameters")
_BUILT_IN = {each.key: each for method in METHODS.values() for each in method.parameters if each.key != "rho"}
_ROLES: dict[str, Literal["momentum", "decay"]] = {"mu": "momentum", "lambda": "decay"}
_MEMORIES = ("beta", "mu", "gamma", "rho", "momentum", "decay_rate", "alpha")


def _parameter(key: str, default: float | None) -> Parameter:
    if key in _BUILT_IN:
        usual = _BUILT_IN[key]
    else:
        value = 0.9 if key.rstrip("0123456789") in _MEMORIES else 0.0 if key == "lambda" else 0.5
        # α is the step size's letter everywhere in the window.
        title = "α′" if key == "alpha" else as_text(symbol(key))
        usual = Parameter(
            key,
            title,
            N_("A parameter of your rule."),
            value,
            (0.0, 1.0),
            written=title,
            role=_ROLES.get(key),
        )
    if default is None:
        return usual
    low, high = usual.slider
    if default >= high:
        return replace(usual, default=default, slider=(low, 2 * default), below=float("inf"))
    if 0 < default < high / 100 and not usual.logarithmic:
        return replace(usual, default=default, slider=(default / 100, high), logarithmic=True)
    return replace(usual, default=default)


@lru_cache(maxsize=32)
def own_method(text: str) -> Method:
    rule = read_rule(text)
    if len(rule.lines) > limits.RULE_LINES or len(rule.free) > limits.RULE_PARAMETERS:
        message = _("A rule may have {lines} equations and {count} parameters. This one has more.")
        raise InputError(message.format(lines=limits.RULE_LINES, count=limits.RULE_PARAMETERS))
    if not rule.reads("g"):
        reason = _("The rule never uses the gradient. Write it as g or ∇f(x), and times as in m_{t-1}.")
        raise FormulaError(reason, text, 0, len(text))
    if taken := next((key for key in rule.free if key in _RUN_KEYS), None):
        reason = _("{name} is a setting of every run. Give this parameter another name.")
        start = max(0, text.find(taken))
        raise FormulaError(reason.format(name=quote(taken)), text, start, start + len(taken))
    defaults = dict(rule.defaults)
    twin = next((each for each in METHODS.values() if not each.search and each.rule == rule), None)
    inherited = {each.key: each for each in twin.parameters} if twin else {}
    parameters = tuple(
        inherited[key] if key in inherited and key not in defaults else _parameter(key, defaults.get(key))
        for key in sorted(rule.free)
    )
    method = Method(OWN, OWN_TITLE, OWN_SUMMARY, text, parameters, "share", lr=defaults.get("lr") or None)
    if twin or not rule.reads("lr"):
        return replace(method, lr_unit=twin.lr_unit if twin else "share")
    anatomy = anatomy_of(rule, tuple((each.key, each.default) for each in parameters))
    return replace(method, lr_unit="slope" if anatomy.follows_the_slope else "length")
