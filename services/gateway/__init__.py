"""The one address that clients need: it passes calls on to the other services."""
