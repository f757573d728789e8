"""The public face: the API and console of `roadsight serve`, and gRPC with keys."""
