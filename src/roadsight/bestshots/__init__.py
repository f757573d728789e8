"""A track's crops in, as they come; its K best out: by rules that a site can set, then
by a learned quality."""

from roadsight.bestshots.picking import picked
from roadsight.bestshots.shortlist import BestshotSettings, Shortlist, Shot

__all__ = ["BestshotSettings", "Shortlist", "Shot", "picked"]
