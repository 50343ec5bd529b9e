"""The compiler options that a file sets for itself, by a pragma or an attribute."""

import re
from collections.abc import Iterator
from itertools import chain

from loopfeat.declaring import frozen_value
from loopfeat.frontend.parsing.lexer import Lexed

_WRAPPING = re.compile(r"wrapv|no-strict-overflow")
# Of all that gcc takes as an option of optimisation, only these change a type.
_RETYPING = re.compile(r"short-(enums|wchar)|pack-struct|single-precision-constant")


@frozen_value
class OwnOptions:
    """They are taken to hold in all of the file, which is the safe reading of each."""

    wraps: bool
    # One that changes types or their layout, which is not followed.
    retyping: str | None


def own_options(lexed: Lexed) -> OwnOptions:
    """Before parsing, which takes the attributes."""
    pragmas = [pragma.text for pragma in chain(*lexed.pragmas.values())]
    settings = [text for text in pragmas if text.startswith("GCC optimize")]
    text = " ".join([*settings, *_in_attributes(lexed)]).replace('" "', "")
    retyping = _RETYPING.search(text)
    is_reordered = any(pragma.startswith("scalar_storage_order big") for pragma in pragmas)
    return OwnOptions(
        wraps=bool(_WRAPPING.search(text)),
        retyping="scalar_storage_order" if is_reordered else retyping and retyping[0],
    )


def _in_attributes(lexed: Lexed) -> Iterator[str]:
    for tokens in lexed.attributes.values():
        if any(token.value.strip("_") == "optimize" for token in tokens):
            yield from (token.value for token in tokens)
