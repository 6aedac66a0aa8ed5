"""Written mathematics as plain text and as LaTeX."""

import re

from gdstudio.expr.notation import Fenced, Fraction, Glyphs, Hat, Math, Piece, Root, Script
from gdstudio.expr.tokens import GREEK

_SCRIPTS = {
    True: str.maketrans("0123456789−t", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵗ"),
    False: str.maketrans("0123456789−ti", "₀₁₂₃₄₅₆₇₈₉₋ₜᵢ"),
}
_COMMANDS = {
    **{letter: f"\\{name} " for name, letter in GREEK.items()},
    "ε": r"\varepsilon ",
    "−": "-",
    "·": r"\cdot ",
    "×": r"\times ",
    "←": r"\leftarrow ",
    "′": "'",
    "≥": r"\ge ",
    "≈": r"\approx ",
    "∇": r"\nabla ",
    "∂": r"\partial ",
    "∑": r"\sum ",
    "∞": r"\infty ",
    "…": r"\ldots ",
    "\u2009": r"\,",
    "⌊": r"\lfloor ",
    "⌋": r"\rfloor ",
    "→": r"\to ",
}
_ESCAPES = {mark: "\\" + mark for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    **{letter: f"${command.strip()}$" for letter, command in _COMMANDS.items() if letter != "\u2009"},
    **{letter: f"$_{digit}$" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: f"$^{digit}$" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "⁻": "$^-$",
}


def _bracketed(math: Math) -> str:
    text = as_text(math)
    return text if len(math) == 1 else f"({text})"


def _piece_as_text(piece: Piece) -> str:
    match piece:
        case Glyphs(text, kind):
            spaced = kind == "relation" or (kind == "operator" and text in "+−")
            return f" {text} " if spaced else text.replace("\u2009", " ")
        case Script(body, raised):
            text = as_text(body)
            if all(ord(letter) in _SCRIPTS[raised] for letter in text):
                return text.translate(_SCRIPTS[raised])
            return "_^"[raised] + _bracketed(body)
        case Fraction(top, bottom):
            return f"({_bracketed(top)}/{_bracketed(bottom)})"
        case Fenced(body, marks):
            return marks[0] + as_text(body) + marks[1]
        case Root(body, cube):
            return "√∛"[cube] + _bracketed(body)
        case Hat(body):
            return as_text(body) + "\N{COMBINING CIRCUMFLEX ACCENT}"


def as_text(math: Math) -> str:
    return "".join(map(_piece_as_text, math))


def escape_latex(text: str) -> str:
    """Words for LaTeX's text mode, in which nothing that a user typed is markup."""
    parts = re.split(r"([Ά-ώ]{3,})", text)  # a Greek word is no run of symbols
    return "".join(
        part if index % 2 else part.translate(str.maketrans(_ESCAPES)) for index, part in enumerate(parts)
    )


def _piece_as_latex(piece: Piece) -> str:
    match piece:
        case Glyphs(text, "words"):
            return rf"\text{{{escape_latex(text)}}}"
        case Glyphs(text, kind):
            if kind == "upright":
                text = re.sub("[A-Za-z]+", r"\\mathrm{\g<0>}", text)
            text = text.translate(str.maketrans(_COMMANDS))
            return f" {text.strip()} " if kind in ("relation", "operator") else text
        case Script(body, raised):
            return f"{'_^'[raised]}{{{as_latex(body)}}}"
        case Fraction(top, bottom):
            return rf"\frac{{{as_latex(top)}}}{{{as_latex(bottom)}}}"
        case Fenced(body, marks):
            inside, (left, right) = as_latex(body), (_COMMANDS.get(mark, mark) for mark in marks)
            return rf"\left{left}{inside}\right{right}" if r"\frac" in inside else left + inside + right
        case Root(body, cube):
            return rf"\sqrt{'[3]' * cube}{{{as_latex(body)}}}"
        case Hat(body):
            return rf"\hat{{{as_latex(body)}}}"


def as_latex(math: Math) -> str:
    return re.sub(" +", " ", "".join(map(_piece_as_latex, math))).strip()
