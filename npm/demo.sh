#!/usr/bin/env bash
# Installs the two tarballs from the given folder beside a copy of the example, and runs the demo with them.
set -euo pipefail

tarballs=$(cd "$1" && pwd)
checkout=$(cd "$(dirname "$0")/.." && pwd)
copy=$(mktemp -d)
trap 'cd / && rm -rf "$copy"' EXIT

mkdir -p "$copy/fixtures/restaurant"
cp -R "$checkout/.slices-example" "$copy"
cp -R "$checkout"/fixtures/restaurant/{src,package.json,tsconfig.json,slicedrift.toml} "$copy/fixtures/restaurant"

# Above the example, so that its own packages are not installed too.
cd "$copy"
echo '{}' >package.json
npm install --offline --no-audit --no-fund "$tarballs"/*.tgz

cd fixtures/restaurant
npx --offline slicedrift analyze src/slices/ActivateShift/ActivateShift.test.ts
cat "../../.slices-example/Restaurant Management/activateshift/code-slice.json"

# The example drifts on purpose, so check must exit 1.
for jobs in 1 2; do
  code=0
  npx --offline slicedrift check --jobs "$jobs" >"$copy/jobs-$jobs.txt" || code=$?
  cat "$copy/jobs-$jobs.txt"
  [ "$code" -eq 1 ]
  grep -q changed-spec "$copy/jobs-$jobs.txt"
done
cmp "$copy/jobs-1.txt" "$copy/jobs-2.txt"
