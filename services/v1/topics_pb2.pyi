import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from . import passages_pb2 as _passages_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Origin(_message.Message):
    __slots__ = ("camera", "recording", "run", "sequence")
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    camera: str
    recording: str
    run: int
    sequence: int
    def __init__(self, camera: _Optional[str] = ..., recording: _Optional[str] = ..., run: _Optional[int] = ..., sequence: _Optional[int] = ...) -> None: ...

class Setup(_message.Message):
    __slots__ = ("recording", "camera", "site", "live", "stated_s", "descriptor_model", "replaces")
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    STATED_S_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTOR_MODEL_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    recording: _passages_pb2.Recording
    camera: str
    site: str
    live: bool
    stated_s: float
    descriptor_model: str
    replaces: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, recording: _Optional[_Union[_passages_pb2.Recording, _Mapping]] = ..., camera: _Optional[str] = ..., site: _Optional[str] = ..., live: _Optional[bool] = ..., stated_s: _Optional[float] = ..., descriptor_model: _Optional[str] = ..., replaces: _Optional[_Iterable[str]] = ...) -> None: ...

class Codec(_message.Message):
    __slots__ = ("name", "extradata", "width", "height", "pixel_format", "tag", "bits_per_coded_sample", "colorspace", "color_range", "field_order", "reorder_depth")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EXTRADATA_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    PIXEL_FORMAT_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    BITS_PER_CODED_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    COLORSPACE_FIELD_NUMBER: _ClassVar[int]
    COLOR_RANGE_FIELD_NUMBER: _ClassVar[int]
    FIELD_ORDER_FIELD_NUMBER: _ClassVar[int]
    REORDER_DEPTH_FIELD_NUMBER: _ClassVar[int]
    name: str
    extradata: bytes
    width: int
    height: int
    pixel_format: str
    tag: bytes
    bits_per_coded_sample: int
    colorspace: int
    color_range: int
    field_order: int
    reorder_depth: int
    def __init__(self, name: _Optional[str] = ..., extradata: _Optional[bytes] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., pixel_format: _Optional[str] = ..., tag: _Optional[bytes] = ..., bits_per_coded_sample: _Optional[int] = ..., colorspace: _Optional[int] = ..., color_range: _Optional[int] = ..., field_order: _Optional[int] = ..., reorder_depth: _Optional[int] = ...) -> None: ...

class Showing(_message.Message):
    __slots__ = ("name", "tick_s", "stated_rate", "origin", "pixel_aspect", "quarter_turns", "overlap_s")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TICK_S_FIELD_NUMBER: _ClassVar[int]
    STATED_RATE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PIXEL_ASPECT_FIELD_NUMBER: _ClassVar[int]
    QUARTER_TURNS_FIELD_NUMBER: _ClassVar[int]
    OVERLAP_S_FIELD_NUMBER: _ClassVar[int]
    name: str
    tick_s: float
    stated_rate: float
    origin: float
    pixel_aspect: float
    quarter_turns: int
    overlap_s: float
    def __init__(self, name: _Optional[str] = ..., tick_s: _Optional[float] = ..., stated_rate: _Optional[float] = ..., origin: _Optional[float] = ..., pixel_aspect: _Optional[float] = ..., quarter_turns: _Optional[int] = ..., overlap_s: _Optional[float] = ...) -> None: ...

class Packet(_message.Message):
    __slots__ = ("data", "pts", "dts", "keyframe", "corrupt", "hidden")
    DATA_FIELD_NUMBER: _ClassVar[int]
    PTS_FIELD_NUMBER: _ClassVar[int]
    DTS_FIELD_NUMBER: _ClassVar[int]
    KEYFRAME_FIELD_NUMBER: _ClassVar[int]
    CORRUPT_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    pts: int
    dts: int
    keyframe: bool
    corrupt: bool
    hidden: bool
    def __init__(self, data: _Optional[bytes] = ..., pts: _Optional[int] = ..., dts: _Optional[int] = ..., keyframe: _Optional[bool] = ..., corrupt: _Optional[bool] = ..., hidden: _Optional[bool] = ...) -> None: ...

class Loss(_message.Message):
    __slots__ = ("message", "lasting")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    LASTING_FIELD_NUMBER: _ClassVar[int]
    message: str
    lasting: bool
    def __init__(self, message: _Optional[str] = ..., lasting: _Optional[bool] = ...) -> None: ...

