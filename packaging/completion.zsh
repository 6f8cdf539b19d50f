#compdef glyphcc
# Completes glyphcc's commands and options from its own help, and files for the rest.
if ((CURRENT == 2)); then
  compadd -- --help --version $($words[1] --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p')
elif [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | sed -n 's/^  \(-[A-Za-z-]*\).*/\1/p')
else
  _files
fi
