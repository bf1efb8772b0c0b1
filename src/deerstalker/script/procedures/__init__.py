"""Procedures: functions that roll, throw, draw and choose, and whose every way of playing is followed.

`cutter` cuts a body at each verb and `assembly` writes the stretches as Python. A state is a place with the
variables that will still be read, which `states` makes comparable. `views` finds what is asked of each
throw, so that `throws` and `answers` need list no more. `settled`, `readings` and `rerolls` each spare a
common way of writing from a longer list. `solver` and `graph` follow the states, `stage` remembers each call,
and `once` plays a single time.
"""
