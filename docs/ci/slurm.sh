#!/bin/bash
# Usage: docs/ci/slurm.sh PROGRAM DIR SHARDS [FUZZ_ARGUMENT...]
# Submits a job array that fuzzes into DIR/shard-I, and a job that merges those into DIR/campaign.
# PROGRAM is a passdiff that tools/package has installed. The nodes must share it and DIR.
# With `--engine libfuzzer`, each night builds on the corpus of those before.

set -euo pipefail
mkdir -p "$2"
PASSDIFF=$(realpath "$1")
export PASSDIFF
cd "$2"

array=$(
  sbatch --parsable --job-name=passdiff --array="1-$3" --output=shard-%a.log /dev/stdin "${@:4}" <<'JOB'
#!/bin/bash
shard=shard-$SLURM_ARRAY_TASK_ID
[[ ! -d campaign ]] || "$PASSDIFF" merge campaign --out "$shard" >/dev/null
exec "$PASSDIFF" fuzz "$@" --jobs "$SLURM_CPUS_ON_NODE" --out "$shard" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
JOB
)

# A shard with a new finding counts as failed, so the merge follows however they end.
sbatch --job-name=passdiff-merge --dependency="afterany:${array%%;*}" --output=merge.log <<'JOB'
#!/bin/bash
"$PASSDIFF" merge shard-*/ --out campaign
JOB
