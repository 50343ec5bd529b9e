"""The columns by which a row joins those of `extract`. A row about no one loop has them empty."""

from loopfeat.features.columns import FILE, STANDARD
from loopfeat.features.headings import Heading

APPLICATION, LOOP_ID, LOOP_FILE = (
    Heading(c.name, c.kind, c.meaning) for c in (*STANDARD[:2], FILE)
)
