#!/bin/bash
# Builds the server's request handling with libFuzzer and the sanitizers, and runs it on a task bot.
# Needs clang, and `make` first. Usage: tests/server/fuzz.sh [SECONDS]. It works in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
inputs=build/fuzz/request-inputs
mkdir -p $inputs

read -ra libraries < <(pkg-config --libs icu-uc icu-i18n jansson zlib libxxhash)
clang -g -O1 -D_GNU_SOURCE -DWEB_FOLDER="\"$PWD/web\"" -I. -Iinclude -Icli \
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -o build/fuzz/request \
    tests/server/fuzz_request.c server/chat/*.c server/http/{gate,pages,request}.c \
    cli/{answers,input,memory,messages,outline}.c build/libriposte_static.a \
    "${libraries[@]}" -lcsv -lstemmer -ldnnl -l:libgomp.so.1 -lm
build/riposte train sample/orders.jsonl --system qdlm -o build/fuzz/orders.model

seed() {
    printf '%s\n%s\nlocalhost:1\nhttp://localhost:1\n%s' "$2" "$3" "${4:-}" >"$inputs/$1"
}
asked='{"role":"user","content":[{"type":"text","text":"where is my order BW70001?"}]}'
call='{"id":"c","type":"function","function":{"name":"find_order","arguments":"{}"}}'
result='{"role":"tool","tool_call_id":"c","content":"{\"arrives\":\"Friday\"}"}'
seed model GET /v1/models/model
seed metrics GET /metrics
seed call POST /v1/chat/completions '{"messages":['"$asked"'],"tools":['"$call"'],"n":3,
    "tool_choice":"required","stream":true,"stream_options":{"include_usage":true},"seed":1}'
seed cut POST /v1/chat/completions '{"messages":['"$asked"'],"max_tokens":2,"stop":["e"],
    "temperature":1,"min_confidence":1,"explain":true,"variables":{"name":"Ada"}}'
seed result POST /v1/replies \
    '{"messages":['"$asked"',{"role":"assistant","content":null,"tool_calls":['"$call]},$result]}"
seed rasa POST /webhooks/rest/webhook '{"sender":1,"message":"where is my order BW70001?"}'
seed rasa-result POST /webhooks/rest/webhook '{"sender":"1","metadata":{"tool_result":{"a":1}}}'

RIPOSTE_FUZZ_MODEL=build/fuzz/orders.model build/fuzz/request -max_total_time="${1:-60}" \
    -max_len=2000 -timeout=10 -artifact_prefix=build/fuzz/ $inputs
