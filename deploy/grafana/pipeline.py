"""Whether the services keep up, and which is the first not to."""

from .panels import INSTALLATION, Json, dashboard, lines, number, promql


def _rate(counter: str, by: str) -> str:
    return f"sum by ({by}) (rate({counter}{{[OURS]}}[$__rate_interval]))"


def _p95(histogram: str, by: str) -> str:
    return f"histogram_quantile(0.95, {_rate(f'{histogram}_bucket', f'le, {by}')})"


def _by(label: str, title: str, about: str, expression: str, unit: str) -> Json:
    target = promql(expression, "{{" + label + "}}")
    return lines(title, about, target, unit=unit, width=8)


def _in_triton(part: str) -> str:
    spent_us = _rate(f"nv_inference_{part}_duration_us", "model")
    return f"{spent_us} / {_rate('nv_inference_request_success', 'model')}"


PIPELINE = dashboard(
    "Pipeline",
    INSTALLATION,
    [
        number(
            "Stages with no ready replica",
            "Of the seven.",
            promql("7 - sum(max by (stage) (roadsight_ready{[OURS]}))"),
            "none",
            bad_from=1,
        ),
        number(
            "Track to searchable, p95",
            "From a track's closing to its passage's being stored.",
            promql("""
                histogram_quantile(0.95, sum by (le) (
                    rate(roadsight_searchable_seconds_bucket{[OURS]}[5m])
                ))
            """),
            "s",
            bad_from=5,
        ),
        number(
            "Chunks skipped",
            "Of live footage in this time; each is about half a second.",
            promql("""
                sum(increase(
                    roadsight_shed_chunks_total{[OURS], how="skipped"}[$__range]
                ))
            """),
            "short",
            bad_from=0.5,
        ),
        number(
            "Dead letters",
            "In this time. `roadsight-service dead-letters list` gives the reasons.",
            promql("sum(increase(roadsight_dead_letters_total{[OURS]}[$__range]))"),
            "short",
            bad_from=0.5,
        ),
        _by(
            "stage",
            "Lag",
            "Waiting messages. The first stage whose lag grows needs replicas.",
            "sum by (stage) (roadsight_lag_messages{[OURS]})",
            "short",
        ),
        _by(
            "stage",
            "Latency by stage, p95",
            "From a message's being sent to its having been processed.",
            _p95("roadsight_message_age_seconds", "stage"),
            "s",
        ),
        _by(
            "stage",
            "Work on one message, p95",
            "With its calls to Triton and Postgres.",
            _p95("roadsight_message_seconds", "stage"),
            "s",
        ),
        _by(
            "how",
            "Shed load",
            "Chunks of live footage that were looked at half as often, or not at all.",
            _rate("roadsight_shed_chunks_total", "how"),
            "suffix: /s",
        ),
        _by(
            "stage",
            "Dead letters a minute",
            "Messages that could not be processed.",
            f"60 * {_rate('roadsight_dead_letters_total', 'stage')}",
            "short",
        ),
        _by(
            "topic",
            "Written to Kafka",
            "Before replication.",
            _rate("roadsight_sent_bytes_total", "topic"),
            "Bps",
        ),
        _by(
            "model",
            "Triton: a call, p95",
            "As the services see it. Empty where they run the models themselves.",
            _p95("roadsight_triton_seconds", "model"),
            "s",
        ),
        lines(
            "Triton: queue and work",
            "The mean for a request. A queue longer than the work calls for replicas.",
            promql(_in_triton("queue"), "{{model}}, queue"),
            promql(_in_triton("compute_infer"), "{{model}}, work"),
            unit="µs",
            width=8,
        ),
        _by(
            "model",
            "Triton: pictures in a batch",
            "A GPU works best on large ones.",
            f"{_rate('nv_inference_count', 'model')}"
            f" / {_rate('nv_inference_exec_count', 'model')}",
            "short",
        ),
        _by(
            "stage",
            "Cores",
            "Of all of a stage's replicas.",
            _rate("process_cpu_seconds_total", "stage"),
            "short",
        ),
        _by(
            "stage",
            "Memory",
            "Of each stage's largest replica.",
            "max by (stage) (process_resident_memory_bytes{[OURS]})",
            "bytes",
        ),
        _by(
            "stage",
            "Ready replicas",
            "One that waits for a server is not ready.",
            "sum by (stage) (roadsight_ready{[OURS]})",
            "none",
        ),
        _by(
            "server",
            "Replicas that wait for a server",
            "Their logs say why.",
            "sum by (server) (roadsight_waiting{[OURS]} > bool 0)",
            "none",
        ),
        _by(
            "stage",
            "Rebalances a minute",
            "Each replays a few seconds of the partitions that move.",
            f"60 * {_rate('roadsight_rebalances_total', 'stage')}",
            "short",
        ),
        _by(
            "route",
            "HTTP, p95",
            "The gateway's replies.",
            _p95("roadsight_http_seconds", "route"),
            "s",
        ),
    ],
    since="1h",
    refresh="30s",
)
