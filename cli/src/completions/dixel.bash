_dixel() {
    local word=${COMP_WORDS[COMP_CWORD]} words=
    if [[ ${COMP_WORDS[COMP_CWORD - 1]} == [-/]T ]]; then
        words='@PROFILES@'
    elif [[ $word == -* ]]; then
        case ${COMP_WORDS[1]} in
@CASES@
        *) words='@FLAGS@' ;;
        esac
    elif ((COMP_CWORD == 1)); then
        words='@COMMANDS@'
    fi
    COMPREPLY=($(compgen -W "$words" -- "$word"))
    local file
    [[ $word == -* || ${COMP_WORDS[COMP_CWORD - 1]} == [-/]T ]] ||
        while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$word")
}
complete -o filenames -o default -F _dixel dixel
