#!/bin/bash
# Runs `locdb build` with a Dask worker on each node:
#     sbatch --nodes 20 deploy/build.slurm proteomes/*.fasta.gz
# locdb, MMseqs2 and LOCDB_HOME/reference must be at the same paths on every node.
#SBATCH --job-name=locdb-build
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=24:00:00
set -euo pipefail
: "${LOCDB_HOME:?set it to a folder that every node can read}"

# Dask runs whatever its clients send. This job's own certificate keeps the cluster's other users out.
keys=$(mktemp -d "$LOCDB_HOME/dask-XXXXXX")
trap 'jobs -p | xargs -r kill; wait; rm -rf "$keys"' EXIT
openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=locdb -keyout "$keys/key" -out "$keys/cert" 2>/dev/null
export DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=True DASK_DISTRIBUTED__COMM__TLS__CA_FILE=$keys/cert
for role in SCHEDULER WORKER CLIENT; do
    export "DASK_DISTRIBUTED__COMM__TLS__${role}__KEY=$keys/key" "DASK_DISTRIBUTED__COMM__TLS__${role}__CERT=$keys/cert"
done

scheduler=tls://$SLURMD_NODENAME:${DASK_PORT:-8786}
dask scheduler --host "$scheduler" --no-dashboard --dashboard-address 127.0.0.1:0 &

# One thread a worker, since a shard uses all its cores. Each keeps its cache on the node's own disk.
# shellcheck disable=SC2016  # expanded on the nodes
srun --kill-on-bad-exit=0 --cpus-per-task="$SLURM_CPUS_PER_TASK" bash -c '
    home=$(mktemp -d) && ln -s "$LOCDB_HOME/reference" "$home/reference"
    LOCDB_HOME=$home exec dask worker "$0" --nthreads 1 --memory-limit 0 --no-dashboard \
        --dashboard-address 127.0.0.1:0 --death-timeout 120
' "$scheduler" &

locdb build --scheduler "$scheduler" "$@"
