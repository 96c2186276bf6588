"""The studio's one live game: its clock, and the page that it is shown on."""

import asyncio
import contextlib
import hashlib
import secrets
import time
import traceback
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from searoom.arena.game import check_playable
from searoom.errors import InputError, SearoomError, StorageError
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.studio.adapters.interface import Draft
from searoom.studio.human_match import Ending, HumanMatch
from searoom.studio.journal import UNFINISHED, GameFiles, journal_of, unfinished_game
from searoom.studio.opponents import find_opponent
from searoom.studio.run_links import Identity
from searoom.studio.workspace import Workspace

Send = Callable[[dict[str, Any]], Awaitable[None]]

# Enough for an IMAI's whole turn.
REHEARSAL_TICKS = 46
# The most play that is lost if the studio is killed.
CHECKPOINT_SECONDS = 2


class LiveGame:
    """All of it runs on the server's own thread, but for setting up and saving."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._changing = workspace, asyncio.Lock()
        self._files: GameFiles | None = None
        self._checkpoints: asyncio.Task[None] | None = None
        self._may_resume = True
        self._token = ""  # by which a page knows the game that it already shows
        self._page: Send | None = None
        self._clock: asyncio.Task[None] | None = None
        self._speed, self._shows_reasons = 1.0, False

    async def start(
        self,
        page: Send,
        scenario: Draft,
        opponent: str,
        seat: Literal[0, 1],
        identity: Identity | None = None,
    ) -> dict[str, Any] | None:
        human_match = await asyncio.to_thread(self._set_up, scenario, opponent, seat, identity)
        async with self._changing:
            self._pause()
            await asyncio.to_thread(self.close)
            self._seat(GameFiles(self._workspace, human_match))
        return await self.attend(page)

    def _seat(self, files: GameFiles) -> None:
        self._files, self._token, self._may_resume = files, secrets.token_hex(8), False
        self._speed, self._shows_reasons = 1.0, False
        self._checkpoints = asyncio.create_task(self._keep_journal(files))

    async def _resume(self, page: Send) -> None:
        """Take up the game that was under way when the studio last stopped."""
        self._may_resume = False
        try:
            if files := await asyncio.to_thread(unfinished_game, self._workspace):
                self._seat(files)
        except SearoomError as error:
            await page({"event": "trouble", "text": f"Your last game cannot go on. {error}"})

    def _set_up(
        self, scenario: Draft, opponent: str, seat: int, identity: Identity | None
    ) -> HumanMatch:
        """A rehearsal compiles all that the game needs, which would otherwise stop the clock."""
        for ticks in (REHEARSAL_TICKS, 1):
            game = self._workspace.game(scenario)
            check_playable([game], game.info.default_jitter)
            player = find_opponent(self._workspace, game, opponent, 1 - seat, identity)
            human_match = HumanMatch(game, seat, player, secrets.randbits(52))
            while human_match.tick < ticks and not human_match.over:
                human_match.step()
        return human_match

    async def attend(self, page: Send) -> dict[str, Any] | None:
        """Show the game, paused, on this page from now on."""
        async with self._changing:
            if self._may_resume:
                await self._resume(page)
        if self._files is None:
            return None
        self._pause()
        before, self._page, human_match = self._page, page, self._files.human_match
        if before not in (None, page):
            await before({"event": "moved"})
        return human_match.controls.stage() | {
            # It outlasts the studio, as the seed does, which would foretell the enemy's moves.
            "game_id": hashlib.sha256(str(human_match.seed).encode()).hexdigest()[:16],
            "token": self._token,
            "is_over": human_match.over,
            "game": human_match.game.info.name,
            "title": human_match.game.name,
            "sides": human_match.game.info.sides,
            "seat": human_match.seat,
            "opponent": human_match.opponent.name,
            "has_reasons": human_match.has_reasons,
            "shows_reasons": self._shows_reasons,
            "decision": human_match.decision if self._shows_reasons else None,
            "frame": self._frame(human_match),
        }

    def leave(self, page: Send) -> None:
        if page == self._page:
            self._pause()
            self._page = None

    async def order(self, page: Send, order: dict[str, Any]) -> None:
        human_match = self._attended(page).human_match
        refusal = human_match.give(order)
        await self._show(page, human_match)
        if refusal:
            raise InputError(refusal)

    async def pace(self, page: Send, is_paused: bool, speed: Literal[1, 2, 4, 8]) -> None:
        """`speed` is in halves of real time."""
        human_match = self._attended(page).human_match
        self._pause()
        self._speed = speed / 2
        if not is_paused:
            self._clock = asyncio.create_task(self._keep_time(page, human_match))
        await self._show(page, human_match)

    async def show_reasons(self, page: Send, is_shown: bool) -> None:
        human_match, self._shows_reasons = self._attended(page).human_match, is_shown
        await self._tell_reasons(page, human_match)

    async def resign(self, page: Send) -> None:
        """Leaving a game that has not begun is no loss."""
        human_match = self._attended(page).human_match
        if not (human_match.has_begun or human_match.over):
            return await self.discard_game(page)
        if not human_match.over:
            human_match.early_end = Ending("lost", "You resigned")
        return await self.save_game(page)

    async def save_game(self, page: Send) -> None:
        """Tell the page how the game ended. One that cannot be saved is kept."""
        files = self._attended(page)
        if not files.human_match.over:
            raise InputError("The game is not over.")
        self._pause()
        async with self._changing:
            if files is self._files:
                ending = await asyncio.to_thread(files.save)
                self._files = files if "error" in ending else None
                await page({"event": "over", "ending": ending})

    async def discard_game(self, page: Send) -> None:
        async with self._changing:
            files, self._files = self._attended(page), None
            self._pause()
            files.remove()
        await page({"event": "over", "ending": None})

    def close(self) -> None:
        """Save the game under way, before another begins or once the server has stopped."""
        if self._files and (error := self._files.save().get("error")):
            raise StorageError(f"The game under way is not saved. {error}")

    def _attended(self, page: Send) -> GameFiles:
        if self._files is None or page != self._page:
            raise InputError("There is no game on this page.")
        return self._files

    def _pause(self) -> None:
        if self._clock and self._clock is not asyncio.current_task():
            self._clock.cancel()
        self._clock = None

    def _frame(self, human_match: HumanMatch) -> dict[str, Any]:
        clock = {"is_paused": self._clock is None, "speed": round(2 * self._speed)}
        return human_match.controls.frame() | clock

    async def _show(self, page: Send, human_match: HumanMatch) -> None:
        await page({"event": "frame", "frame": self._frame(human_match)})

    async def _keep_time(self, page: Send, human_match: HumanMatch) -> None:
        due, ticks = time.monotonic(), max(int(self._speed), 1)
        while not human_match.over:
            # After a stall the game goes on from where it was, and does not race to catch up.
            due = max(due + ticks / (TICKS_PER_SECOND * self._speed), time.monotonic())
            await asyncio.sleep(due - time.monotonic())
            decision = human_match.decision
            _play(human_match, ticks)
            if human_match.decision is not decision:
                await self._tell_reasons(page, human_match)
            await self._show(page, human_match)
        await self.save_game(page)

    async def _tell_reasons(self, page: Send, human_match: HumanMatch) -> None:
        if self._shows_reasons and human_match.decision:
            await page({"event": "decision", "decision": human_match.decision})

    async def _keep_journal(self, files: GameFiles) -> None:
        """Write the journal as the game goes, so that it outlives a studio that is killed."""
        human_match, written = files.human_match, None
        while True:
            await asyncio.sleep(CHECKPOINT_SECONDS)
            async with self._changing:
                if files is not self._files or human_match.over:
                    return
                if written != (now := (human_match.tick, len(human_match.orders))):
                    written = now
                    # A failure is reported when the game ends, and the save can be tried again.
                    with contextlib.suppress(SearoomError):
                        await asyncio.to_thread(files.write, journal_of(human_match, UNFINISHED))


def _play(human_match: HumanMatch, ticks: int) -> None:
    """An error ends the game with no winner, as nobody is waiting on the clock to catch it."""
    try:
        for _ in range(ticks):
            if not human_match.over:
                human_match.step()
    except Exception as error:
        cause = str(error) if isinstance(error, SearoomError) else repr(error)
        if not isinstance(error, SearoomError):
            traceback.print_exc()
        human_match.early_end = Ending(
            "abandoned", f"{human_match.opponent.name} failed: {cause:.300}"
        )
