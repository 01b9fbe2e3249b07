# See docs/deployment.md. Only nginx has ports on the host.
name: locdb

x-locdb: &locdb
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  volumes:
    - home:/data
  environment:
    DATABASE_URL: postgresql://locdb:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/locdb
    ELASTICSEARCH_URL: http://elasticsearch:9200
    LOCDB_ALLOWED_HOSTS: ${LOCDB_HOSTNAME:?set it in deploy/.env}
    LOCDB_HTTPS: "true"
    LOCDB_PROXIES: "1"
  depends_on:
    postgres:
      condition: service_healthy
    elasticsearch:
      condition: service_started

services:
  site:
    <<: *locdb
    command: [serve, --host, 0.0.0.0, --no-worker]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  worker:
    <<: *locdb
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 1g
    command: [-c, shared_buffers=1GB, -c, work_mem=32MB, -c, max_wal_size=4GB, -c, random_page_cost=1.1]
    environment:
      POSTGRES_USER: locdb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, locdb]
      interval: 5s

  elasticsearch:
    image: elasticsearch:9.1.5
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"  # only the other services can reach it
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      LOCDB_HOSTNAME: ${LOCDB_HOSTNAME}
      LOCDB_UPSTREAM: site:8000
      LOCDB_CERTIFICATES: /certificates
    volumes:
      - ./nginx.conf.template:/etc/nginx/templates/default.conf.template:ro
      - ${LOCDB_CERTIFICATES:?set it in deploy/.env}:/certificates:ro
    depends_on:
      site:
        condition: service_healthy
        restart: true

volumes:
  home:
  postgres:
  elasticsearch:
