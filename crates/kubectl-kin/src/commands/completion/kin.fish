function __kin_complete
    set -l typed (commandline -opc | string replace -r '^~/' $HOME/)
    set -l last (commandline -ct)
    set -l replies ($typed[1] __complete -- $typed[2..] "$last" </dev/null 2>/dev/null)
    if test "$replies[-1]" = :0
        __fish_complete_path "$last"
    else
        string match -v ':*' -- $replies
    end
end
complete -c kin -f -a '(__kin_complete)'
complete -c kubectl-kin -f -a '(__kin_complete)'