class Closing(_message.Message):
    __slots__ = ("name", "failure", "stated_s", "least_s", "overlap_s")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    STATED_S_FIELD_NUMBER: _ClassVar[int]
    LEAST_S_FIELD_NUMBER: _ClassVar[int]
    OVERLAP_S_FIELD_NUMBER: _ClassVar[int]
    name: str
    failure: Loss
    stated_s: float
    least_s: float
    overlap_s: float
    def __init__(self, name: _Optional[str] = ..., failure: _Optional[_Union[Loss, _Mapping]] = ..., stated_s: _Optional[float] = ..., least_s: _Optional[float] = ..., overlap_s: _Optional[float] = ...) -> None: ...

class Still(_message.Message):
    __slots__ = ("name", "content")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    name: str
    content: bytes
    def __init__(self, name: _Optional[str] = ..., content: _Optional[bytes] = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ("time_s", "codec", "showing", "packets", "closing", "still", "loss")
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    CODEC_FIELD_NUMBER: _ClassVar[int]
    SHOWING_FIELD_NUMBER: _ClassVar[int]
    PACKETS_FIELD_NUMBER: _ClassVar[int]
    CLOSING_FIELD_NUMBER: _ClassVar[int]
    STILL_FIELD_NUMBER: _ClassVar[int]
    LOSS_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    codec: Codec
    showing: Showing
    packets: _containers.RepeatedCompositeFieldContainer[Packet]
    closing: Closing
    still: Still
    loss: Loss
    def __init__(self, time_s: _Optional[float] = ..., codec: _Optional[_Union[Codec, _Mapping]] = ..., showing: _Optional[_Union[Showing, _Mapping]] = ..., packets: _Optional[_Iterable[_Union[Packet, _Mapping]]] = ..., closing: _Optional[_Union[Closing, _Mapping]] = ..., still: _Optional[_Union[Still, _Mapping]] = ..., loss: _Optional[_Union[Loss, _Mapping]] = ...) -> None: ...

class Packets(_message.Message):
    __slots__ = ("origin", "setup", "chunk", "end", "captured_at")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    CAPTURED_AT_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    setup: Setup
    chunk: Chunk
    end: bool
    captured_at: _timestamp_pb2.Timestamp
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., setup: _Optional[_Union[Setup, _Mapping]] = ..., chunk: _Optional[_Union[Chunk, _Mapping]] = ..., end: _Optional[bool] = ..., captured_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Detections(_message.Message):
    __slots__ = ("xyxy", "scores", "class_ids")
    XYXY_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    CLASS_IDS_FIELD_NUMBER: _ClassVar[int]
    xyxy: _passages_pb2.Tensor
    scores: _passages_pb2.Tensor
    class_ids: _passages_pb2.Tensor
    def __init__(self, xyxy: _Optional[_Union[_passages_pb2.Tensor, _Mapping]] = ..., scores: _Optional[_Union[_passages_pb2.Tensor, _Mapping]] = ..., class_ids: _Optional[_Union[_passages_pb2.Tensor, _Mapping]] = ...) -> None: ...

class Crop(_message.Message):
    __slots__ = ("time_s", "xyxy", "score", "jpeg", "descriptor", "sharpness", "overlap")
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    XYXY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    JPEG_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTOR_FIELD_NUMBER: _ClassVar[int]
    SHARPNESS_FIELD_NUMBER: _ClassVar[int]
    OVERLAP_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    xyxy: _containers.RepeatedScalarFieldContainer[float]
    score: float
    jpeg: bytes
    descriptor: _passages_pb2.Tensor
    sharpness: float
    overlap: float
    def __init__(self, time_s: _Optional[float] = ..., xyxy: _Optional[_Iterable[float]] = ..., score: _Optional[float] = ..., jpeg: _Optional[bytes] = ..., descriptor: _Optional[_Union[_passages_pb2.Tensor, _Mapping]] = ..., sharpness: _Optional[float] = ..., overlap: _Optional[float] = ...) -> None: ...

class AnalysedFrame(_message.Message):
    __slots__ = ("time_s", "detections", "crops", "camera_motion", "paused_s", "monochrome")
    class CropsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: Crop
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[Crop, _Mapping]] = ...) -> None: ...
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    DETECTIONS_FIELD_NUMBER: _ClassVar[int]
    CROPS_FIELD_NUMBER: _ClassVar[int]
    CAMERA_MOTION_FIELD_NUMBER: _ClassVar[int]
    PAUSED_S_FIELD_NUMBER: _ClassVar[int]
    MONOCHROME_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    detections: Detections
    crops: _containers.MessageMap[int, Crop]
    camera_motion: _passages_pb2.Tensor
    paused_s: float
    monochrome: bool
    def __init__(self, time_s: _Optional[float] = ..., detections: _Optional[_Union[Detections, _Mapping]] = ..., crops: _Optional[_Mapping[int, Crop]] = ..., camera_motion: _Optional[_Union[_passages_pb2.Tensor, _Mapping]] = ..., paused_s: _Optional[float] = ..., monochrome: _Optional[bool] = ...) -> None: ...

