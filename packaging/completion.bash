# Completion for riposte, in bash, or in zsh after bashcompinit. It reads the program's own help.
# shellcheck shell=bash

_riposte() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
    if [ "$COMP_CWORD" -eq 1 ] || [ "$command" = help ]; then
        choices=$("$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices="--help $("$program" "$command" --help 2>/dev/null |
            sed -En 's/^(  -., |      )(--[a-z0-9-]+).*/\2/p')"
    elif [[ $before == --* ]]; then
        # An option that takes one of a few words names them when it is given none of them.
        choices=$("$program" "$command" "$before=" --help 2>&1 >/dev/null |
            sed -n 's/.* needs one of \(.*\); not .*/\1/p' | tr -d ,)
    fi
    # shellcheck disable=SC2207
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _riposte riposte
