read -r request
case $request in
*'"kind":"probe"'*) echo '{"result":{"ok":true,"name":"lab","version":"1.0","aamio_addon":2}}' ;;
*'script","arguments"'*) eval "$LAB_SCRIPT" ;;
*) printf '{"result":%s}' "$request" ;;
esac
