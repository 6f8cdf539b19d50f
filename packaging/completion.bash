# shellcheck shell=bash
# Completes glyphcc's commands and options from its own help, and files for the rest.
_glyphcc() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p')"
  elif [[ $word == -* && ${COMP_WORDS[1]} =~ ^[a-z-]+$ ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-[A-Za-z-]*\).*/\1/p')
  else
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _glyphcc glyphcc
