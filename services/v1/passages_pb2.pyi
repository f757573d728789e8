import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Tensor(_message.Message):
    __slots__ = ("dtype", "shape", "data")
    DTYPE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    dtype: str
    shape: _containers.RepeatedScalarFieldContainer[int]
    data: bytes
    def __init__(self, dtype: _Optional[str] = ..., shape: _Optional[_Iterable[int]] = ..., data: _Optional[bytes] = ...) -> None: ...

class Attribute(_message.Message):
    __slots__ = ("value", "confidence")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    value: str
    confidence: float
    def __init__(self, value: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class Crossing(_message.Message):
    __slots__ = ("line", "direction", "time_s")
    LINE_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    line: str
    direction: str
    time_s: float
    def __init__(self, line: _Optional[str] = ..., direction: _Optional[str] = ..., time_s: _Optional[float] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("movement", "origin", "destination", "time_s")
    MOVEMENT_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    DESTINATION_FIELD_NUMBER: _ClassVar[int]
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    movement: str
    origin: str
    destination: str
    time_s: float
    def __init__(self, movement: _Optional[str] = ..., origin: _Optional[str] = ..., destination: _Optional[str] = ..., time_s: _Optional[float] = ...) -> None: ...

class Measures(_message.Message):
    __slots__ = ("crossings", "turn", "speed_kmh")
    CROSSINGS_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    SPEED_KMH_FIELD_NUMBER: _ClassVar[int]
    crossings: _containers.RepeatedCompositeFieldContainer[Crossing]
    turn: Turn
    speed_kmh: float
    def __init__(self, crossings: _Optional[_Iterable[_Union[Crossing, _Mapping]]] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ..., speed_kmh: _Optional[float] = ...) -> None: ...

class Axles(_message.Message):
    __slots__ = ("count", "confidence", "reason", "fhwa_classes", "raised")
    COUNT_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FHWA_CLASSES_FIELD_NUMBER: _ClassVar[int]
    RAISED_FIELD_NUMBER: _ClassVar[int]
    count: int
    confidence: float
    reason: str
    fhwa_classes: _containers.RepeatedScalarFieldContainer[int]
    raised: int
    def __init__(self, count: _Optional[int] = ..., confidence: _Optional[float] = ..., reason: _Optional[str] = ..., fhwa_classes: _Optional[_Iterable[int]] = ..., raised: _Optional[int] = ...) -> None: ...

class Wheel(_message.Message):
    __slots__ = ("xyxy", "score", "rejected", "raised")
    XYXY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    RAISED_FIELD_NUMBER: _ClassVar[int]
    xyxy: _containers.RepeatedScalarFieldContainer[float]
    score: float
    rejected: str
    raised: bool
    def __init__(self, xyxy: _Optional[_Iterable[float]] = ..., score: _Optional[float] = ..., rejected: _Optional[str] = ..., raised: _Optional[bool] = ...) -> None: ...

class AxleEvidence(_message.Message):
    __slots__ = ("axles", "wheels", "line")
    AXLES_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    axles: Axles
    wheels: _containers.RepeatedCompositeFieldContainer[Wheel]
    line: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, axles: _Optional[_Union[Axles, _Mapping]] = ..., wheels: _Optional[_Iterable[_Union[Wheel, _Mapping]]] = ..., line: _Optional[_Iterable[float]] = ...) -> None: ...

class Change(_message.Message):
    __slots__ = ("rule", "attribute", "before", "after")
    RULE_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTE_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    rule: str
    attribute: str
    before: str
    after: str
    def __init__(self, rule: _Optional[str] = ..., attribute: _Optional[str] = ..., before: _Optional[str] = ..., after: _Optional[str] = ...) -> None: ...

class Bestshot(_message.Message):
    __slots__ = ("time_s", "xyxy", "quality", "attributes", "image", "jpeg", "evidence")
    class AttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Attribute
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Attribute, _Mapping]] = ...) -> None: ...
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    XYXY_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    JPEG_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    xyxy: _containers.RepeatedScalarFieldContainer[float]
    quality: float
    attributes: _containers.MessageMap[str, Attribute]
    image: str
    jpeg: bytes
    evidence: AxleEvidence
    def __init__(self, time_s: _Optional[float] = ..., xyxy: _Optional[_Iterable[float]] = ..., quality: _Optional[float] = ..., attributes: _Optional[_Mapping[str, Attribute]] = ..., image: _Optional[str] = ..., jpeg: _Optional[bytes] = ..., evidence: _Optional[_Union[AxleEvidence, _Mapping]] = ...) -> None: ...

