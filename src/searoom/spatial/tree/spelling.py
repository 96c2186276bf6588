"""Tell a misspelt name from another name."""

import functools
import re

# In a word that is shorter, as in "offset_x" and "offset_y", each letter has a meaning.
LEAST_LETTERS = 4
# A word this long may have two mistakes.
LONG_WORD = 8


def is_same_word(first: str, second: str) -> bool:
    """Say whether they differ only in capitals, separators, or a swapped or doubled letter."""
    if "".join(_words(first)) == "".join(_words(second)):
        # "K" and "k" are two pieces in chess.
        return sum(map(str.isalpha, first)) > 1
    one, other = _differing_word(first, second)
    is_swap = sorted(one) == sorted(other) and _edit_distance(one, other) == 1
    return is_swap or (one != other and _undoubled(one) == _undoubled(other))


def is_plural(first: str, second: str) -> bool:
    """Say whether one is the other's regular English plural."""
    one, many = sorted(_differing_word(first, second), key=len)
    return many in (f"{one}s", f"{one}es", re.sub("y$", "ies", one)) and one != many


def lacks_inner_letter(name: str, whole: str) -> bool:
    """Say whether `name` is `whole` with one letter dropped from within a word.

    Dropping a first or last letter, as from "spike" or "miner", often leaves another real word. So
    does dropping any from a short one, such as "boat".
    """
    short, long = _differing_word(name, whole)
    shortened = (long[:place] + long[place + 1 :] for place in range(1, len(long) - 1))
    return len(short) >= LEAST_LETTERS and short in shortened


def is_near(first: str, second: str) -> bool:
    """Say whether a slip or two could turn one into the other, as it could two real names."""
    if first.casefold() == second.casefold():
        return True
    one, other = _differing_word(first, second)
    return 0 < _edit_distance(one, other) <= (2 if len(other) >= LONG_WORD else 1)


@functools.lru_cache(4096)
def _words(name: str) -> tuple[str, ...]:
    """Split at separators, at numbers, and in camelCase. A number keeps its sign."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|-?\d[\d.]*|[^\w\s.-]", spaced.casefold()))


def _differing_word(first: str, second: str) -> tuple[str, str]:
    """Return the one word in which they differ, if a mistake could explain it; or two blanks."""
    ours, theirs = _words(first), _words(second)
    pairs = [(one, other) for one, other in zip(ours, theirs, strict=False) if one != other]
    if len(ours) != len(theirs) or len(pairs) != 1:
        return "", ""
    is_word = "".join(pairs[0]).isalpha() and max(map(len, pairs[0])) >= LEAST_LETTERS
    return pairs[0] if is_word else ("", "")


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _edit_distance(one: str, other: str) -> int:
    """Count the letters added, dropped, changed, or swapped with the next (Damerau's distance)."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one):
        row = [i + 1]
        for j, rival in enumerate(other):
            steps = min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (letter != rival))
            if i and j and (letter, one[i - 1]) == (other[j - 1], rival):
                steps = min(steps, rows[i - 1][j - 1] + 1)
            row.append(steps)
        rows.append(row)
    return rows[-1][-1]
