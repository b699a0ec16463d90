# shellcheck shell=bash
# Media that run from a squashfs: the ISO and the netboot files. Needs rootfs.sh and ipxe.sh.

LIVE_LABEL=SLIPWAY_LIVE

compress_rootfs() {
  find_live_support
  say 'Compressing the root filesystem'
  mksquashfs rootfs root.squashfs -comp zstd -Xcompression-level 3 -noappend -no-progress -quiet
}

write_iso() {
  local squashfs=live/filesystem.squashfs cmdline=boot=live
  if [[ $LIVE_SYSTEM == dracut ]]; then
    squashfs=LiveOS/squashfs.img
    cmdline="root=live:CDLABEL=$LIVE_LABEL rd.live.image rd.live.overlay.overlayfs=1"
  fi
  say "Writing $1"
  mkdir -p iso/boot/grub "iso/${squashfs%/*}"
  ln root.squashfs "iso/$squashfs"
  cp "$KERNEL_FILE" iso/boot/vmlinuz
  cp "$INITRD_FILE" iso/boot/initrd.img
  [[ ! -e cloud-config.yaml ]] || cp cloud-config.yaml iso/config.yaml
  grub_config /boot/vmlinuz /boot/initrd.img "$cmdline" >iso/boot/grub/grub.cfg
  grub-mkrescue --output="out/$1" iso -iso-level 3 -volid $LIVE_LABEL
  rm -rf iso
}

write_netboot() {
  local name=$1 cmdline="boot=live fetch=\${base}$1.squashfs"
  [[ $LIVE_SYSTEM != dracut ]] ||
    cmdline="root=live:\${base}$name.squashfs rd.live.image rd.live.overlay.overlayfs=1 ip=dhcp"
  say 'Writing the netboot files'
  ln root.squashfs "out/$name.squashfs"
  cp "$KERNEL_FILE" "out/$name-kernel"
  cp "$INITRD_FILE" "out/$name-initrd"
  write_ipxe_script "$name" "$cmdline"
}
