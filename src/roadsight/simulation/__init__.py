"""Simulated traffic with exact truth.

A seed goes in. `simulate` writes a video for each camera, a site.yaml and the truth,
and `write_stills` a labelled data set. In memory, a `Scene` gives the true boxes at any
time, a `Renderer` its frames, and `true_passages` its passages and crossings.
"""

from roadsight.simulation import scripted
from roadsight.simulation.camera import Pose
from roadsight.simulation.crossings import TrueCrossing
from roadsight.simulation.footage import Simulation, film, simulate
from roadsight.simulation.renderer import Renderer
from roadsight.simulation.scene import Scene, Sighting
from roadsight.simulation.sites import VIEWS, make_scene, make_scenes
from roadsight.simulation.stills import write_stills
from roadsight.simulation.trips import Trip
from roadsight.simulation.truth import TruePassage, frame_times, true_passages
from roadsight.simulation.vehicles import Vehicle, make_vehicle

__all__ = [
    "VIEWS",
    "Pose",
    "Renderer",
    "Scene",
    "Sighting",
    "Simulation",
    "Trip",
    "TrueCrossing",
    "TruePassage",
    "Vehicle",
    "film",
    "frame_times",
    "make_scene",
    "make_scenes",
    "make_vehicle",
    "scripted",
    "simulate",
    "true_passages",
    "write_stills",
]
