"""Where the functions, loops and statements of a list of tokens lie.

It is apart from loopfeat's parser, since it must see the text before macros are expanded.
"""

from dataclasses import dataclass, field

_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(eq=False)
class Stretch:
    """`tokens[start:end]`, of which `tokens[body:end]` is the body."""

    start: int
    body: int
    end: int = 0
    parents: tuple["Stretch", ...] = ()
    is_in_block: bool = False

    def holds(self, position):
        return self.start <= position < self.end


@dataclass
class Outline:
    tokens: list
    functions: list[Stretch] = field(default_factory=list)
    loops: list[Stretch] = field(default_factory=list)
    statements: list[Stretch] = field(default_factory=list)

    def __post_init__(self):
        start = position = 0
        while position < len(self.tokens):
            text = self.tokens[position].text
            if text == "{" and self.tokens[position - 1].text == ")":
                self.functions.append(Stretch(start, position, self._statement(position, ())))
                start = position = self.functions[-1].end
            else:
                position = self._past(position)
                start = position if text == ";" or text[0] == "#" else start

    def loop_at(self, keyword):
        return next(loop for loop in self.loops if self.tokens[loop.start] is keyword)

    def function_of(self, position):
        return next(function for function in self.functions if function.holds(position))

    def texts(self, start, end):
        return [token.text for token in self.tokens[start:end]]

    def counter(self, loop):
        """The variable of a `for` loop whose whole step is `++` or `--`."""
        match self.texts(loop.body - 4, loop.body):
            case [";", name, "++" | "--", ")"] | [";", "++" | "--", name, ")"]:
                is_pointer = ["*", name] == self.texts(loop.start, loop.body)[3:5]
                is_pointer |= ["*", name] == self.texts(loop.start, loop.body)[4:6]
                return None if is_pointer else name
        return None

    def _past(self, position):
        closer = _CLOSERS.get(self.tokens[position].text)
        position += 1
        while closer and self.tokens[position].text != closer:
            position = self._past(position)
        return position + bool(closer)

    def _statement(self, start, parents, is_in_block=False):
        text = self.tokens[start].text
        if text[0] == "#":
            return start + 1 if is_in_block else self._statement(start + 1, parents)
        if text == "{":
            end = start + 1
            while self.tokens[end].text != "}":
                end = self._statement(end, parents, is_in_block=True)
            return end + 1
        if text in ("for", "while", "do"):
            body = start + 1 if text == "do" else self._past(start + 1)
            loop = Stretch(start, body, 0, parents, is_in_block)
            self.loops.append(loop)
            loop.end = self._statement(body, (*parents, loop))
            if text == "do":
                loop.end = self._past(loop.end + 1) + 1
            return loop.end
        if text in ("if", "switch"):
            end = self._statement(self._past(start + 1), parents)
            return self._statement(end + 1, parents) if self.tokens[end].text == "else" else end
        end = start
        while self.tokens[end].text not in (";", "}"):
            end = self._past(end)
        end += self.tokens[end].text == ";"
        self.statements.append(Stretch(start, start, end, parents, is_in_block))
        return end
