"""What every problem offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from gdstudio.arrays import Floats, Point
from gdstudio.expr.notation import Math
from gdstudio.problems.boxes import Box


@dataclass(frozen=True)
class Scale:
    """A problem's natural sizes, from which everything that the user leaves out is chosen."""

    box: Box
    """Holds the start and the nearest valleys."""
    reach: float
    """A typical distance to walk."""
    heights: tuple[float, float, float]
    """Of what is descended: the lowest, a typical one, and the start's."""
    largest_step: float
    """The largest α worth trying for plain descent."""
    epsilon: float
    tolerance: float
    """How near is near enough, in the problem's own terms, for the gradient to be negligible."""
    valleys: tuple[Point, ...]

    @property
    def relief(self) -> float:
        """A typical difference in height."""
        return max(self.heights[1:]) - self.heights[0]


class Problem(ABC):
    """A function J to descend. Points are arrays with the parameters along the last axis."""

    names: tuple[str, ...]
    symbols: tuple[str, ...]
    """The parameters as they are written on an axis."""
    loss_symbol: str

    @property
    def size(self) -> int:
        return len(self.names)

    @property
    def titles(self) -> tuple[str, ...]:
        """The names as they are shown."""
        return self.names

    @abstractmethod
    def loss(self, points: Floats) -> Floats: ...

    @abstractmethod
    def gradient(self, points: Floats) -> Floats: ...

    @abstractmethod
    def hessian(self, points: Floats) -> Floats: ...

    @abstractmethod
    def written(self) -> tuple[Math, ...]:
        """The definition of J, in pieces between which a line may break."""

    @abstractmethod
    def default_start(self, maximize: bool, box: Box | None) -> Point: ...

    @abstractmethod
    def scale(self, start: Point, maximize: bool) -> Scale: ...

    def in_own_units(self, point: Floats) -> Floats:
        """A walked point as the user would state it."""
        return point
