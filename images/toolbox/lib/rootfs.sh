# shellcheck shell=bash
# Looks into, and writes to, the unpacked image in rootfs/. Nothing in it is run, and no link may lead out.

# Takes the newest kernel that has an initramfs, and sets KERNEL_FILE and INITRD_FILE.
find_kernel() {
  local version
  while read -r KERNEL_FILE; do
    version=${KERNEL_FILE#rootfs/boot/vmlinuz-}
    for INITRD_FILE in "rootfs/boot/initrd.img-$version" "rootfs/boot/initramfs-$version.img"; do
      if [[ -f $KERNEL_FILE && -f $INITRD_FILE ]] && is_inside rootfs "$KERNEL_FILE" && is_inside rootfs "$INITRD_FILE"; then
        return
      fi
    done
  done < <(printf '%s\n' rootfs/boot/vmlinuz-* | sort --version-sort --reverse)
  fail NoKernel "$SOURCE_NAME has no kernel with an initramfs in /boot." \
    'Install a kernel and live-boot in the image, as in: apt-get install linux-image-amd64 live-boot systemd-sysv'
}

# Sets LIVE_SYSTEM to live-boot or dracut.
find_live_support() {
  # shellcheck disable=SC2034 # The media's scripts read it.
  if [[ -e rootfs/usr/share/initramfs-tools/scripts/live ]]; then
    LIVE_SYSTEM=live-boot
  elif compgen -G 'rootfs/usr/lib/dracut/modules.d/*dmsquash-live' >/dev/null; then
    LIVE_SYSTEM=dracut
  else
    fail NoLiveSupport "$SOURCE_NAME cannot start from an ISO or the network: it has no live support." \
      "Install live-boot, or dracut's module dmsquash-live, and rebuild its initramfs. A disk needs neither."
  fi
}

is_kairos() { [[ -e rootfs/etc/kairos-release ]]; }

# put_file PATH MODE: replaces that file of the image with stdin.
put_file() {
  local folder=rootfs${1%/*}
  is_inside rootfs "$folder/new" ||
    fail UnsafeImage "In $SOURCE_NAME, ${1%/*} is a link that leaves the image." 'Make it a folder, or a relative link.'
  mkdir -p "$folder"
  rm -rf "rootfs$1"
  install --mode="$2" /dev/stdin "rootfs$1"
}

tar_of() { tar --create --directory="$1" --numeric-owner --xattrs --xattrs-include='*' "${@:2}"; }
