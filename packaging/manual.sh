#!/bin/sh
# Prints the manual page, made from the program's own help so that the two cannot differ.
# Usage: manual.sh PROGRAM
set -eu
riposte=$1

# Turns one command's help into roff.
convert() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" | awk '
        sub(/^Usage: /, "") { print ".SS \"" $0 "\""; next }
        /^$/ { gap = 1; next }
        gap && /:$/ { print ".PP\n.I \"" $0 "\""; examples = /^Examples/; gap = 0; next }
        examples { print ".EX\n" $0 "\n.EE"; next }
        /^(  \\-., |      )\\-\\-/ {
            sub(/^ +/, "")
            split($0, parts, /   */)
            print ".TP\n.B " parts[1]
            if (parts[2] != "") print "\\&" parts[2]
            next
        }
        { sub(/^ +/, ""); print (gap ? ".PP\n" : "") "\\&" $0; gap = 0 }'
}

cat <<END
.TH RIPOSTE 1 "" "$("$riposte" --version)" "User Commands"
.nh
.ad l
.SH NAME
riposte \\- learn a support agent from conversation logs
.SH SYNOPSIS
.B riposte
.I command
.RI [ options ]
.SH DESCRIPTION
Riposte learns from past chats or tickets, on a CPU and with no labelling. It then suggests replies,
makes tool calls, or hands a turn to a person.
Results go to standard output; progress and warnings go to standard error.
.SH COMMANDS
END
for command in $("$riposte" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    "$riposte" "$command" --help | convert
done
cat <<'END'
.SH EXIT STATUS
0 for success, 1 for a failure, 2 for a wrong call.
.SH FILES
These are below the installation's prefix, such as /usr or /usr/local.
.TP
.I share/riposte/sample
Synthetic logs to try the commands on.
.TP
.I share/doc/riposte
The manual, and examples of the C library.
END
