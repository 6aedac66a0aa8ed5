"""Every method, written once. Its computation, controls, keys and checks all come from here."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

from gdstudio.expr.rule import Rule, read_rule
from gdstudio.i18n import N_


@dataclass(frozen=True)
class Parameter:
    key: str
    title: str
    hint: str
    default: float
    slider: tuple[float, float]
    logarithmic: bool = False
    below: float = math.inf
    """Values run from 0 up to, but not including, this."""
    written: str = ""
    role: Literal["momentum", "decay", "guard"] | None = None
    """What the diagnoses, the sweep and the panel may take it for."""

    @property
    def symbol(self) -> str:
        """The Greek letter that ends its title, or else its key."""
        last = self.title.split()[-1]
        return self.written or (self.key if last.isascii() else last)


class Search(IntEnum):
    """Step functions, for the methods that need loops or matrices. Only append: the kernel is cached."""

    NONE = 0
    STEEPEST = 1
    CONJUGATE = 2
    NEWTON = 3
    BFGS = 4


@dataclass(frozen=True)
class Method:
    """`equations` hold for each coordinate, and are played in order at every step.

    They may use `theta`, the gradient `g`, the step count `t` from 1, the scheduled step size `lr`, and
    the parameters, and must give the distance `d`. A line for `at` says where `g` is taken. A name that is
    read before it is set keeps its value from the step before, from zero or as in `P_0 = 1`.
    """

    name: str
    title: str
    summary: str
    equations: str
    parameters: tuple[Parameter, ...] = ()
    lr_unit: Literal["slope", "length", "share", "trial"] = "slope"
    """What α is: a factor on the slope, a length in θ, a share of the method's own step, or a first trial."""
    search: Search = Search.NONE
    """A step function gives its step to the equations as `p`."""
    batch: int | None = None
    lr: float | None = None
    """The α that its equations suggest."""
    found: str = ""
    """How a step function comes by `p`, for the reader. `Compiled.columns` has the names."""
    found_how: str = ""
    title_on_all_rows: str = ""

    @cached_property
    def rule(self) -> Rule:
        return read_rule(self.equations)

    @property
    def text(self) -> str:
        """The equations, to edit."""
        return "\n".join(filter(None, map(str.strip, self.equations.splitlines())))

    @cached_property
    def has_step_size(self) -> bool:
        return self.lr_unit != "trial" and self.rule.reads("lr")

    def keys_for(self, role: str) -> list[str]:
        return [each.key for each in self.parameters if each.role == role]

    def works_like(self, other: "Method") -> bool:
        return (self.rule, self.search) == (other.rule, other.search)


def _memory(key: str, title: str, hint: str, default: float) -> Parameter:
    return Parameter(key, title, hint, default, (0.0, 0.999), below=1.0)


def _momentum(key: str, title: str) -> Parameter:
    hint = N_("The share of its velocity that the ball keeps at each step.")
    return Parameter(key, title, hint, 0.9, (0.0, 0.99), below=1.0, role="momentum")


def _guard(default: float) -> Parameter:
    hint = N_("Keeps the divisor away from zero. It is not the stop distance ε.")
    return Parameter("eps", N_("Divisor guard"), hint, default, (1e-12, 1.0), logarithmic=True, role="guard")


_KEEPS_SQUARES = N_("How long the average of the squared gradient remembers.")
_BETA = _momentum("beta", N_("Momentum β"))
_ADAM_KEYS = (
    _momentum("beta1", N_("Momentum β₁")),
    _memory("beta2", N_("Memory β₂"), _KEEPS_SQUARES, 0.999),
    _guard(1e-8),
)
_DECAY = Parameter(
    "weight_decay",
    N_("Weight decay λ"),
    N_("How hard each step pulls θ towards zero."),
    0.01,
    (1e-4, 1.0),
    True,
    role="decay",
)
NOISE = Parameter(
    "noise",
    N_("Gradient noise"),
    N_("The standard deviation of seeded noise on the gradient."),
    0.0,
    (0.0, 5.0),
)

_PLAIN = "d = lr*g"
_SEARCHED = "d = lr*p"
_MOMENTS = """
    m = beta1*m + (1 - beta1)*g
    s = beta2*s + (1 - beta2)*g^2
"""
_CORRECTED_MOMENTS = f"""{_MOMENTS}
    m_hat = m/(1 - beta1^t)
    s_hat = s/(1 - beta2^t)
"""

