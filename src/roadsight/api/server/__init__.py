"""The HTTP API and the console, for `roadsight serve` and the gateway alike.

A request passes the `guard`, reaches a function in `routes/`, and is answered from the
`backend` by the same functions that the commands call.
"""
