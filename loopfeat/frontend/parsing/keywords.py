"""Every keyword and punctuator, by the name that pycparser's grammar has for it."""

from functools import cache

from loopfeat.frontend.parsing.vocabulary import word_set
from loopfeat.settings import Dialect

# fmt: off
_PUNCTUATORS = {
    "...": "ELLIPSIS", "<<=": "LSHIFTEQUAL", ">>=": "RSHIFTEQUAL", "++": "PLUSPLUS",
    "--": "MINUSMINUS", "->": "ARROW", "&&": "LAND", "||": "LOR", "<<": "LSHIFT", ">>": "RSHIFT",
    "<=": "LE", ">=": "GE", "==": "EQ", "!=": "NE", "*=": "TIMESEQUAL", "/=": "DIVEQUAL",
    "%=": "MODEQUAL", "+=": "PLUSEQUAL", "-=": "MINUSEQUAL", "&=": "ANDEQUAL", "|=": "OREQUAL",
    "^=": "XOREQUAL", "=": "EQUALS", "+": "PLUS", "-": "MINUS", "*": "TIMES", "/": "DIVIDE",
    "%": "MOD", "|": "OR", "&": "AND", "~": "NOT", "^": "XOR", "!": "LNOT", "<": "LT", ">": "GT",
    "?": "CONDOP", "(": "LPAREN", ")": "RPAREN", "[": "LBRACKET", "]": "RBRACKET", "{": "LBRACE",
    "}": "RBRACE", ",": "COMMA", ".": "PERIOD", ";": "SEMI", ":": "COLON", "::": "COLONCOLON",
    "<:": "LBRACKET", ":>": "RBRACKET", "<%": "LBRACE", "%>": "RBRACE",
}
_STANDARD = word_set("""auto break case char const continue default do double else enum extern float
for goto if inline int long register restrict return short signed sizeof static struct switch
typedef union unsigned void volatile while _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic
_Noreturn _Static_assert _Thread_local _Decimal32 _Decimal64 _Decimal128 __int128
__builtin_va_arg""")
# GNU C takes each of these as __word and __word__.
_GNU = {
    "alignof": "_ALIGNOF", "asm": "ASM", "attribute": "ATTRIBUTE", "complex": "_COMPLEX",
    "const": "CONST", "imag": "PART", "inline": "INLINE", "real": "PART", "restrict": "RESTRICT",
    "signed": "SIGNED", "typeof": "TYPEOF", "typeof_unqual": "TYPEOF_UNQUAL",
    "volatile": "VOLATILE",
}
_OTHERS = {
    "__extension__": "IGNORED", "__thread": "_THREAD_LOCAL", "__auto_type": "AUTO",
    "__label__": "LABEL", "__builtin_offsetof": "OFFSETOF", "__declspec": "ATTRIBUTE",
    "_Nullable": "IGNORED", "_Nonnull": "IGNORED",
}
CALL_LIKE_KEYWORDS = {
    "alignas": "_ALIGNAS", "alignof": "_ALIGNOF", "asm": "ASM", "static_assert": "_STATIC_ASSERT",
    "typeof": "TYPEOF", "typeof_unqual": "TYPEOF_UNQUAL",
}
# fmt: on
SPECIFIER_LIKE_KEYWORDS = {"constexpr": "CONSTEXPR", "thread_local": "_THREAD_LOCAL"}


@cache
def token_types(dialect: Dialect) -> dict[str, str]:
    types = _PUNCTUATORS | _OTHERS | {word: word.upper() for word in _STANDARD}
    for word, kind in _GNU.items():
        types[f"__{word}"] = types[f"__{word}__"] = kind
    contextual = {*CALL_LIKE_KEYWORDS, *SPECIFIER_LIKE_KEYWORDS}
    if dialect.name is not None and not dialect.is_c23:
        contextual = {"asm", "typeof"}
    if dialect.is_iso:
        contextual -= {"asm"} if dialect.is_c23 else {"asm", "typeof"}
    types |= dict.fromkeys(contextual, "CONTEXTUAL")
    if dialect.is_c89:
        del types["restrict"]
        if dialect.is_iso:
            del types["inline"]
    return types
