from . import detection_pb2 as _detection_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TrackBoxesRequest(_message.Message):
    __slots__ = ("width", "height", "frames")
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    width: int
    height: int
    frames: _containers.RepeatedCompositeFieldContainer[FrameBoxes]
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., frames: _Optional[_Iterable[_Union[FrameBoxes, _Mapping]]] = ...) -> None: ...

class FrameBoxes(_message.Message):
    __slots__ = ("time_s", "detections")
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    DETECTIONS_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    detections: _containers.RepeatedCompositeFieldContainer[_detection_pb2.Detection]
    def __init__(self, time_s: _Optional[float] = ..., detections: _Optional[_Iterable[_Union[_detection_pb2.Detection, _Mapping]]] = ...) -> None: ...

class TrackBoxesResponse(_message.Message):
    __slots__ = ("sightings",)
    SIGHTINGS_FIELD_NUMBER: _ClassVar[int]
    sightings: _containers.RepeatedCompositeFieldContainer[Sighting]
    def __init__(self, sightings: _Optional[_Iterable[_Union[Sighting, _Mapping]]] = ...) -> None: ...

class Sighting(_message.Message):
    __slots__ = ("track_id", "time_s", "detection")
    TRACK_ID_FIELD_NUMBER: _ClassVar[int]
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    DETECTION_FIELD_NUMBER: _ClassVar[int]
    track_id: int
    time_s: float
    detection: _detection_pb2.Detection
    def __init__(self, track_id: _Optional[int] = ..., time_s: _Optional[float] = ..., detection: _Optional[_Union[_detection_pb2.Detection, _Mapping]] = ...) -> None: ...
