#!/bin/sh
# Lets stock Moses ask the analogon service about each unknown word: see docs/decoders.md.
# Moses fixes this file's name and arguments. It aborts if the script fails, so that never happens:
# without an answer out.txt stays empty, and Moses copies the word.

program=analogon url=- source=- target=- word=/dev/null out=
while [ $# -ge 2 ]; do
    case $1 in
        --transliteration-model-dir) url=$2 ;;
        --external-bin-dir) [ "$2" = - ] || program=$2/analogon ;;
        --input-extension) source=$2 ;;
        --output-extension) target=$2 ;;
        --oov-file) word=$2 ;;
        --out-dir) out=$2 ;;
    esac
    shift 2
done
[ -n "$out" ] || { echo "$0: Moses runs this script, with --out-dir among its arguments" >&2; exit 0; }

set -- annotate --scores --url "$url" --timeout-ms "${MOSES_OOV_TIMEOUT_MS:-2000}" --case "${MOSES_OOV_CASE:-auto}"
[ "$source" = - ] || set -- "$@" --source "$source"
[ "$target" = - ] || set -- "$@" --target "$target"
mkdir -p "$out"
"$program" "$@" <"$word" >"$out/out.txt" || true >"$out/out.txt"
exit 0
