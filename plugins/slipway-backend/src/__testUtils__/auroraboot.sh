#!/bin/busybox sh
# shellcheck shell=dash
set -eu
if [ "$1" = netboot ]; then
  [ -f "$2" ]
  for part in -kernel -initrd .squashfs; do echo stand-in >"$3/$4$part"; done
  exit
fi
while [ $# -gt 0 ]; do
  case $1 in
    --cloud-config) /bin/busybox cat "$2" ;;
    --override-name) file=$2.iso ;;
    --output) folder=$2 ;;
    state_dir=*) folder=${1#*=} ;;
    disk.raw=true) file=kairos-generic.raw ;;
    disk.vhd=true) file=kairos-generic.raw.vhd ;;
    *dir:*) [ -e "${1#*dir:}/etc/kairos-release" ] ;;
  esac
  shift
done
echo stand-in >"$folder/$file"
