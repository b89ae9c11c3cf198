#compdef kin kubectl-kin
_kin() {
  local -a typed replies
  typed=("${(@Q)words[1,CURRENT-1]}" "$PREFIX")
  typed=("${(@)typed/#\~\//$HOME/}")
  replies=("${(@f)$("$typed[1]" __complete -- "${(@)typed[2,-1]}" </dev/null 2>/dev/null)}")
  case $replies[-1] in
    :0) compset -P '--*='; _files ;;
    :6) compadd -S '' -- "${(@)replies[1,-2]}" ;;
    *) compadd -- "${(@)replies[1,-2]}" ;;
  esac
}
# Loaded from $fpath, this file is itself the function's first call.
if [[ $funcstack[1] == _kin ]]; then _kin "$@"; else compdef _kin kin kubectl-kin; fi
