#compdef tautline
# Commands and options come from --help.

local -a lines
if (( CURRENT == 2 )); then
  lines=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]\+\)  \+/\1:/p')"})
  _describe command lines
elif (( ${words[(i)--]} < CURRENT )); then
  local -i own=${words[(i)--]}
  shift own words
  (( CURRENT -= own ))
  _normal
elif [[ $PREFIX == -* ]]; then
  lines=(${(f)"$($words[1] $words[2] --help | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\)\S* \+/\2:/p')"})
  _describe option lines
else
  _files
fi
