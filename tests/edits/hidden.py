"""Dependences that appear while the loop's own text stays the same.

The loop calls `hook()` both before and after. Only what `hook` does changes.
"""

from edits.breaking import RECURRENCE

CALL = "hook();"
INERT = "(void)0"
CARRYING = RECURRENCE.format("hook_state")
_STATE = "static unsigned hook_state;\n"
_FUNCTION = _STATE + "static inline void hook(void) {{ {}; }}"
_MACRO = _STATE + "#define hook() ({})"


def _in_header(program, text):
    program.headers["hook.h"] = text + "\n"
    program.prepend('#include "hook.h"')


def in_callee(program, action):
    program.prepend(_FUNCTION.format(action))


def in_macro(program, action):
    program.prepend(_MACRO.format(action))


def in_header_callee(program, action):
    _in_header(program, _FUNCTION.format(action))


def in_header_macro(program, action):
    _in_header(program, _MACRO.format(action))


HIDDEN = (in_callee, in_macro, in_header_callee, in_header_macro)
