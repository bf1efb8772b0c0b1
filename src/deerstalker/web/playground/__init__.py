"""The playground: strangers' scripts, run in worker processes, and the pages around them.

The server's side is `pool` and the routes. A worker loads only `worker`, `jobs`, `showing` and `limits`.
"""
