"""Each service's gRPC API."""

from google.protobuf.descriptor import ServiceDescriptor

from ..v1 import (
    attributes_pb2,
    axles_pb2,
    detection_pb2,
    gateway_pb2,
    ingest_pb2,
    reid_pb2,
    tracking_pb2,
)
from .settings import ServiceName

APIS: dict[ServiceName, ServiceDescriptor] = {
    "gateway": gateway_pb2.DESCRIPTOR.services_by_name["GatewayService"],
    "ingest": ingest_pb2.DESCRIPTOR.services_by_name["IngestService"],
    "detection": detection_pb2.DESCRIPTOR.services_by_name["DetectionService"],
    "tracking": tracking_pb2.DESCRIPTOR.services_by_name["TrackingService"],
    "attributes": attributes_pb2.DESCRIPTOR.services_by_name["AttributesService"],
    "axles": axles_pb2.DESCRIPTOR.services_by_name["AxlesService"],
    "reid": reid_pb2.DESCRIPTOR.services_by_name["ReidService"],
}


def answered_by(name: ServiceName) -> list[ServiceDescriptor]:
    return list(APIS.values()) if name == "gateway" else [APIS[name]]
