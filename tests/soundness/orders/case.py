"""One loop with the program around it."""

from dataclasses import dataclass, field, fields

PREAMBLE = """\
#include <stdlib.h>
#include <string.h>
typedef unsigned short __attribute__((may_alias)) half;
typedef unsigned long __attribute__((may_alias, aligned(4))) wide;
"""


@dataclass(frozen=True)
class Context:
    """What a piece of a loop needs around it. `@` in a name stands for the case's number."""

    definitions: str = ""
    # The globals among the definitions, which the oracle fills and compares.
    memory: tuple[str, ...] = ()
    in_caller: str = ""
    parameters: str = ""
    arguments: str = ""
    before: str = ""
    # Variables that follow from the number of the iteration alone, whatever the data.
    inductions: tuple[str, ...] = ()
    # Folds values into `live`.
    after: str = ""

    def __add__(self, other):
        return Context(*[getattr(self, f.name) + getattr(other, f.name) for f in fields(self)])


ARRAYS = Context("unsigned a@[1024], b@[1024], input@[1024];", ("a@", "b@"))


@dataclass(frozen=True)
class Case:
    number: int
    body: str
    # `TEST(...)` marks the loop's test.
    header: str = "for (int i = 0; TEST(i < n); i++)"
    context: Context = field(default_factory=Context)

    @property
    def function(self):
        return f"kernel_{self.number}"

    def named(self, text):
        return text.replace("@", f"_{self.number}")

    def source(self, before_each_test=""):
        context = ARRAYS + self.context
        header = self.header.replace("TEST(", f"{before_each_test}(")
        lines = [
            context.definitions,
            f"unsigned kernel@(int n, int m{context.parameters}) {{",
            f"  unsigned live = 0; {context.before}",
            f"  {header} {{",
            *[f"    {line}" for line in self.body.splitlines()],
            "  }",
            f"  {context.after} return live;",
            "}",
            "unsigned run@(int n, int m) {",
            f"  {context.in_caller} return kernel@(n, m{context.arguments});",
            "}\n",
        ]
        return self.named("\n".join(lines))
