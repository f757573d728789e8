"""The Python API. Each command is a thin shell around a function here."""
