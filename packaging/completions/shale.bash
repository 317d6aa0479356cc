# Completes shale's command line in bash.  `shale complete` knows the words; where it offers none,
# bash completes a file's name.
# shellcheck shell=bash

_shale() {
    local line=${COMP_LINE:0:COMP_POINT} words candidate
    # Not COMP_WORDS, which parts --emit=glsl into three.
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    # Bash replaces only $2, the end of the word.
    local last=${words[${#words[@]} - 1]}
    local kept=$((${#last} - ${#2}))
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        COMPREPLY+=("${candidate:kept}")
    done < <("${1/#\~/$HOME}" complete -- "${words[@]:1}" 2>/dev/null)
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -o default -o bashdefault -F _shale shale