_ALL = (
    Method(
        "gd",
        N_("Gradient descent"),
        N_("Steps straight downhill, in proportion to the slope."),
        _PLAIN,
        title_on_all_rows=N_("Batch gradient descent"),
    ),
    Method("sgd", N_("Stochastic descent"), N_("Plain descent on one row at a time."), _PLAIN, batch=1),
    Method(
        "minibatch", N_("Mini-batch descent"), N_("Plain descent on a few rows at a time."), _PLAIN, batch=32
    ),
    Method(
        "momentum",
        N_("Momentum"),
        N_("Gathers speed like a heavy ball, and can roll through a shallow valley."),
        """
        v = beta*v + g
        d = lr*v
        """,
        (_BETA,),
    ),
    Method(
        "nesterov",
        N_("Nesterov"),
        N_("Momentum that takes the slope where it is about to be, and so brakes early."),
        """
        at = theta - lr*beta*v
        v = beta*v + g
        d = lr*v
        """,
        (_BETA,),
    ),
    Method(
        "adagrad",
        N_("AdaGrad"),
        N_("Shortens each axis's step by all the slope that the axis has seen."),
        """
        s = s + g^2
        d = lr*g/(sqrt(s) + eps)
        """,
        (_guard(1e-10),),
        lr_unit="length",
    ),
    Method(
        "adadelta",
        N_("AdaDelta"),
        N_("Sets each axis's step from its recent steps and slopes."),
        """
        s = rho*s + (1 - rho)*g^2
        delta = g*sqrt(u + eps)/sqrt(s + eps)
        u = rho*u + (1 - rho)*delta^2
        d = lr*delta
        """,
        (_memory("rho", N_("Memory ρ"), _KEEPS_SQUARES, 0.9), _guard(1e-6)),
        lr_unit="share",
    ),
    Method(
        "rmsprop",
        N_("RMSProp"),
        N_("AdaGrad that forgets old slopes, so that its step does not die away."),
        """
        s = rho*s + (1 - rho)*g^2
        d = lr*g/(sqrt(s) + eps)
        """,
        (_memory("rho", N_("Memory ρ"), _KEEPS_SQUARES, 0.99), _guard(1e-8)),
        lr_unit="length",
    ),
    Method(
        "adam",
        N_("Adam"),
        N_("Momentum and RMSProp together, corrected for starting from zero."),
        f"""{_CORRECTED_MOMENTS}
        d = lr*m_hat/(sqrt(s_hat) + eps)
        """,
        _ADAM_KEYS,
        lr_unit="length",
    ),
    Method(
        "adamw",
        N_("AdamW"),
        N_("Adam with a steady pull towards zero."),
        f"""{_CORRECTED_MOMENTS}
        d = lr*m_hat/(sqrt(s_hat) + eps) + lr*weight_decay*theta
        """,
        (*_ADAM_KEYS, _DECAY),
        lr_unit="length",
    ),
    Method(
        "amsgrad",
        N_("AMSGrad"),
        N_("Adam that divides by the steepest slopes it has ever averaged."),
        f"""{_MOMENTS}
        u = max(u, s)
        d = lr*m/(1 - beta1^t)/(sqrt(u/(1 - beta2^t)) + eps)
        """,
        _ADAM_KEYS,
        lr_unit="length",
    ),
    Method(
        "nadam",
        N_("NAdam"),
        N_("Adam with Nesterov's look ahead."),
        f"""{_MOMENTS}
        mu = beta1*(1 - 0.5*0.96^(0.004*t))
        nu = beta1*(1 - 0.5*0.96^(0.004*(t + 1)))
        P_0 = 1
        P = P*mu
        m_hat = nu*m/(1 - P*nu) + (1 - mu)*g/(1 - P)
        d = lr*m_hat/(sqrt(s/(1 - beta2^t)) + eps)
        """,
        _ADAM_KEYS,
        lr_unit="length",
    ),
    Method(
        "adamax",
        N_("Adamax"),
        N_("Adam that divides by the largest recent slope."),
        """
        m = beta1*m + (1 - beta1)*g
        u = max(beta2*u, |g| + eps)
        d = lr*m/((1 - beta1^t)*u)
        """,
        _ADAM_KEYS,
        lr_unit="length",
    ),
    Method(
        "linesearch",
        N_("Line search"),
        N_("Goes straight downhill to the lowest point along that line."),
        _SEARCHED,
        lr_unit="trial",
        search=Search.STEEPEST,
        found="p = s*g",
        found_how=N_("s is searched for along the line"),
    ),
    Method(
        "cg",
        N_("Conjugate gradient"),
        N_("Line searches in directions that do not undo each other."),
        _SEARCHED,
        lr_unit="trial",
        search=Search.CONJUGATE,
        found="u = g + gamma*u\np = s*u",
        found_how=N_("γ is Polak and Ribière's, and s is searched for"),
    ),
    Method(
        "newton",
        N_("Newton"),
        N_("Jumps to the level point of a fitted quadratic, be it a valley, a saddle or a peak."),
        _SEARCHED,
        lr_unit="share",
        search=Search.NEWTON,
        found="p = H^-1 g",
        found_how=N_("H is the Hessian"),
    ),
    Method(
        "bfgs",
        N_("BFGS"),
        N_("Learns the curvature from its own steps, and searches along Newton's direction."),
        _SEARCHED,
        lr_unit="trial",
        search=Search.BFGS,
        found="u = B*g\np = s*u",
        found_how=N_("B estimates H⁻¹, and s is searched for"),
    ),
)
METHODS = {method.name: method for method in _ALL}
