"""Runs any game that fits `game.py`: its log, seats, clock, notices and public record.

Nothing is imported here, so that `verify` does not wait for a database library to load.
"""
