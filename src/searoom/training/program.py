"""A program as the score: one JSON request a line to its input, and one answer a line back."""

import collections
import contextlib
import json
import os
import queue
import re
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from searoom._files import PathLike
from searoom.errors import GameFailedError, InputError, UserCodeError
from searoom.runs.process_tree import SEES_READING, ProcessTree
from searoom.runs.program_log import ProgramLog
from searoom.training.failures import notice
from searoom.training.program_output import DECORATION, OutputExcerpt
from searoom.training.scoring import TICK_SECONDS, Candidate, as_score

# The longest that a program may take to read its first request, unless the timeout is longer.
START_SECONDS = 30.0
# For a program to end by itself once its input has.
EXIT_SECONDS = 1.0
# A longer answer is refused. Of any line, only this much is kept at each end.
MAX_LINE = 2**16
# Every system's pipes hold this much, so writing it cannot block.
PIPE_BYTES = 4096
PROTOCOL = (
    'A program must print {"id": ..., "score": ...} on a line of its own, '
    "and then flush its output."
)
ONE_ANSWER = (
    "It should answer each request once, with that request's id, and print any other line that "
    'has an "id" and a "score" to standard error.'
)
# A copy's latest answers are kept, so that a second answer to one of them is noticed.
KEPT_ANSWERS = 64


@dataclass(frozen=True, init=False)
class Program:
    """A command that plays games, as the `score` of `tune`. No shell reads it.

    It reads `{"id": 7, "parameters": {...}, "seed": 123}` and answers `{"id": 7, "score": 1.5}`,
    each as one line. `true` and `false` count as 1 and 0, and the id may come back as `7.0`. Lines
    may end in CRLF, and may have colour codes. An answer may have other keys, within 64 kB. Other
    output goes to `program.log`, which becomes `program.old.log` at 2 MB.

    Loading does not count toward a game's timeout. Only Linux shows when a request has been read,
    so elsewhere a copy's first game gets the time for loading on top of its own.

    When a copy exits or fails, or searoom ends, the copy is killed with all that it started. On
    Linux that holds even after a SIGKILL of searoom. On macOS, a process that has left the
    program's process group survives. On Windows, `taskkill` ends a running copy's tree, but if
    searoom is killed the program sees only the end of its input. Only Linux has been tested.
    """

    command: tuple[str, ...]

    def __init__(self, command: Sequence[PathLike]) -> None:
        words = command if isinstance(command, list | tuple) else ()
        if not words or not all(isinstance(word, str | os.PathLike) for word in words):
            raise InputError(
                'command: should be a list of words, such as ["godot", "-s", "play.gd"], '
                f"not {command!r:.60}."
            )
        object.__setattr__(self, "command", tuple(map(os.fspath, words)))
        if "\0" in "".join(self.command):
            raise InputError("command: a word cannot hold the character U+0000.")

    @property
    def name(self) -> str:
        return Path(self.command[0]).name

    def check_exists(self) -> None:
        word = self.command[0]
        if shutil.which(word):
            return
        if os.path.isfile(word) and os.access(word, os.X_OK):
            advice = f"To run the one in this folder, write ./{word}."
        elif os.path.isfile(word):
            advice = "That file is not executable. Put its interpreter first, or use chmod +x."
        elif " " in word:
            advice = "No shell reads the command, so give its words separately."
        else:
            advice = "Check its name, or give its whole path."
        raise InputError(f'There is no program "{word}" to run. {advice}')


