"""The one replay format, its optional layers, and the recorder that fills it from any match."""

from searoom.arena.replay.format import Event, Kind, Piece, Replay, Side, TimeSeries, track

__all__ = ["Event", "Kind", "Piece", "Replay", "Side", "TimeSeries", "track"]
