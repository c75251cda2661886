#!/bin/sh
# Finds a browser that the tests need, installs Debian's where it can, or says what to install.
set -eu

case $1 in
chromium)
	for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
		command -v "$name" >/dev/null && exit 0
	done
	packages="chromium"
	otherwise=", or set CHROMIUM to the path of a Chromium or Chrome binary"
	;;
webkit)
	for browser in /usr/lib/*/webkit2gtk-4.*/MiniBrowser; do
		[ -x "$browser" ] && command -v Xvfb >/dev/null && exit 0
	done
	packages="webkit2gtk-driver xvfb"
	otherwise=""
	;;
esac

sudo=""
[ "$(id -u)" = 0 ] || sudo="sudo -n"
if command -v apt-get >/dev/null && $sudo apt-get update -qq &&
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $packages >/dev/null; then
	exit 0
fi
echo "The tests need $1. Install it with 'sudo apt-get install $packages'$otherwise." >&2
exit 1
