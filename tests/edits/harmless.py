"""Edits after which every dependence-free loop that is left is still free.

Each returns whether it found a place to apply. They may change what the program computes.
"""

from dataclasses import replace
from itertools import pairwise

from edits.breaking import IN_THE_LOOP
from edits.outline import Outline


def _movable(outline):
    """The original's loops that are in no free loop, so that what happens beside them is safe."""
    return [
        loop
        for loop in outline.loops
        if loop.is_in_block
        and outline.tokens[loop.start].role
        and all(outline.tokens[parent.start].role == "bound" for parent in loop.parents)
    ]


def _unpinned(outline):
    return [
        loop
        for loop in _movable(outline)
        if not any(token.is_pinned for token in outline.tokens[loop.start : loop.end])
    ]


def _add_loop(program, random, statement):
    if not (loops := _movable(Outline(program.tokens))):
        return False
    loop, a, i = random.choice(loops), program.fresh("extra"), program.fresh("e")
    text = f"\ndouble {a}[64] = {{0}};\nfor (int {i} = 1; {i} < 64; {i}++)\n  {statement}"
    program.insert(random.choice([loop.start, loop.end]), text.replace("@", a).replace("$", i))
    return True


def add_parallel_loop(program, random):
    return _add_loop(program, random, "@[$] = 2.0 * $;")


def add_serial_loop(program, random):
    return _add_loop(program, random, "@[$] = @[$ - 1] * 0.5 + $;")


def _add_copy(program, random, loops):
    loop = random.choice(loops)
    model = program.tokens[loop.start : loop.end]
    copy = [
        replace(token, role="" if token.role in ("free", "bound") else token.role)
        for token in model
    ]
    copy[0].gap = "\n"
    # To remove the model and keep a serial copy is to break the model.
    for token in model:
        token.is_pinned = True
    position = random.choice([loop.start, loop.end])
    program.tokens[position:position] = copy
    return [new for old, new in zip(model, copy, strict=True) if old.role == "free"]


def add_twin(program, random):
    if loops := _unpinned(Outline(program.tokens)):
        _add_copy(program, random, loops)
    return bool(loops)


def add_serial_look_alike(program, random):
    """A copy of a nest, with a dependence, beside the nest itself."""
    loops = [
        loop
        for loop in _unpinned(Outline(program.tokens))
        if any(token.role == "free" for token in program.tokens[loop.start : loop.end])
    ]
    if not loops:
        return False
    keyword = random.choice(_add_copy(program, random, loops))
    return any(edit(program, keyword, random) for edit in random.sample(IN_THE_LOOP, 4))


def _counts(outline, loop):
    return any(
        loop in statement.parents and outline.tokens[statement.start + 1].text == "++"
        for statement in outline.statements
    )


def remove_loop(program, random):
    """Not one that counts: a count of 0 may leave a broken loop with no iterations to collide."""
    outline = Outline(program.tokens)
    if loops := [loop for loop in _unpinned(outline) if not _counts(outline, loop)]:
        loop = random.choice(loops)
        del program.tokens[loop.start : loop.end]
    return bool(loops)


def swap_loops(program, random):
    loops, tokens = _movable(Outline(program.tokens)), program.tokens
    if pairs := [(a, b) for a in loops for b in loops if a.end == b.start]:
        a, b = random.choice(pairs)
        tokens[a.start : b.end] = tokens[b.start : b.end] + tokens[a.start : a.end]
    return bool(pairs)


def move_function(program, random):
    """To the end of the file, leaving a prototype."""
    outline, tokens = Outline(program.tokens), program.tokens
    functions = [f for f in outline.functions[:-1] if any(f.holds(x.start) for x in outline.loops)]
    if functions:
        function = random.choice(functions)
        tokens += tokens[function.start : function.end]
        tokens[function.start : function.end] = map(replace, tokens[function.start : function.body])
        program.insert(function.body, ";")
    return bool(functions)


def wrap_loop(program, random):
    if loops := [loop for loop in _movable(Outline(program.tokens)) if not loop.parents]:
        loop, t = random.choice(loops), program.fresh("round")
        program.insert(loop.end, "\n}")
        program.insert(loop.start, f"\nfor (int {t} = 0; {t} < 10; {t}++) {{")
    return bool(loops)


def reformat(program, random):
    """New spacing, line breaks and comments, and braces round every loop's body."""
    tokens = program.tokens
    for keyword in [tokens[loop.start] for loop in Outline(tokens).loops]:
        loop = Outline(tokens).loop_at(keyword)
        if keyword.text != "do" and tokens[loop.body].text != "{":
            program.insert(loop.end, "}")
            program.insert(loop.body, "{")
    line_break = random.choice([" ", "\n\t", "\n\n", " /* for (;;) */\n"])
    for before, token in pairwise(tokens):
        if "#" in (before.text[0], token.text[0]):
            token.gap = "\n"
        else:
            token.gap = line_break if before.text in (";", "{", "}") else " "
    return True


def _rename(tokens, role, new_names):
    old = sorted({token.text for token in tokens if token.role == role})
    renamed = dict(zip(old, new_names(old), strict=True))
    for before, token in pairwise(tokens):
        if before.text not in (".", "->"):
            token.text = renamed.get(token.text, token.text)
    return bool(old)


def rename_variables(program, random):
    """All of them: to names that say nothing of the old, or each to the name of another."""
    stem, shuffles = program.fresh("v"), random.random() < 0.3

    def new_names(old):
        return random.sample(old if shuffles else [f"{stem}_{n}" for n in range(99)], len(old))

    for function in Outline(program.tokens).functions:
        _rename(program.tokens[function.start : function.end], "variable", new_names)
    return True


def rename_functions(program, random):
    names = [f"routine_{number}" for number in range(999)]
    return _rename(program.tokens, "function", lambda old: random.sample(names, len(old)))


def rename_file(program, random):
    program.name = "moved.c"
    return True


HARMLESS = (
    add_parallel_loop,
    add_serial_loop,
    add_twin,
    add_serial_look_alike,
    remove_loop,
    swap_loops,
    move_function,
    wrap_loop,
    reformat,
    rename_variables,
    rename_functions,
    rename_file,
)
