"""Edits that add a true dependence to the loop at `keyword`.

Each returns a token of the statement to blame, or None, with nothing changed, if it does not fit.
"""

from edits.outline import Outline

# Neither a reduction nor an induction: each value needs the one before.
RECURRENCE = "{0} = {0} * {0} + 1u"


def open_body_with(program, keyword, statement):
    """At the top of the body no `continue` skips it, and no inner loop holds it."""
    loop = Outline(program.tokens).loop_at(keyword)
    if program.tokens[loop.body].text != "{":
        program.insert(loop.end, "\n}")
        program.insert(loop.body, " {")
    return program.insert(loop.body + 1, f"\n{statement}")[0]


def scalar_recurrence(program, keyword, random):
    outline, name = Outline(program.tokens), program.fresh("chain")
    function = outline.function_of(outline.loop_at(keyword).start)
    program.insert(function.body + 1, f"\nunsigned {name} = 2;")
    return open_body_with(program, keyword, RECURRENCE.format(name) + ";")


def array_recurrence(program, keyword, random):
    outline, name = Outline(program.tokens), program.fresh("trail")
    loop = outline.loop_at(keyword)
    if not (i := outline.counter(loop)):
        return None
    program.insert(outline.function_of(loop.start).body + 1, f"\ndouble {name}[65536] = {{0}};")
    return open_body_with(program, keyword, f"{name}[{i} + 2] = {name}[{i} + 1] * 0.5 + 1;")


def _stores(outline, loop, operators):
    """The statements that store to an element which the counter picks, with their left sides."""
    for statement in outline.statements:
        texts = outline.texts(statement.start, statement.end)
        operator = next((text for text in texts if text.endswith("=")), None)
        if loop in statement.parents and operator in operators and texts[1] in ("[", "->", "."):
            left = texts[: texts.index(operator)]
            is_indirect = any(
                left[:end].count("[") - left[:end].count("]") > 1 for end in range(len(left))
            )
            is_linear = not is_indirect and not {"++", "--", "/", "%", "("}.intersection(left)
            if is_linear and outline.counter(loop) in left[1:]:
                yield statement, left


def halved_subscript(program, keyword, random):
    """`a[i] = x` becomes `a[(i / 2)] = x`, so that two iterations write one element."""
    outline = Outline(program.tokens)
    loop = outline.loop_at(keyword)
    if not (stores := list(_stores(outline, loop, ["="]))):
        return None
    (statement, left), counter = random.choice(stores), outline.counter(loop)
    for offset in reversed(range(len(left))):
        if left[offset] == counter:
            program.insert(statement.start + offset + 1, " / 2)")
            program.insert(statement.start + offset, "(")
    return program.tokens[statement.start]


def neighbour_read(program, keyword, random):
    """`a[i] = x` becomes `a[i] = a[(i - 1)] + x`."""
    outline = Outline(program.tokens)
    loop = outline.loop_at(keyword)
    stores = [
        (statement, left)
        for statement, left in _stores(outline, loop, ["=", "+=", "-=", "*=", "/="])
        if "=" not in outline.texts(statement.start + len(left) + 1, statement.end)
    ]
    if not stores:
        return None
    (statement, left), counter = random.choice(stores), outline.counter(loop)
    neighbour = "".join(f"({text} - 1)" if text == counter else text for text in left)
    program.insert(statement.start + len(left) + 1, f" {neighbour} +")
    return program.tokens[statement.start]


IN_THE_LOOP = (scalar_recurrence, array_recurrence, halved_subscript, neighbour_read)