class Passage(_message.Message):
    __slots__ = ("id", "revision", "final", "camera", "recording", "recording_start", "first_seen_s", "last_seen_s", "vehicle_class", "moved", "attributes", "measures", "bestshots", "path", "descriptor", "descriptor_model", "corrected", "axles", "changes", "other_descriptors")
    class AttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Attribute
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Attribute, _Mapping]] = ...) -> None: ...
    class OtherDescriptorsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Tensor
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Tensor, _Mapping]] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    RECORDING_START_FIELD_NUMBER: _ClassVar[int]
    FIRST_SEEN_S_FIELD_NUMBER: _ClassVar[int]
    LAST_SEEN_S_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_CLASS_FIELD_NUMBER: _ClassVar[int]
    MOVED_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    MEASURES_FIELD_NUMBER: _ClassVar[int]
    BESTSHOTS_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTOR_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTOR_MODEL_FIELD_NUMBER: _ClassVar[int]
    CORRECTED_FIELD_NUMBER: _ClassVar[int]
    AXLES_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    OTHER_DESCRIPTORS_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    final: bool
    camera: str
    recording: str
    recording_start: _timestamp_pb2.Timestamp
    first_seen_s: float
    last_seen_s: float
    vehicle_class: str
    moved: bool
    attributes: _containers.MessageMap[str, Attribute]
    measures: Measures
    bestshots: _containers.RepeatedCompositeFieldContainer[Bestshot]
    path: Tensor
    descriptor: Tensor
    descriptor_model: str
    corrected: bool
    axles: Axles
    changes: _containers.RepeatedCompositeFieldContainer[Change]
    other_descriptors: _containers.MessageMap[str, Tensor]
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., final: _Optional[bool] = ..., camera: _Optional[str] = ..., recording: _Optional[str] = ..., recording_start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., first_seen_s: _Optional[float] = ..., last_seen_s: _Optional[float] = ..., vehicle_class: _Optional[str] = ..., moved: _Optional[bool] = ..., attributes: _Optional[_Mapping[str, Attribute]] = ..., measures: _Optional[_Union[Measures, _Mapping]] = ..., bestshots: _Optional[_Iterable[_Union[Bestshot, _Mapping]]] = ..., path: _Optional[_Union[Tensor, _Mapping]] = ..., descriptor: _Optional[_Union[Tensor, _Mapping]] = ..., descriptor_model: _Optional[str] = ..., corrected: _Optional[bool] = ..., axles: _Optional[_Union[Axles, _Mapping]] = ..., changes: _Optional[_Iterable[_Union[Change, _Mapping]]] = ..., other_descriptors: _Optional[_Mapping[str, Tensor]] = ...) -> None: ...

class Span(_message.Message):
    __slots__ = ("start_s", "end_s", "gap")
    START_S_FIELD_NUMBER: _ClassVar[int]
    END_S_FIELD_NUMBER: _ClassVar[int]
    GAP_FIELD_NUMBER: _ClassVar[int]
    start_s: float
    end_s: float
    gap: str
    def __init__(self, start_s: _Optional[float] = ..., end_s: _Optional[float] = ..., gap: _Optional[str] = ...) -> None: ...

class Part(_message.Message):
    __slots__ = ("name", "size", "head", "digest", "path", "start_s")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    START_S_FIELD_NUMBER: _ClassVar[int]
    name: str
    size: int
    head: str
    digest: str
    path: str
    start_s: float
    def __init__(self, name: _Optional[str] = ..., size: _Optional[int] = ..., head: _Optional[str] = ..., digest: _Optional[str] = ..., path: _Optional[str] = ..., start_s: _Optional[float] = ...) -> None: ...

class Recording(_message.Message):
    __slots__ = ("id", "camera", "start", "parts", "settings", "timezone", "drawing", "complete", "coverage", "gaps", "still", "losses", "size", "timing", "given_start", "corrected", "held", "expired_to_s")
    class TimingEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    TIMEZONE_FIELD_NUMBER: _ClassVar[int]
    DRAWING_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    COVERAGE_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    STILL_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TIMING_FIELD_NUMBER: _ClassVar[int]
    GIVEN_START_FIELD_NUMBER: _ClassVar[int]
    CORRECTED_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    EXPIRED_TO_S_FIELD_NUMBER: _ClassVar[int]
    id: str
    camera: str
    start: _timestamp_pb2.Timestamp
    parts: _containers.RepeatedCompositeFieldContainer[Part]
    settings: str
    timezone: str
    drawing: str
    complete: bool
    coverage: _containers.RepeatedCompositeFieldContainer[Span]
    gaps: _containers.RepeatedCompositeFieldContainer[Span]
    still: str
    losses: _containers.RepeatedScalarFieldContainer[str]
    size: _containers.RepeatedScalarFieldContainer[int]
    timing: _containers.ScalarMap[str, str]
    given_start: _timestamp_pb2.Timestamp
    corrected: bool
    held: bool
    expired_to_s: float
    def __init__(self, id: _Optional[str] = ..., camera: _Optional[str] = ..., start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., parts: _Optional[_Iterable[_Union[Part, _Mapping]]] = ..., settings: _Optional[str] = ..., timezone: _Optional[str] = ..., drawing: _Optional[str] = ..., complete: _Optional[bool] = ..., coverage: _Optional[_Iterable[_Union[Span, _Mapping]]] = ..., gaps: _Optional[_Iterable[_Union[Span, _Mapping]]] = ..., still: _Optional[str] = ..., losses: _Optional[_Iterable[str]] = ..., size: _Optional[_Iterable[int]] = ..., timing: _Optional[_Mapping[str, str]] = ..., given_start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., corrected: _Optional[bool] = ..., held: _Optional[bool] = ..., expired_to_s: _Optional[float] = ...) -> None: ...
