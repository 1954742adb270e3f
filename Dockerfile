FROM python:3.13-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY migrations migrations
RUN python -m venv /opt/mercato \
    && /opt/mercato/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim-bookworm
# PostgreSQL is here for the embedded database, so Debian's own cluster is dropped.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends postgresql-15 \
    && pg_dropcluster 15 main \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home mercato \
    && install --directory --owner mercato --group mercato --mode 700 /data
COPY --from=build /opt/mercato /opt/mercato
ENV PATH=/opt/mercato/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MERCATO_DATA_DIR=/data \
    MERCATO_HOST=0.0.0.0 \
    MERCATO_PORT=8000
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(f'http://127.0.0.1:{os.environ[\"MERCATO_PORT\"]}/health/ready', timeout=4)"]
ENTRYPOINT ["mercato"]
CMD ["serve"]
