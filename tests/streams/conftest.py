from tests.streams.camera import port  # noqa: F401
