"""Gradient descent, walking down the mountain."""

from gdstudio.api import Result, basins, export, run, save, show, sweep, tune
from gdstudio.errors import FormulaError, InputError

__all__ = ["FormulaError", "InputError", "Result", "basins", "export", "run", "save", "show", "sweep", "tune"]
