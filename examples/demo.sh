#!/bin/sh
# Runs the main job twice in a scratch folder: on three orders, and after the file has grown by one.
# Then queries the table that it wrote.
set -eu
examples=$(dirname "$0")
scratch=${1:?Usage: demo.sh SCRATCH_FOLDER}
export MASTIC_HOME="$scratch/home" MASTIC_S3_ROOT="$scratch/s3"
rm -rf "$MASTIC_HOME" "$MASTIC_S3_ROOT"
mkdir -p "$MASTIC_S3_ROOT/shop/incoming"
orders="$MASTIC_S3_ROOT/shop/incoming/orders.json"
cp "$examples/orders.json" "$orders"

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

show mastic database create shop
show mastic run "$examples/partition_orders.py" --job-bookmark-option job-bookmark-enable
printf '\nThe file is exported again, with one more order.\n'
echo '{"id": 4, "customer": {"city": "Tunis"}, "total": "3.10", "day": "2024-05-04"}' >>"$orders"
show mastic run "$examples/partition_orders.py" --job-bookmark-option job-bookmark-enable
show mastic tables shop.orders
show mastic partitions shop.orders
show mastic runs
show mastic query "SELECT day, count(*) AS orders, sum(total) AS total FROM shop.orders GROUP BY day"
