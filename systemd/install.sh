#!/bin/bash
# Installs, upgrades or removes the Tablesight service. See docs/install.md.
set -euo pipefail

usage="usage: sudo systemd/install.sh [--open-page | --uninstall]
  --open-page  let the local network reach the web page
  --uninstall  remove the program, and keep the games and the config"

clone=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
own_python=/usr/bin/python3
versions=/opt/tablesight
config=/etc/tablesight/config.toml
data=/var/lib/tablesight
unit=/etc/systemd/system/tablesight.service
rules=/etc/udev/rules.d/70-tablesight.rules
wrapper=/usr/local/bin/tablesight

say() { echo "==> $*"; }

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

require_root_and_systemd() {
    ((EUID == 0)) || fail "this needs root; run it with sudo"
    [[ -d /run/systemd/system ]] || fail "this system is not running systemd"
    exec 9>/run/tablesight-install.lock
    flock --nonblock 9 || fail "another installer is running"
}

require_supported_system() {
    command -v apt-get >/dev/null || fail "this needs Raspberry Pi OS or Debian"
    # Not uname: a 32-bit Raspberry Pi OS often runs a 64-bit kernel.
    local architecture
    architecture=$(dpkg --print-architecture)
    [[ $architecture =~ ^(arm64|amd64)$ ]] ||
        fail "this needs a 64-bit system (arm64 or amd64), not $architecture; see docs/install.md"
}

# The system's own if LiteRT is built for it, because apt's picamera2 works with no other.
choose_python() {
    local own=$1
    if [[ $($own --version) =~ \ 3\.1[34]\. ]]; then
        echo "$own"
    elif $own -c 'import picamera2' 2>/dev/null; then
        fail "a Pi camera needs Raspberry Pi OS Trixie, not $($own --version)." \
            "With another camera, remove python3-picamera2; see docs/install.md"
    else
        command -v python3.14 || fail "this needs Python 3.14, or Trixie's 3.13; see docs/install.md"
    fi
}

asks_to_open_page() {
    local answer
    [[ -t 0 && ! -e $config ]] &&
        read -rp "Open the web page to the local network, behind a secret link? [y/N] " answer &&
        [[ $answer == [yY]* ]]
}

apt_install() {
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade \
        -o DPkg::Lock::Timeout=300 "$@" >/dev/null || fail "apt could not install $*"
}

install_packages() {
    say "Installing system packages"
    apt-get update -qq || say "Going on with the package lists at hand"
    apt_install dbus espeak-ng python3-venv stockfish
    python=$(choose_python $own_python)
    if [[ $python == "$own_python" && $(apt-cache search --names-only '^python3-picamera2$') ]]; then
        apt_install python3-picamera2
    fi
}

build() {
    local venv=$1
    say "Building $venv"
    $python -m venv --system-site-packages "$venv"
    # 512 MB of RAM has no room for a compiler, for pip's cache, or for downloads in a tmpfs /tmp.
    TMPDIR=/var/tmp "$venv/bin/pip" install --quiet --no-cache-dir --only-binary :all: "$clone" ||
        fail "pip could not install Tablesight"
    cp -r --no-preserve=mode "$clone/systemd" "$venv" # so that a roll-back has its own unit
    sync --file-system "$venv"
}

add_user() {
    id tablesight &>/dev/null ||
        useradd --system --user-group --home-dir $data --shell /usr/sbin/nologin tablesight
    usermod --append --groups audio,dialout,video tablesight
}

add_config() {
    install -D -m 640 -g tablesight "$clone/systemd/config.toml" $config
    local webcams=(/dev/v4l/by-id/usb-*-video-index0) pi_sensors=(/dev/v4l-subdev*)
    if [[ ${#webcams[@]} == 1 && -e ${webcams[0]} && ! -e ${pi_sensors[0]} ]]; then
        say "Using the USB camera ${webcams[0]}"
        set_source "${webcams[0]}" $config
    fi
}

set_source() { sed -i "s|^#source = .*|source = \"$1\"|" "$2"; }

open_page() {
    grep -q '^\[web\]' "$1" || printf '\n[web]\n' >>"$1"
    sed -i -e '/^\[web\]/,/^\[/{/^\s*listen\s*=/d}' -e '/^\[web\]/a listen = "0.0.0.0:8420"' "$1"
}

switch_to() {
    local venv=$1
    install -m 644 "$venv/systemd/tablesight.service" $unit
    install -D -m 644 "$venv/systemd/70-tablesight.rules" $rules
    install -m 755 "$venv/systemd/wrapper.sh" $wrapper
    ln -sfn "$venv" $versions/current
    if [[ -S /run/udev/control ]]; then
        udevadm control --reload
        udevadm trigger --subsystem-match=dma_heap
    fi
    systemctl daemon-reload
    systemctl enable --quiet tablesight
}

starts_and_stays_up() {
    local pid
    systemctl restart tablesight 2>/dev/null &&
        pid=$(systemctl show --property MainPID --value tablesight) &&
        sleep 5 && [[ -d /proc/$pid ]]
}

# However the installer ends, one version is left: the last that worked, if any did.
keep_one_version() {
    if [[ $working && $(readlink $versions/current) != "$working" ]]; then
        say "Going back to the previous version"
        switch_to "$working"
        starts_and_stays_up || say "That does not start either. Check $config"
    fi
    local venv
    for venv in "$versions"/venv-*; do
        [[ $venv -ef $versions/current ]] || rm -rf "$venv"
    done
}

install_or_upgrade() {
    local opens_page=$1 began venv
    require_supported_system
    if [[ $opens_page == no ]] && asks_to_open_page; then opens_page=yes; fi
    install_packages

    # A venv cannot be moved, so each is built in its final place, beside the one that is running.
    venv=$versions/venv-$(date +%Y%m%d-%H%M%S)-$$
    working=$(readlink -e $versions/current || true)
    trap keep_one_version EXIT
    build "$venv"
    add_user
    [[ -e $config ]] || add_config
    [[ $opens_page == no ]] || open_page $config

    say "Starting the service"
    began=$(date +%s)
    switch_to "$venv"
    if ! starts_and_stays_up; then
        journalctl --sync
        journalctl --unit tablesight --since "@$began" --lines 20 --output cat --no-pager >&2
        fail "the service did not start; its log is above"
    fi
    working=$venv
    say "Tablesight is running. Its settings are in $config, and its games in $data/games."
    say "Check the camera with: sudo tablesight doctor"
    $wrapper link || say "For the web page's address: sudo tablesight link"
}

uninstall() {
    [[ ! -e $unit ]] || systemctl disable --quiet --now tablesight
    rm -rf $unit $rules $wrapper $versions /run/tablesight
    systemctl daemon-reload
    systemctl reset-failed tablesight 2>/dev/null || true
    say "Tablesight is removed. These are kept, with the user tablesight who owns the games:"
    echo "    games     $data/games (unless the settings name another data_dir)"
    echo "    settings  $config"
}

main() {
    umask 022
    case $* in
        "") require_root_and_systemd; install_or_upgrade no ;;
        --open-page) require_root_and_systemd; install_or_upgrade yes ;;
        --uninstall) require_root_and_systemd; uninstall ;;
        -h | --help) echo "$usage" ;;
        *) echo "$usage" >&2; exit 2 ;;
    esac
}

[[ ${BASH_SOURCE[0]} != "$0" ]] || main "$@"
