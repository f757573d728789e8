# One image for every service: its command names the one to run.
ARG BASE=python:3.14.8-slim-trixie

FROM ${BASE} AS build
WORKDIR /build
# The image is read-only when it runs, so Python could keep nothing that it compiled.
ENV UV_COMPILE_BYTECODE=1
COPY constraints.txt pyproject.toml ./
RUN python -m pip install --quiet --constraint constraints.txt --target /opt/uv uv
RUN python -m venv --without-pip /opt/roadsight \
    && /opt/uv/bin/uv pip install --quiet --python /opt/roadsight \
        --constraint constraints.txt -r pyproject.toml --extra cluster --extra server
COPY README.md LICENSE ./
COPY src src
COPY services services
RUN /opt/uv/bin/uv pip install --quiet --python /opt/roadsight --no-deps .

FROM ${BASE}
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --no-create-home roadsight \
    && install -d -o roadsight -g roadsight /data/pictures /data/models /data/hub /data/demo
COPY --from=build /opt/roadsight /opt/roadsight
# Every core has a partition's work, so a library's own threads would only contend.
ENV PATH=/opt/roadsight/bin:$PATH \
    HOME=/tmp \
    HF_HOME=/data/hub \
    OMP_NUM_THREADS=1 \
    ROADSIGHT_HOST=0.0.0.0 \
    ROADSIGHT_PORT=7100 \
    ROADSIGHT_METRICS_PORT=7200
USER 10001:10001
EXPOSE 7100 7200 8080
CMD ["roadsight-service", "--help"]