class ProgramProcess:
    """One running copy of a program. Threads read its output, so it never waits for us."""

    def __init__(
        self,
        program: Program,
        log: ProgramLog,
        label: str,
        ids: Iterator[int],
        stopping: threading.Event,
    ) -> None:
        """All copies share `ids`, so no two requests have the same."""
        self._log, self._label, self._stopping = log, label, stopping
        self._ids = ids
        self._answered = collections.deque[tuple[int, bytes]](maxlen=KEPT_ANSWERS)
        self._answers: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._excerpt, self._is_written = OutputExcerpt(), False
        try:
            self._tree = ProcessTree(program.command)
        except OSError as error:
            raise UserCodeError(f"{program.name} cannot be started: {error.strerror}.") from None
        self._readers = [
            threading.Thread(target=self._read, args=[stream], daemon=True)
            for stream in (self._tree.stdout, self._tree.stderr)
        ]
        for reader in self._readers:
            reader.start()

    def play(self, candidate: Candidate, timeout: float) -> float:
        number = next(self._ids)
        request = {"id": number, "parameters": candidate.parameters, "seed": candidate.seed}
        line = json.dumps(request).encode() + b"\n"
        self._is_written = False
        if len(line) <= PIPE_BYTES:
            self._write(line)
        else:
            threading.Thread(target=self._write, args=[line], daemon=True).start()
        if not self._answered:
            self._wait_for_start(max(START_SECONDS, timeout))
        answer = self._next_answer(timeout)
        try:
            score = _score_in(answer, number)
        except WrongIdError:
            self._check_is_no_second_answer(answer)
            raise
        self._answered.append((number, answer))
        self._excerpt.forget_errors()  # it has survived them
        return score

    def _check_is_no_second_answer(self, line: bytes) -> None:
        """The first may have been a line of a log, and its score has been counted."""
        second = _parsed(line)
        for number, first in self._answered:
            if _is_id(second["id"], number) and second["score"] != _parsed(first)["score"]:
                raise SecondAnswerError(
                    f"The program answered request {number} twice: first with {_quoted(first)}, "
                    f"and then with {_quoted(line)}. {ONE_ANSWER}"
                )

    @property
    def last_words(self) -> str:
        return str(self._excerpt)

    def close(self, *, is_gentle: bool) -> None:
        if is_gentle:
            self._tree.stdin.close()
            self._tree.ends_within(EXIT_SECONDS)
        self._tree.kill()
        self._tree.stdin.close()
        for reader in self._readers:
            reader.join(EXIT_SECONDS)
        if is_gentle and not self._answers.empty() and (line := self._answers.get()):
            notice(f"The program gave one answer too many: {_quoted(line)}. {ONE_ANSWER}")

    def _write(self, line: bytes) -> None:
        # If the program has ended, the end of its output says so.
        with contextlib.suppress(OSError, ValueError):
            while line:
                line = line[self._tree.stdin.write(line) :]
        self._is_written = True

    def _wait_for_start(self, seconds: float) -> None:
        """An engine may load for longer than a game takes, so that is not on the game's clock."""
        deadline = time.monotonic() + seconds
        while self._answers.empty() and not (self._is_written and self._tree.has_read_input()):
            if self._stopping.wait(0.002):
                return
            if time.monotonic() > deadline:
                verb, advice = ("read", "") if SEES_READING else ("answer", f" {PROTOCOL}")
                raise StartError(
                    f"The program did not {verb} its first request within {seconds:g} s. It should "
                    f"read lines from its standard input. If it is slow to start, raise the "
                    f"timeout.{advice}{self.last_words}"
                )

    def _next_answer(self, timeout: float) -> bytes:
        deadline = time.monotonic() + timeout
        while (left := deadline - time.monotonic()) > 0 and not self._stopping.is_set():
            try:
                answer = self._answers.get(timeout=min(left, TICK_SECONDS))
            except queue.Empty:
                continue
            if answer is None:
                raise self._ended()
            return answer
        raise self._silent(timeout)

    def _ended(self) -> GameFailedError:
        has_ended = self._tree.ends_within(EXIT_SECONDS)
        self.close(is_gentle=False)
        how = f"ended with {self._tree.ending}" if has_ended else "closed its output"
        return GameFailedError(f"The program {how} before it answered.{self.last_words}")

    def _silent(self, timeout: float) -> GameFailedError:
        cause = f"The program gave no answer within the timeout of {timeout:g} s."
        if self._answered or self._stopping.is_set():
            return GameFailedError(cause + self.last_words)
        # An answer that sits in a buffer comes out when the program ends.
        self._tree.stdin.close()
        with contextlib.suppress(queue.Empty):
            if self._answers.get(timeout=min(timeout, EXIT_SECONDS) / 2):
                return GameFailedError(
                    f"{cause} It answered once its input was closed, so it is either a little too "
                    "slow, or does not flush its output after each answer."
                )
        return GameFailedError(f"{cause} {PROTOCOL}{self.last_words}")

    def _read(self, stream: BinaryIO) -> None:
        is_stdout = stream is self._tree.stdout
        with stream:
            for lines in _lines_of(stream):
                others = []
                for line in lines:
                    # The first bad answer ends the process, so a flood of them need not be kept.
                    if is_stdout and _is_answer(line) and self._answers.qsize() < 2:
                        self._answers.put(line)
                    else:
                        others.append(line)
                if others:
                    self._log.write(self._label, others)
                    self._excerpt.add(others)
        if is_stdout:
            self._answers.put(None)


