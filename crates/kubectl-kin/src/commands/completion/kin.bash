# shellcheck shell=bash
_kin() {
  # COMP_WORDS is also split at = and :, so the line is split again, at spaces alone.
  local line=${COMP_LINE:0:COMP_POINT} words reply
  read -ra words <<<"$line"
  [[ $line == *' ' ]] && words+=('')
  local kept=${words[${#words[@]} - 1]%"$2"}
  words=("${words[@]/#\~\//$HOME/}")
  COMPREPLY=()
  while IFS= read -r reply; do
    case $reply in
      :0) compopt -o default 2>/dev/null ;;
      :6) compopt -o nospace 2>/dev/null ;;
      :*) ;;
      *) COMPREPLY+=("${reply#"$kept"}") ;;
    esac
  done < <("${words[0]}" __complete -- "${words[@]:1}" </dev/null 2>/dev/null)
}
complete -F _kin kin kubectl-kin
