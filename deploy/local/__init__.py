"""The whole cluster on one machine, on loopback, with no Docker: for `make up` and for
the tests. Its programs are those that `make` installs into .venv-tools."""
