#!/bin/sh
# Builds the readers with libFuzzer and the sanitizers, and runs each target. Needs clang.
# Usage: tests/logs/fuzz.sh [SECONDS_FOR_EACH]. Inputs and findings are kept in build/fuzz.
set -eu
cd "$(dirname "$0")/../.."
packages="icu-uc jansson zlib libxxhash"
flags="-std=gnu17 -D_GNU_SOURCE -DRP_SANITIZE -g -O1 -Iinclude -Isrc -fno-sanitize-recover=all"
mkdir -p build/fuzz/objects

for source in src/logs/*.c src/base/decimal.c src/base/error.c src/base/file.c src/base/hash.c \
    src/base/json.c src/base/lexicon.c src/base/numbering.c src/base/pool.c; do
    clang $flags -fsanitize=fuzzer-no-link,address,undefined -c "$source" \
        -o "build/fuzz/objects/$(basename "$source").o"
done

for target in logs knowledge; do
    clang $flags -fsanitize=fuzzer,address,undefined "tests/logs/fuzz_$target.c" \
        build/fuzz/objects/*.o $(pkg-config --libs $packages) -lcsv -lm -o "build/fuzz/$target"
    mkdir -p "build/fuzz/$target-inputs"
    "build/fuzz/$target" -max_total_time="${1:-60}" -max_len=2000 -timeout=10 \
        -artifact_prefix=build/fuzz/ "build/fuzz/$target-inputs" tests/logs/seeds
done
