"""Read the files that users write, with errors that name the file, the key and a fix."""

import contextlib
import io
import json
import os
import re
import shutil
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar

import pydantic
from pydantic_core import ErrorDetails

from searoom.errors import InputError, StorageError, suggestion

FORMAT = 1
MAX_FILE_BYTES = 32 * 2**20
MAX_PROBLEMS_SHOWN = 5
# The deepest tree takes under 70 levels, and the greatest float 1,024 bits.
MAX_NESTING, MAX_NUMBER_BITS = 100, 2048

_BACKSLASH_ADVICE = "Inside double quotes, \\ begins an escape. Write \\ in a path as /."

Value = TypeVar("Value")
PathLike = str | os.PathLike[str]
# Moves a finished draft to its path.
Swap = Callable[[Path, Path], object]


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, without a byte order mark and with plain line ends."""
    try:
        is_too_large = path.stat().st_size > MAX_FILE_BYTES
        text = "" if is_too_large else path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except ValueError:
        raise InputError(f"{str(path)!r}: no file can have this name.") from None
    if is_too_large:
        raise InputError(f"{path}: the file is over the limit of {MAX_FILE_BYTES >> 20} MB.")
    if "\0" in text:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.")
    return text


def named_file(name: str, folder: Path) -> Path:
    """Return the file that a document in `folder` names, with either kind of slash."""
    if re.search(r"[\x00-\x1f]", name):  # "maps\new.png" is valid TOML, with a line end in it
        raise InputError(f"{name!r:.60} is not a file's name. {_BACKSLASH_ADVICE}")
    return folder / name.replace("\\", "/")


def read_toml(path: Path) -> dict[str, Any]:
    return _parse(path, "TOML", tomllib.loads)


def read_json(path: Path) -> dict[str, Any]:
    return _parse(path, "JSON", lambda text: json.loads(text, object_pairs_hook=_without_repeats))


def _parse(path: Path, language: str, loads: Callable[[str], Any]) -> dict[str, Any]:
    text = read_text(path)
    try:
        document = loads(text)
        _check_extent(document, MAX_NESTING)
    except RecursionError:
        raise InputError(
            f"{path}: brackets are nested too deeply; the limit is {MAX_NESTING} levels."
        ) from None
    except ValueError as error:
        message = f"{path}: not valid {language}: {error}. {_likely_cause(text, error)}"
        raise InputError(message.rstrip()) from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected keys and values inside {{ }}.")
    return document


def _likely_cause(text: str, error: ValueError) -> str:
    """Name a mistake that looks right to the one who typed it, or return ""."""
    place = re.search(r"line (\d+),? column (\d+)(\)| \(char \d+\))$", str(error))
    if place is None:
        return ""
    line_start = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1])
    index = line_start + int(place[2]) - 1
    before, rest = text[:index], text[index:]
    if re.match(r"Invalid (\\|hex)|Unescaped '\\'|Escaped character", str(error)) or (
        rest.startswith("\n") and before.endswith('\\"')
    ):
        return _BACKSLASH_ADVICE
    if not rest[:1].isascii():
        name = unicodedata.name(rest[0], "no name").lower()
        return f"The character there is U+{ord(rest[0]):04X} ({name})."
    if rest.startswith("```"):
        return "Remove the lines of backticks, which were copied with the text."
    if not isinstance(error, json.JSONDecodeError):
        if rest.startswith(("{", "<")) and not before.strip():
            return "This is JSON or XML. If it is a Tiled map, end its name in .tmj or .tmx."
        return _likely_toml_cause(text[line_start:index], rest, error)
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments. Remove this one."
    # Python points at the bracket before 3.13, and at the comma since.
    if re.match(r",\s*[]}]", rest) or (rest.startswith(("]", "}")) and before.rstrip()[-1:] == ","):
        return "JSON allows no comma after the last entry. Remove it."
    return "JSON takes only double quotes." if rest.startswith("'") else ""


def _likely_toml_cause(line_so_far: str, rest: str, error: ValueError) -> str:
    if rest.startswith(("//", "/*")):
        return "A comment in TOML begins with #."
    if not str(error).startswith("Invalid value"):
        return ""
    if rest.startswith("("):
        return "A list or a point goes in square brackets, as [29, 2]."
    if number := re.match(r"([-+]?)(\.\d{1,20})", rest):
        return f"A number needs a digit before its point: write {number[1]}0{number[2]}."
    word = re.match(r"[A-Za-z][^\n,\]}#]{0,60}", rest)
    # With no key on its line, a word is more likely to follow a bracket that was left open.
    if word is None or "=" not in line_so_far:
        return ""
    text = word[0].strip()
    if text.lower() in ("true", "false"):
        return f"Write {text.lower()} in small letters."
    return f'Text goes in double quotes, as "{text}".'


def _check_extent(value: Any, levels: int) -> None:
    """The parsers accept more than Python can then walk through, or quote in a message."""
    if levels < 0:
        raise RecursionError
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_extent(item, levels - 1)
    elif isinstance(value, int) and value.bit_length() > MAX_NUMBER_BITS:
        raise ValueError("a number has too many digits")


def _without_repeats(pairs: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    table: dict[str, Value] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'the key "{key}" is given twice')
        table[key] = value
    return table


def plain_keys(table: Mapping[Any, Value]) -> dict[str, Value]:
    """Forgive capitals and hyphens in keys."""
    return _without_repeats((plain_name(str(key)).replace("-", "_"), table[key]) for key in table)


def plain_name(name: Any) -> Any:
    """Forgive capitals and stray spaces in a name from a fixed list."""
    return name.strip().lower() if isinstance(name, str) else name


def _refuse_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Number = Annotated[float, pydantic.BeforeValidator(_refuse_boolean)]
Integer = Annotated[int, pydantic.BeforeValidator(_refuse_boolean)]
AnyCase = pydantic.BeforeValidator(plain_name)


def format_up_to(newest: int) -> pydantic.BeforeValidator:
    """Return the check for a file's `format` key."""

    def check(version: Any) -> Any:
        if isinstance(version, int | float) and version > newest:
            raise ValueError(f"format {version} needs a newer searoom; this one reads {newest}")
        return version

    return pydantic.BeforeValidator(check)


