# Completes shale's command line in fish.  `shale complete` knows the words; where it offers none,
# fish completes a file's name.

function __shale_complete
    set --local words (commandline --current-process --tokenize --cut-at-cursor)
    set --local typed (commandline --current-token --cut-at-cursor)
    set --local lines (command $words[1] complete -- $words[2..-1] "$typed" 2>/dev/null)
    if set --query lines[1]
        printf '%s\n' $lines
    else
        __fish_complete_path "$typed"
    end
end

complete --command shale --no-files --arguments '(__shale_complete)'
