#!/bin/sh
# Stands in for quint verify. The property's name says how the check ends.
[ "$1" = --version ] && exec echo 0.35.0
while [ $# -gt 0 ]; do
	case $1 in
	--invariant) property=${property:-$2} ;;
	--temporal) property=$2 ;;
	--backend) checker=$2 ;;
	--out) out=$2 ;;
	--out-itf) trace=$2 ;;
	esac
	shift
done
verdict() { echo "{\"stage\": \"verifying\", \"status\": \"$1\", \"message\": \"$2\", \"errors\": []}" >"$out"; }
case $property in
holds*) verdict ok; exit 0 ;;
silent) exit 0 ;;
noJava) verdict failure "java: not found" ;;
stuck) verdict violation "reached a deadlock" ;;
garbled) verdict violation "found a counterexample"; echo '{"states": [' >"$trace" ;;
*) verdict violation "found a counterexample"; [ "$checker" = tlc ] || cp "$COUNTEREXAMPLE" "$trace" ;;
esac
exit 1
