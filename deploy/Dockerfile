# From the repository's root: docker build --file deploy/Dockerfile --tag locdb .
FROM python:3.12-slim-trixie

RUN apt-get update \
    && apt-get install --yes --no-install-recommends mmseqs2 postgresql-client \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY loaders /source/loaders
COPY predictors /source/predictors
COPY locdb /source/locdb
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[cluster]" \
    && useradd --create-home --home-dir /data locdb

USER locdb
ENV LOCDB_HOME=/data LOCDB_LOG_FORMAT=json
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["locdb"]
CMD ["serve", "--host", "0.0.0.0"]