class StartError(GameFailedError):
    """A program never began to read, which no game's parameters can have caused."""


class WrongIdError(GameFailedError):
    """An answer is not to the request in hand."""


class SecondAnswerError(UserCodeError):
    """A program gave two scores for one request, so the one that was counted is in doubt."""


def _lines_of(stream: BinaryIO) -> Iterator[list[bytes]]:
    """Yield the lines that have come, whether they end in LF, CRLF or CR."""
    rest = b""
    while chunk := stream.read(MAX_LINE):
        *lines, rest = (rest + chunk).replace(b"\r", b"\n").split(b"\n")
        if len(rest) > 2 * MAX_LINE:
            rest = rest[:MAX_LINE] + b" [...] " + rest[-MAX_LINE:]
        yield list(filter(None, lines))
    if rest:
        yield [rest]


def _is_answer(line: bytes) -> bool:
    """Say whether a line is meant as one. It may be broken, as by a `nan` that is no JSON."""
    lowered = line.lower()
    if b'"score"' not in lowered or b'"id"' not in lowered:
        return False
    answer = _parsed(line)
    if answer is None:
        # A long line may have lost its middle, and be a log of things with ids and scores.
        start = rb'{\s*"(id|score)"' if len(line) > MAX_LINE else rb"{"
        return bool(re.match(start, DECORATION.sub(b"", lowered).lstrip()))
    return isinstance(answer, dict) and "id" in answer and "score" in answer


def _parsed(line: bytes) -> Any:
    """Keys may have capitals, as C# gives them. One that is written in lower case comes first."""
    try:
        found = json.loads(DECORATION.sub(b"", line).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return {key.lower(): found[key] for key in found} | found if isinstance(found, dict) else found


def _quoted(line: bytes) -> str:
    return f"{line.decode(errors='replace')!r:.200}"


def _is_id(given: Any, number: int) -> bool:
    """Some engines read every number as a float, and 7.0 equals 7. Scripts may keep it as text."""
    return given in (number, str(number)) and not isinstance(given, bool)


def _score_in(line: bytes, number: int) -> float:
    if len(line) > MAX_LINE:
        raise GameFailedError(
            f"The program's answer is over the limit of {MAX_LINE >> 10} kB. "
            "Print anything long on a line of its own."
        )
    answer = _parsed(line)
    if answer is None:
        raise GameFailedError(f"The program answered {_quoted(line)}, which is not valid JSON.")
    if not _is_id(answer["id"], number):
        raise WrongIdError(
            f"The program answered with the wrong id: {answer['id']!r:.40} in place of {number}, "
            f"in {_quoted(line)}. {ONE_ANSWER}"
        )
    score = as_score(answer["score"])
    if score is None:
        raise GameFailedError(
            f"The program answered with the score {json.dumps(answer['score']):.40}. "
            "It should be one number, within ±1e100."
        )
    return score
