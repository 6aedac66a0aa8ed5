"""Gradient descent, walking down the mountain."""

from gdstudio.api import Result, export, run, save, show
from gdstudio.errors import FormulaError, InputError

__all__ = ["FormulaError", "InputError", "Result", "export", "run", "save", "show"]
