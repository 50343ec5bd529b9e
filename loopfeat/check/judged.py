"""One loop as a rule sees it, and the ways for a rule to answer."""

from dataclasses import replace

from loopfeat.check.comparison.changes import Change
from loopfeat.check.comparison.nests import NestChanges
from loopfeat.check.openmp.faults import Fault
from loopfeat.check.surveyed import Surveyed
from loopfeat.declaring import frozen_value
from loopfeat.features.explanation import ExplainedObstacle, Mark


@frozen_value
class Hit:
    # It goes on from "loop f#0 (line 3)".
    message: str
    cause: Mark
    obstacle: ExplainedObstacle | None = None
    # The fault that says the same, if one does.
    fault: Fault | None = None


@frozen_value
class Judged:
    surveyed: Surveyed
    change: Change
    nests: NestChanges
    # Those that are to be told at this loop.
    faults: list[Fault]
    # The tokens of all the loops of its old self's function.
    old_code: str

    def hit(self, message: str, cause: Mark | None = None) -> Hit:
        return Hit(message, cause or self.blame([]))

    def obstructed(self, message: str, by: ExplainedObstacle, fault: Fault | None = None) -> Hit:
        return Hit(f"{message}: {by.message}", self.blame(by.marks), by, fault)

    def blocked(self, message: str) -> Hit:
        """By its likeliest obstacle, which stands for its race too if it has one."""
        races = (f for f in self.faults if f.obstacle.kind in ("flow", "anti", "output"))
        return self.obstructed(message, self.likeliest_obstacle(), next(races, None))

    def conditional(self, message: str) -> Hit:
        """It blames what the condition is there to rule out."""
        marks = [place for obstacle in self.surveyed.obstacles for place in obstacle.marks]
        return Hit(message, self.blame([*self.surveyed.collisions, *marks]))

    def blame(self, marks: list[Mark]) -> Mark:
        """The likeliest cause among them, or else the loop's keyword."""
        at = self.surveyed.location
        keyword = replace(at, end_line=at.line, end_column=at.column + len(at.text))
        return max(marks, key=self._novelty, default=keyword)

    def likeliest_obstacle(self) -> ExplainedObstacle:
        obstacles = self.surveyed.obstacles
        return max(obstacles, key=lambda o: (max(map(self._novelty, o.marks)), o.proven))

    def _novelty(self, place: Mark) -> int:
        """A changed line of the loop is the likeliest cause, and after that a callee's line."""
        where = self.surveyed.location
        if place.file != where.file or not where.line <= place.line <= where.end_line:
            return 1
        line = self.surveyed.lines.get((place.file, place.line), "")
        return 2 if self.old_code and line not in self.old_code else 0
