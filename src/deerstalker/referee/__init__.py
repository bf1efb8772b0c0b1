"""Runs any game that fits `deerstalker.game`: its log, seats, clock, notices and public record.

Nothing is imported here, so that `verify` does not wait for a database library to load.
"""
