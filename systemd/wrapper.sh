#!/bin/bash
# Installed as `tablesight`. Under sudo, commands about the installed table run as the service
# does, so they see its permissions and secrets, and leave no file that it cannot write.
set -euo pipefail

program=/opt/tablesight/current/bin/tablesight
secrets=/etc/tablesight/secrets.env
as_service=(setpriv --reuid=tablesight --regid=tablesight --init-groups --no-new-privs)

if ((EUID != 0)) || [[ ${1-} =~ ^(demo|read|record)$ ]]; then
    exec "$program" "$@"
fi

# The service user may be barred from this folder, so paths are made to work from another.
words=() bundle=
while (($#)); do
    [[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
    word=$1
    case ${words[*]: -1} in
        --bundle) bundle=$(realpath -ms -- "$word") word=${word##*/} ;;
        --config | --data-dir | --pairings) word=$(realpath -ms -- "$word") ;;
        --source | pairings) [[ ! -e $word ]] || word=$(realpath -s -- "$word") ;;
        *) [[ ${words[0]-} != learn || ! -f $word ]] || word=$(realpath -s -- "$word") ;;
    esac
    words+=("$word")
    shift
done

if [[ -e $secrets ]]; then
    # systemd parses it, since a shell would read `$` and spaces in a password differently.
    while IFS= read -rd '' setting; do
        export "${setting?}"
    done < <(systemd-run --quiet --pipe --collect -p EnvironmentFile=$secrets env -0 </dev/null)
    wait $!
fi
export HOME=/var/lib/tablesight XDG_DATA_HOME=/var/lib PATH=/usr/local/bin:/usr/bin:/bin:/usr/games
umask 027
cd /
[[ $bundle ]] || exec "${as_service[@]}" "$program" "${words[@]}"

# The bundle is written in a folder of the service's, then handed to whoever ran sudo.
scratch=$("${as_service[@]}" mktemp -d -p /var/tmp)
trap '"${as_service[@]}" rm -rf "$scratch"' EXIT
status=0 draft=$scratch/${bundle##*/}
"${as_service[@]}" env -C "$scratch" "$program" "${words[@]}" || status=$?
if [[ -f $draft ]]; then
    "${as_service[@]}" cat "$draft" |
        setpriv --reuid="${SUDO_UID-0}" --regid="${SUDO_GID-0}" --init-groups tee "$bundle" >/dev/null
fi
exit $status
