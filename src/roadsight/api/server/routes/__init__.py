"""The paths under /v1. Each module lists its `routers`, one for each role."""