class Missed(_message.Message):
    __slots__ = ("reason", "losses")
    REASON_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    reason: str
    losses: _containers.RepeatedCompositeFieldContainer[Loss]
    def __init__(self, reason: _Optional[str] = ..., losses: _Optional[_Iterable[_Union[Loss, _Mapping]]] = ...) -> None: ...

class Observation(_message.Message):
    __slots__ = ("time_s", "size", "analysed", "faults", "aim_in_doubt", "missed", "still")
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    ANALYSED_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    AIM_IN_DOUBT_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    STILL_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    size: _containers.RepeatedScalarFieldContainer[int]
    analysed: AnalysedFrame
    faults: _containers.RepeatedCompositeFieldContainer[_passages_pb2.Span]
    aim_in_doubt: bool
    missed: Missed
    still: bytes
    def __init__(self, time_s: _Optional[float] = ..., size: _Optional[_Iterable[int]] = ..., analysed: _Optional[_Union[AnalysedFrame, _Mapping]] = ..., faults: _Optional[_Iterable[_Union[_passages_pb2.Span, _Mapping]]] = ..., aim_in_doubt: _Optional[bool] = ..., missed: _Optional[_Union[Missed, _Mapping]] = ..., still: _Optional[bytes] = ...) -> None: ...

class Ending(_message.Message):
    __slots__ = ("reached_end", "missed")
    REACHED_END_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    reached_end: bool
    missed: Missed
    def __init__(self, reached_end: _Optional[bool] = ..., missed: _Optional[_Union[Missed, _Mapping]] = ...) -> None: ...

class Observations(_message.Message):
    __slots__ = ("origin", "setup", "observations", "ending")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    OBSERVATIONS_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    setup: Setup
    observations: _containers.RepeatedCompositeFieldContainer[Observation]
    ending: Ending
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., setup: _Optional[_Union[Setup, _Mapping]] = ..., observations: _Optional[_Iterable[_Union[Observation, _Mapping]]] = ..., ending: _Optional[_Union[Ending, _Mapping]] = ...) -> None: ...

class Shot(_message.Message):
    __slots__ = ("crop", "quality")
    CROP_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    crop: Crop
    quality: float
    def __init__(self, crop: _Optional[_Union[Crop, _Mapping]] = ..., quality: _Optional[float] = ...) -> None: ...

class Track(_message.Message):
    __slots__ = ("passage", "candidates", "class_votes", "monochrome", "size")
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    CLASS_VOTES_FIELD_NUMBER: _ClassVar[int]
    MONOCHROME_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    passage: _passages_pb2.Passage
    candidates: _containers.RepeatedCompositeFieldContainer[Shot]
    class_votes: _passages_pb2.Tensor
    monochrome: bool
    size: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, passage: _Optional[_Union[_passages_pb2.Passage, _Mapping]] = ..., candidates: _Optional[_Iterable[_Union[Shot, _Mapping]]] = ..., class_votes: _Optional[_Union[_passages_pb2.Tensor, _Mapping]] = ..., monochrome: _Optional[bool] = ..., size: _Optional[_Iterable[int]] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("origin", "setup", "track", "still", "tracked_at", "last")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    TRACK_FIELD_NUMBER: _ClassVar[int]
    STILL_FIELD_NUMBER: _ClassVar[int]
    TRACKED_AT_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    setup: Setup
    track: Track
    still: bytes
    tracked_at: _timestamp_pb2.Timestamp
    last: bool
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., setup: _Optional[_Union[Setup, _Mapping]] = ..., track: _Optional[_Union[Track, _Mapping]] = ..., still: _Optional[bytes] = ..., tracked_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., last: _Optional[bool] = ...) -> None: ...

class DeadLetter(_message.Message):
    __slots__ = ("service", "topic", "partition", "offset", "key", "value", "reason", "failed_at")
    SERVICE_FIELD_NUMBER: _ClassVar[int]
    TOPIC_FIELD_NUMBER: _ClassVar[int]
    PARTITION_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FAILED_AT_FIELD_NUMBER: _ClassVar[int]
    service: str
    topic: str
    partition: int
    offset: int
    key: bytes
    value: bytes
    reason: str
    failed_at: _timestamp_pb2.Timestamp
    def __init__(self, service: _Optional[str] = ..., topic: _Optional[str] = ..., partition: _Optional[int] = ..., offset: _Optional[int] = ..., key: _Optional[bytes] = ..., value: _Optional[bytes] = ..., reason: _Optional[str] = ..., failed_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
