# Build from the repository's root: docker build -f docker/Dockerfile -t citance .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/citance
ENV PATH=/opt/citance/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY constraints.txt ./
# PyTorch's own CPU build, which is several gigabytes smaller than the default one.
RUN pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN pip install --constraint constraints.txt ".[elasticsearch]"

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 citance && install --directory --owner citance /data
COPY --from=build /opt/citance /opt/citance
ENV PATH=/opt/citance/bin:$PATH \
    CITANCE_LIBRARY=/data/library CITANCE_CACHE=/data/cache HF_HOME=/data/models MPLCONFIGDIR=/tmp
USER citance
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["citance"]
CMD ["--help"]
