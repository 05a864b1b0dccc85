read -r request
field() { printf %s "$request" | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"; }
if [ "$(field kind)" = probe ]; then
  echo '{"result":{"ok":true,"name":"guests","version":"1.0.0","aamio_addon":2}}'
else
  book="$(field state_dir)/book"
  printf '%s;' "$(field guest)" >>"$book"
  printf '{"result":"%s"}' "$(cat "$book")"
fi
