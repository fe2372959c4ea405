function __dixel_words
    set -l words (commandline -opc)
    if contains -- $words[-1] -T /T
        printf '%s\n' @PROFILES@
    else if string match -q -- '-*' (commandline -ct)
        switch "$words[2]"
@CASES@
        case '*'
            printf '%s\n' @FLAGS@
        end
    else if test (count $words) = 1
        printf '%s\n' @COMMANDS@
    end
end
complete -c dixel -a '(__dixel_words)'
complete -c dixel -f -n 'contains -- (commandline -opc)[-1] -T /T'
