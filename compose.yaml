# Mercato on a PostgreSQL of its own. There is no default password: see docs/guides/operator.md.
name: mercato

services:
  mercato:
    build: .
    init: true
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    # Any MERCATO_ setting can go here. The file is read for POSTGRES_PASSWORD in any case.
    env_file:
      - path: .env
        required: false
    environment:
      MERCATO_DATABASE_URL: postgresql://mercato@postgres/mercato
      MERCATO_PUBLIC_URL: ${MERCATO_PUBLIC_URL:-http://127.0.0.1:8000}
      # Outside the URL, a password needs no escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a password of your own in .env}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  postgres:
    image: postgres:18
    restart: unless-stopped
    # Failed statements and their details would put the terms of deals in the log.
    command: >-
      postgres -c shared_buffers=1GB -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: mercato
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --locale=C.UTF-8 --encoding=UTF8
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # By TCP, on which the image's temporary server for the first start does not listen.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mercato]
      interval: 5s
      start_period: 60s

volumes:
  data:
  postgres:
