#!/bin/sh
# kubectl runs this when it is on the PATH as kubectl_complete-kin.
exec kubectl-kin __complete -- "$@" </dev/null 2>/dev/null