class _UnknownKeyError(ValueError):
    def __init__(self, key: str, advice: str) -> None:
        super().__init__(f'unknown key "{key}". {advice}')
        self.key = key


class Document(pydantic.BaseModel):
    """A table that a user writes. Unknown keys are refused, so a misspelling is never ignored."""

    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
    # What to say of keys that belong somewhere else in the file.
    misplaced_keys: ClassVar[Mapping[str, str]] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _check_keys(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        table = plain_keys(table)
        for key in table:
            if key not in cls.model_fields:
                raise _UnknownKeyError(key, suggestion(key, cls.model_fields))
        return table

    @classmethod
    def checked(cls, table: Any, source: object) -> Self:
        """Validate `table`, or raise an InputError that begins with `source`."""
        try:
            return cls.model_validate(table)
        except pydantic.ValidationError as error:
            problems = error.errors(include_url=False)[:MAX_PROBLEMS_SHOWN]
            causes = (_describe(cls._with_right_place(problem, source)) for problem in problems)
            raise InputError("\n".join(f"{source}: {cause}" for cause in causes)) from None
        except UnicodeEncodeError as error:  # Pydantic cannot hold a message that quotes one
            raise InputError(f"{source}: {error.object[error.start]!a} is no character.") from None

    @classmethod
    def _with_right_place(cls, problem: ErrorDetails, source: object) -> ErrorDetails:
        """Say where an unknown key belongs, if the file has a place for it."""
        error = problem.get("ctx", {}).get("error")
        if not isinstance(error, _UnknownKeyError):
            return problem
        advice = cls.misplaced_keys.get(error.key)
        if error.key in cls.model_fields and str(source).lower().endswith(".toml"):
            advice = "It is a top-level key, so move it above the first [table]."
        return {**problem, "msg": str(_UnknownKeyError(error.key, advice))} if advice else problem


class Versioned(Document):
    """A whole file. A kind whose format moves on declares this key anew."""

    format: Annotated[Integer, pydantic.Field(ge=1), format_up_to(FORMAT)] = FORMAT


def _describe(problem: ErrorDetails) -> str:
    place = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if problem["type"] == "missing":
        cause = "is missing. Add it"
    elif problem["type"] == "too_long":
        cause = f"should have at most {problem['ctx']['max_length']:,} entries"
    elif problem["type"] == "model_type":
        cause = "should be a table of keys and values"
    elif problem["type"] in ("tuple_type", "list_type"):
        cause = f"should be a list in [ ], not {problem['input']!r:.40}"
    elif problem["type"] != "value_error" and not isinstance(problem["input"], list | dict):
        cause += f", not {problem['input']!r:.40}"
    cause = cause if cause.endswith((".", "?")) else f"{cause}."
    return f"{place.lstrip('.')}: {cause}" if place else cause


def write_text(path: Path, text: str, swap: Swap | None = None) -> None:
    with replacing(path, swap) as file:
        file.write(text)


def write_json(path: Path, document: Any, swap: Swap | None = None) -> None:
    """Write JSON for people to read: indented, but with each list of numbers on one line."""
    text = json.dumps(document, indent=2)
    numbers = re.compile(r"\[\n[-+\d.e,\s]+\]")
    write_text(path, numbers.sub(lambda found: json.dumps(json.loads(found[0])), text) + "\n", swap)


@contextlib.contextmanager
def replacing(path: Path, swap: Swap | None = None) -> Iterator[io.TextIOWrapper]:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                with contextlib.suppress(OSError):  # a new file, or a disk without permissions
                    shutil.copymode(path, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            (swap or Path.replace)(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"{path}: cannot be written: {error.strerror}.") from None
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: {error.object[error.start]!a} is no character.") from None
