#!/usr/bin/env bash
# Prints the krew manifest of a release: krew.yaml with its blanks filled in.
#
#   packaging/krew.sh REPOSITORY_URL TAG FOLDER_OF_ARCHIVES
set -euo pipefail
repository=$1 tag=$2 archives=$3

manifest=$(sed "/^#/d; s|{repository}|$repository|; s|{tag}|$tag|g" "$(dirname "$0")/krew.yaml")
while [[ $manifest =~ \{sha256:([^}]+)\} ]]; do
  target=${BASH_REMATCH[1]}
  sum=$(sha256sum <"$archives/kin-$tag-$target.tar.gz")
  manifest=${manifest//"{sha256:$target}"/${sum%% *}}
done
printf '%s\n' "$manifest"
