# shellcheck shell=bash
# Completes the bediv tool's command line from its --help, in bash or under zsh's bashcompinit.
# A harness has the same kind of help, so this serves it too:  complete -o default -F _bediv harness

# _bediv_rows HEADING COMMAND...: the first word of each row under a heading of the command's help.
_bediv_rows() {
    local heading=$1
    shift
    "$@" --help 2>/dev/null | sed -n "/^$heading/,/^\$/s/^  \\([-a-z][^ ]*\\).*/\\1/p"
}

_bediv() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} at=$COMP_CWORD offers="" offer
    local command=("$program")
    [[ $at -gt 1 && ${COMP_WORDS[1]} != -* ]] && command+=("${COMP_WORDS[1]}")
    COMPREPLY=()
    # What follows -- is a program's own command.
    [[ " ${COMP_WORDS[*]:0:at} " == *" -- "* ]] && return 0
    # The shell makes a word of the = in --name=value.
    if [[ $word == = ]]; then
        word=""
    elif [[ ${COMP_WORDS[at - 1]} == = ]]; then
        at=$((at - 1))
    fi
    case ${COMP_WORDS[at - 1]}:$word in
    --strategy:* | --baseline:*) offers=$(_bediv_rows Strategies "${command[@]}") ;;
    --generator:*) offers=$'bytes\njs\nxml\njson\n'$(compgen -f -- "$word" | grep -E '\.(g4|json)$') ;;
    *:-*) offers=$(_bediv_rows Options "${command[@]}") ;;
    *) [[ $at -eq 1 ]] && offers=$(_bediv_rows Commands "$program") ;;
    esac
    while IFS= read -r offer; do
        [[ -n $offer && $offer == "$word"* ]] && COMPREPLY+=("$(printf %q "$offer")")
    done <<<"$offers"
    return 0
}

complete -o default -F _bediv bediv bediv-jvm
