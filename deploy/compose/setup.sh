#!/bin/sh
# Writes what docker-compose.yml needs: .env, with new passwords, and site/site.yaml.
set -eu
cd "$(dirname "$0")/../.."

device=${1:-cpu}
if [ $# -gt 1 ] || { [ "$device" != cpu ] && [ "$device" != gpu ]; }; then
    echo "Usage: setup.sh [cpu|gpu]" >&2
    exit 2
fi

if [ ! -e site/site.yaml ]; then
    # The containers read it as another user.
    (umask 022 && mkdir -p site && printf 'timezone: UTC\ncameras: []\n' > site/site.yaml)
fi

if [ -e .env ]; then
    echo ".env stays as it is, since the database knows its passwords. Edit it to change the device." >&2
    exit 0
fi

password() {
    od -An -N16 -tx1 /dev/urandom | tr -d ' \n'
}

umask 077
cat > .env <<END
# cpu or gpu, in both. Take out demo once you have cameras of your own.
COMPOSE_PROFILES=$device,demo
DEVICE=$device

POSTGRES_PASSWORD=$(password)
REDIS_PASSWORD=$(password)
DASHBOARD_PASSWORD=$(password)
# Of Grafana's user "admin".
GRAFANA_PASSWORD=$(password)
END
echo "Wrote .env. Now: docker compose up -d --build" >&2
