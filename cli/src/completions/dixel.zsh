#compdef dixel
_dixel() {
    if [[ $words[CURRENT-1] == [-/]T ]]; then
        compadd -- @PROFILES@
    elif [[ $PREFIX == -* ]]; then
        case $words[2] in
@CASES@
        *) compadd -- @FLAGS@ ;;
        esac
    else
        ((CURRENT == 2)) && compadd -- @COMMANDS@
        _files
    fi
}
if [[ $funcstack[1] == _dixel ]]; then _dixel "$@"; else compdef _dixel dixel; fi
