"""Read an update rule as code or a paper states it, into lines that are played in order.

A paper's `m_{t-1}` becomes the name `m@1`, and its `x_{k+1} = x_k - ...` a line for the distance `d`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from gdstudio import limits
from gdstudio.errors import FormulaError, InputError, quote, suggest
from gdstudio.expr.functions import CONSTANTS, FUNCTIONS
from gdstudio.expr.parse import parse_tokens
from gdstudio.expr.tokens import GRADIENT_CALL, GREEK, Token, tokenize
from gdstudio.expr.tree import Call, Name, Number, Power, Sum, Tree, names_in, rebuilt
from gdstudio.i18n import _

THETA = Name("theta")
GIVEN = ("theta", "g", "t", "lr")
"""The names that the engine supplies."""

_MOVED = Sum(((1, THETA), (-1, Name("d"))))
_STATEMENT = re.compile(r"#[^\n]*|(?P<text>[^\n;；#]+)")
_ASSIGNMENT = re.compile(r"←|⟵|<-|:=|≔|\\leftarrow|\\gets|[-+−*]?[=＝]")
_NORM = re.compile(r"‖|\\\||\|\|[^|]*\|\||\bnorm(?=\s*\()")
_COUNTERS = ("t", "k", "n")
# What authors call each thing, likeliest first.
_POSITIONS = ("theta", "x", "w", "weight", "weights", "param", "params")
_GRADIENTS = ("g", "grad", "gradient", "dx", "dw", "dtheta")
_STEP_SIZES = ("lr", "learning_rate", "eta", "alpha", "step_size", "gamma", "step", "tau", "h", "s", "eps")


@dataclass(frozen=True)
class Rule:
    lines: tuple[tuple[str, Tree], ...]
    first: tuple[tuple[str, Tree], ...]
    """Each name that keeps its value from the step before, with the value that it starts from."""
    free: tuple[str, ...]
    """The parameters."""
    defaults: tuple[tuple[str, float], ...] = field(default=(), compare=False)

    def reads(self, name: str) -> bool:
        return any(name in names_in(tree) for _name, tree in self.lines)


@dataclass
class _Statement:
    name: str
    index: int | None
    """Its time, as in the +1 of x_{k+1}."""
    tree: Tree
    tokens: list[Token]


def _split_index(name: str) -> tuple[str, int | None]:
    stem, at, index = name.partition("@")
    return stem, int(index) if at else None


def _raised_index(tree: Tree) -> tuple[str, int] | None:
    """Some papers write x^k and x^{k+1}."""
    match tree:
        case Power(Name(stem), Name(counter)) if counter in _COUNTERS:
            return stem, 0
        case Power(Name(stem), Sum(((1, Name(counter)), (sign, Number(count))))) if counter in _COUNTERS:
            return stem, sign * int(count)
    return None


def _statements(text: str) -> Iterator[_Statement]:
    for found in _STATEMENT.finditer(text):
        start, end = found.start(), found.start() + len((found["text"] or "").rstrip(" \t\r,.，。\\"))
        if not text[start:end].strip():
            continue
        mark = _ASSIGNMENT.search(text, start, end)
        if mark is None:
            reason = _("This line sets nothing. Write each as name = formula, such as d = lr*g.")
            raise FormulaError(reason, text, start, end)
        if second := _ASSIGNMENT.search(text, mark.end(), end):
            raise FormulaError(
                _("This is a second equation. Give it a line of its own."), text, *second.span()
            )
        if norm := _NORM.search(text, start, end):
            reason = _(
                "A rule works on each coordinate alone, so it has no norm. |g| is one coordinate's size."
            )
            raise FormulaError(reason, text, *norm.span())
        left, right = (
            list(tokenize(text, rule=True, span=span)) for span in ((start, mark.start()), (mark.end(), end))
        )
        if len(left) == 1 or len(right) == 1:
            raise FormulaError(_("This needs a name before it and a formula after it."), text, *mark.span())
        _refuse_unknown_calls(text, right)
        target, tree = parse_tokens(text, left), parse_tokens(text, right)
        named = _split_index(target.name) if isinstance(target, Name) else _raised_index(target)
        if named is None:
            reason = _("Only one name can be set on a line. Write it as name = formula.")
            raise FormulaError(reason, text, start, mark.start())
        if mark[0] == "*=":
            tree = parse_tokens(text, [*left[:-1], *_bracketed(right)])
        elif mark[0] in ("+=", "-=", "−="):
            tree = Sum(((1, target), (1 if mark[0] == "+=" else -1, tree)))
        yield _Statement(*named, tree, left[:-1] + right)


def _only_counts(statement: _Statement) -> bool:
    """As t ← t + 1 does, which the engine sees to."""
    return statement.name in _COUNTERS and statement.tree == Sum(
        ((1, Name(statement.name)), (1, Number(1.0)))
    )


def _is_gradient(tree: Tree) -> bool:
    return tree == Name("g") or (isinstance(tree, Call) and tree.function == GRADIENT_CALL)


def _refuse_unknown_calls(text: str, tokens: list[Token]) -> None:
    """`sing(g)` would otherwise be g times a new parameter."""
    for token, following in pairwise(tokens):
        is_word = token.kind == "name" and len(token.text) > 2 and token.text.isalpha()
        if (
            is_word
            and (following.kind, following.start) == ("(", token.end)
            and token.text not in (*GREEK, *_STEP_SIZES)
        ):
            reason = _("There is no function called {name}.").format(name=quote(token.text, 16))
            raise FormulaError(f"{reason} {suggest(token.text, FUNCTIONS)}", text, token.start, token.end)


def _bracketed(tokens: list[Token]) -> list[Token]:
    opening, closing = (tokens[-1]._replace(kind=mark) for mark in "()")
    return [opening, *tokens[:-1], closing, tokens[-1]]


def _less_start(tree: Tree, start: Tree) -> Tree | None:
    """What `tree` takes away from `start`, if that is its first term. Subtracting would lose digits."""
    if not (isinstance(tree, Sum) and len(tree.terms) > 1 and tree.terms[0] == (1, start)):
        return None
    terms = tuple((-sign, term) for sign, term in tree.terms[1:])
    return terms[0][1] if len(terms) == 1 and terms[0][0] > 0 else Sum(terms)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.statements = text, list(_statements(text))
        self.lines: list[tuple[str, Tree]] = []
        self.lags: dict[str, int] = {}
        self.state: dict[str, None] = {}
        self.free: dict[str, None] = {}
        self.first: dict[str, Tree] = {}
        self.defaults: dict[str, float] = {}
        self.indices: dict[str, int | None] = {}
        self.aliases: dict[str, str] = {}
        self.now: dict[str, int] = {}
        self.moved = self.used_gradient = self.redefines_g = False

    def fault(self, reason: str, name: str | None = None) -> FormulaError:
        """At `name` in the current statement, or at its start."""
        tokens = self.current.tokens
        named = (each for each in reversed(tokens) if name in (each.text, _split_index(each.text)[0]))
        token = next(named, tokens[0])
        shown = quote(self.text[token.start : token.end], 24)
        return FormulaError(reason.format(name=shown), self.text, token.start, token.end)

    def has(self, name: str) -> bool:
        return any(name == done for done, _tree in self.lines)

    def _lower_raised_indices(self) -> None:
        if any(each.index is not None and "@" not in each.tokens[0].text for each in self.statements):
            timed = {*(each.name for each in self.statements if each.index is not None), *_GRADIENTS}

            def lowered(tree: Tree) -> Tree | None:
                found = _raised_index(tree)
                return Name(f"{found[0]}@{found[1]}") if found and found[0] in timed else None

            for each in self.statements:
                each.tree = rebuilt(each.tree, lowered)

    def _sort_out(self) -> list[_Statement]:
        """Note the defaults and the names in use. Gives the first values, and leaves the equations."""
        counts = [each.name for each in self.statements]
        read = {_split_index(name)[0] for each in self.statements for name in names_in(each.tree)}
        # Papers count from 0 or from 1, but a v1 that is read is a name of its own.
        starts = [
            each
            for each in self.statements
            if each.name[:-1] in counts
            and (each.name[-1] == "0" or (each.name[-1] == "1" and each.name not in read))
        ]
        equations = []
        for each in self.statements:
            if isinstance(each.tree, Number) and each.name not in ("d", "at") and each not in starts:
                if counts.count(each.name) == 1:
                    self.defaults[each.name] = each.tree.value
                else:  # as in a program, which sets v = 0 before its loop
                    starts.append(_Statement(each.name + "0", None, each.tree, each.tokens))
            elif each not in starts and not _only_counts(each):
                equations.append(each)
        self.statements, self.indices = equations, {each.name: each.index for each in equations}
        self._find_aliases(equations)
        return starts

    def _find_aliases(self, equations: list[_Statement]) -> None:
        """Which of a paper's letters are θ, g, t and α, and which time is the present."""
        reads = [_split_index(name) for each in equations for name in names_in(each.tree)]
        unset = {stem for stem, _index in reads} - set(self.indices)
        position = next((name for name in _POSITIONS if name in self.indices), None)
        self.aliases = {"d": "d′"} if position and not self._ends_by_taking_d(position) else {}
        self.aliases |= {"t": "t′"} if "t" in self.indices else {}
        self.aliases |= dict.fromkeys(unset.intersection(_COUNTERS), "t")
        self.redefines_g = any(each.name == "g" and not _is_gradient(each.tree) for each in equations)
        self.aliases |= dict.fromkeys(unset.intersection(_GRADIENTS), "g")
        self.aliases[position or next((name for name in _POSITIONS if name in unset), "theta")] = "theta"
        self.aliases[next((name for name in _STEP_SIZES if name in unset), "lr")] = "lr"
        # Where no line dates θ or g, the latest time that is read is the present.
        self.now = {
            stem: max(index for other, index in reads if other == stem and index is not None)
            for stem, index in reads
            if index is not None
        }

    def _ends_by_taking_d(self, position: str) -> bool:
        moves = [each.tree for each in self.statements if each.name == position]
        match moves:
            case [Sum(((1, Name(start)), (-1, Name(step))))]:
                return (_split_index(start)[0], _split_index(step)[0]) == (position, "d")
        return False

    def _earlier(self, name: str, lag: int) -> Tree:
        if lag > limits.RULE_MEMORY:
            reason = _("A rule can look back at most {count} steps.").format(count=limits.RULE_MEMORY)
            raise self.fault(reason, name)
        self.lags[name] = max(lag, self.lags.get(name, 0))
        return Name(f"{name}@{lag}")

    def _name(self, typed: str) -> Tree:
        stem, index = _split_index(typed)
        former = re.fullmatch(r"(.+)_(?:prev|old|last)|(?:prev|old|last)_(.+)", stem)
        base = former and (former[1] or former[2])
        if base and stem not in self.indices and (base in self.indices or base in ("theta", "g")):
            return self._earlier(self.aliases.get(base, base), 1)
        name, set_at = self.aliases.get(stem, stem), self.indices.get(stem)
        if stem not in self.indices and name not in ("theta", "g"):
            if name not in (*GIVEN, *CONSTANTS):
                self.free[name] = None
            return Name(name)
        lag = None if index is None else (self.now[stem] if set_at is None else set_at) - index
        if name == "theta" and (lag is None or set_at is None):
            return self._earlier(name, lag) if lag else _MOVED if self.moved else THETA
        if name == "theta" and lag is not None and (lag > 0 or (lag == 0 and self.moved)):
            return self._earlier(name, lag - 1) if lag > 1 else THETA if lag else _MOVED
        if name == "g" and self.redefines_g and (self.has("g′") or (lag or 0) > 0):
            name = "g′"  # the gradient itself keeps its name
        if lag is not None and lag > 0:
            return self._earlier(name, lag)
        if name != "g" and not self.has(name):
            if set_at is not None:
                raise self.fault(_("{name} is used before the line that sets it. Move that line up."), typed)
            self.state[name] = None
        elif lag is not None and lag < 0:
            raise self.fault(_("{name} lies in the future. Check its index."), typed)
        return Name(name)

    def _gradient_at(self, point: Tree) -> Tree:
        probe = dict(self.lines).get("at", THETA)
        if probe == THETA and isinstance(point, Name) and point.name.startswith("theta@"):
            return self._earlier("g", int(point.name.removeprefix("theta@")))
        if point != probe:
            self._look_ahead(point, GRADIENT_CALL)
        return Name("g")

    def _look_ahead(self, point: Tree, mark: str) -> None:
        if self.has("at") or self.used_gradient or "g" in names_in(point):
            raise self.fault(_("A rule takes one gradient a step. Say where before g is first used."), mark)
        self.lines.append(("at", point))

    def _translated(self, tree: Tree) -> Tree:
        def change(part: Tree) -> Tree | None:
            if isinstance(part, Call) and part.function == GRADIENT_CALL:
                new = self._gradient_at(self._translated(part.arguments[0]))
            elif isinstance(part, Name):
                new = self._name(part.name)
            else:
                return None
            self.used_gradient = self.used_gradient or new == Name("g")
            return new

        return rebuilt(tree, change)

    def _move(self, tree: Tree) -> None:
        if tree != _MOVED or not self.has("d"):
            further = _less_start(tree, _MOVED) if self.moved else None
            distance = Sum(((1, Name("d")), (1, further))) if further else _less_start(tree, THETA)
            self.lines.append(("d", distance or Sum(((1, THETA), (-1, tree)))))
        self.moved = True

    def _take(self, statement: _Statement) -> None:
        self.current = statement
        name, tree = self.aliases.get(statement.name, statement.name), self._translated(statement.tree)
        if name == "theta":
            self._move(tree)
        elif name == "at":
            self._look_ahead(tree, name)
        elif name in (*CONSTANTS, "lr"):
            raise self.fault(_("{name} cannot be set. Give the new value another name."))
        elif (name, tree) != ("g", Name("g")):
            self.lines.append(("g′" if name == "g" else name, tree))

    def _note_start(self, statement: _Statement) -> None:
        def known(part: Tree) -> Tree | None:
            if not isinstance(part, Name):
                return None
            name = self.aliases.get(part.name) or self.aliases.get(part.name.removesuffix("0"), part.name)
            if name not in ("theta", *self.free, *CONSTANTS):
                raise self.fault(_("A first value may use θ and the parameters, but not {name}."), part.name)
            return Name(name)

        self.current, stem = statement, statement.name[:-1]
        if self.aliases.get(stem) == "theta":
            raise self.fault(_("The start is set with the problem, not in the rule. Remove this line."))
        self.first["g′" if stem == "g" else self.aliases.get(stem, stem)] = rebuilt(statement.tree, known)

    def _first_value(self, name: str) -> Tree:
        """A place starts where θ does, and all else at zero."""
        stem, lines = _split_index(name)[0], dict(self.lines)
        is_place = stem == "theta" or lines.get(stem) == THETA or lines.get("at") == Name(name)
        return self.first.get(stem, THETA if is_place else Number(0.0))

    def read(self) -> Rule:
        self._lower_raised_indices()
        starts = self._sort_out()
        for statement in self.statements:
            self._take(statement)
        for statement in starts:
            if statement.name[:-1] in self.indices:
                self._note_start(statement)
        if not self.has("d"):
            reason = _("The rule must give the distance, as in d = lr*g, or the next θ, as in θ = θ - α g.")
            raise FormulaError(
                reason, self.text, max(0, len(self.text.rstrip()) - 1), len(self.text.rstrip())
            )
        kept = [
            *self.state,
            *(f"{name}@{lag + 1}" for name, last in self.lags.items() for lag in range(last)),
        ]
        return Rule(
            tuple(self.lines),
            tuple((name, self._first_value(name)) for name in kept),
            tuple(self.free),
            tuple((self.aliases.get(name, name), value) for name, value in self.defaults.items()),
        )


def read_rule(text: str) -> Rule:
    if len(text) > limits.RULE_LENGTH:
        message = _("The rule is longer than the limit of {count:,} characters. Shorten it.")
        raise InputError(message.format(count=limits.RULE_LENGTH))
    return _Reader(text).read()
