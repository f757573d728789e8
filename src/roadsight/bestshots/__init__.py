"""A track's crops in, as they come; its K best out, by rules that a site can set."""

from roadsight.bestshots.shortlist import BestshotSettings, Shortlist, Shot

__all__ = ["BestshotSettings", "Shortlist", "Shot"]
