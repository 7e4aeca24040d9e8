# Build from the repository's root: docker build -f deploy/Dockerfile -t formulabel .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/formulabel \
 && /opt/formulabel/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/formulabel /opt/formulabel
RUN install --directory --owner 10001 --group 10001 /data
ENV PATH=/opt/formulabel/bin:$PATH \
    HOME=/data \
    FORMULABEL_CACHE=/data/cache \
    FORMULABEL_DATABASE=/data/formulabel.sqlite
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=2m \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9464/health', timeout=20)"]
ENTRYPOINT ["formulabel"]
CMD ["serve"]
