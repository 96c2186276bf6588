"""C99, as a header that C++ can include too."""

from searoom.codegen.languages import braces
from searoom.codegen.translator.language import Language

# C's and C++'s keywords, the library's names that we call, and common platforms' macros.
_RESERVED = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class compl concept const const_cast consteval constexpr constinit continue co_await
    co_return co_yield decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
    volatile wchar_t while xor xor_eq abs fabs fmod sqrt floor ceil pow exp log sin cos atan2 strcmp
    errno stdin stdout stderr math_errhandling linux unix near far small interface pascal cdecl
    hyper complex
"""
_FUNCTION, _ARRAY = "{own.snake}_{snake}", "({item} *){own.snake}_allocate({count}, sizeof({item}))"
_LONGER = "({item} *){own.snake}_resize({array}, {count}, sizeof({item}))"


def _string(text: str) -> str:
    """Two question marks could begin a trigraph."""
    plain = (chr(n) if 32 <= n < 127 and n not in b'"\\?' else f"\\{n:03o}" for n in text.encode())
    return f'"{"".join(plain)}"'


C = Language(
    name="c",
    files=("{own.snake}.h", "{own.snake}_check.c"),
    command="cc {runner} -o check -lm && ./check",
    names={
        "class": "{pascal}",
        "record": "{own.pascal}{pascal}",
        "constant": "{own.upper}_{upper}",
        **dict.fromkeys(("function", "public method", "private method"), _FUNCTION),
        **dict.fromkeys(("public field", "private field", "local", "unused local"), "{snake}"),
    },
    reserved=frozenset(_RESERVED.split()),
    types={
        "int": "int",
        "float": "double",
        "bool": "bool",
        "Label": "int",
        "None": "void",
        "Text": "const char *",
        "Given": "const double *",
        "array": "{} *",
        "record": "{} *",
        "nested": "{name}",
    },
    syntax=braces.SYNTAX
    | {
        "self": "self",
        "receiver": "{} *self",
        "no parameters": "void",
        "unread": "(void){};",
        "shadows": "prefixed",
        "dot": "->",
        "reference": "&{}",
        "infinity": "HUGE_VAL",
    },
    calls={
        "maths": "{name}({0})",
        "abs float": "fabs({0})",
        "abs int": "abs({0})",
        "min float": "{own.snake}_min({0}, {1})",
        "max float": "{own.snake}_max({0}, {1})",
        "min int": "{own.snake}_min_int({0}, {1})",
        "max int": "{own.snake}_max_int({0}, {1})",
        "quotient": "{0} / {1}",
        "remainder": "fmod({0}, {1})",
        "int": "(int){1}",
        "float": "(double){1}",
        "widen": "{0}",
        "label": "{1}",
        "same text": "strcmp({0}, {1}) == 0",
        "misfits": "!{0}",
        "need_whole": "",
        "fail": "{own.snake}_fail({0})",
        "record": "",
        **dict.fromkeys(("floats", "ints", "records"), _ARRAY),
        **dict.fromkeys(("more floats", "more ints", "more records"), _LONGER),
    },
    string=_string,
)
