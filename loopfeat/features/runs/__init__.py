"""The columns of the tables that the run-time commands write, a module for each command."""

from loopfeat.features.runs import locks, phases, scale

# By the name of the schema, with the columns that tell its rows apart.
TABLES = {
    "phases": (phases.BY_REGION, ["region"]),
    "phases-by-loop": (phases.BY_LOOP, ["application_name", "loop_id"]),
    "locks": (locks.LOCKS, []),
    "scale": (scale.SCALE, []),
}
