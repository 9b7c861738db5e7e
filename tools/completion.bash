# Completion for osflow. Verbs and options come from the program's own help.
# shellcheck shell=bash

_osflow_candidates() {
    local program=$1 word=$2 verb='' config=() i

    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        --config) config=(--config "${COMP_WORDS[++i]}") ;;
        -*) ;;
        *) verb=${verb:-${COMP_WORDS[i]}} ;;
        esac
    done
    if [[ $word == -* ]]; then
        "$program" ${verb:+"$verb"} --help | sed -n 's/^  \(--[a-z-]*\).*/\1/p'
        printf '%s\n' --config --help --json
    elif [[ $3 == --config ]]; then
        return
    elif [[ -z $verb || $3 == help ]]; then
        "$program" help --all | sed -n 's/^  \([a-z-]*\).*/\1/p'
    elif [[ $3 == "$verb" && $("$program" "$verb" --help) == "Usage: osflow $verb WORKFLOW"* ]]; then
        "$program" "${config[@]}" workflows
    fi
}

# Not with compgen -W, which would run what a workflow's name holds.
_osflow() {
    local candidate

    COMPREPLY=()
    while IFS= read -r candidate; do
        [[ $candidate != "$2"* ]] || COMPREPLY+=("$(printf %q "$candidate")")
    done < <(_osflow_candidates "$@" 2>/dev/null)
}

complete -o default -F _osflow osflow
