# shellcheck shell=bash
# Kernel modules in an unpacked image. Reads KERNEL, MODULE_NAME and MODULE_FOLDER.

# Prints a module's bytes, uncompressed.
module_bytes() {
  case $1 in
    *.xz) xz --decompress --stdout <"$1" ;;
    *.zst) zstd --decompress --stdout <"$1" ;;
    *.gz) gzip --decompress --stdout <"$1" ;;
    *) cat "$1" ;;
  esac
}

# write_module FILE: replaces its content with stdin, compressed as its name says.
write_module() {
  case $1 in
    # The kernel's own decompressor knows no stronger check, and no larger dictionary.
    *.xz) xz --check=crc32 --lzma2=dict=1MiB >"$1" ;;
    *.zst) zstd --quiet >"$1" ;;
    *.gz) gzip --no-name >"$1" ;;
    *) cat >"$1" ;;
  esac
}

# find_module ROOT: sets MODULE_FILE.
find_module() {
  local folder=$1$MODULE_FOLDER
  MODULE_FILE=
  if [[ -d $folder ]] && is_inside "$1" "$folder"; then
    MODULE_FILE=$(find "$folder/" -type f -regextype posix-extended \
      -regex ".*/${MODULE_NAME//[-_]/[-_]}\.ko(\.(xz|zst|gz))?" -print -quit)
  fi
  [[ -n $MODULE_FILE ]] ||
    fail ModuleMissing "The image has no $MODULE_NAME.ko in $MODULE_FOLDER." \
      'Copy it there in the Dockerfile, or correct moduleName or dirName.'
}

# check_module ROOT
check_module() {
  local vermagic
  find_module "$1"
  module_bytes "$MODULE_FILE" >"$TOOL_CONFIG/module.ko"
  vermagic=$(modinfo --field=vermagic "$TOOL_CONFIG/module.ko") || vermagic=
  [[ ${vermagic%% *} == "$KERNEL" || ${vermagic%% *} == "$KERNEL+" ]] ||
    fail WrongKernel "$MODULE_NAME.ko was built for \"${vermagic%% *}\", not for $KERNEL." \
      'Compile against the headers of the build argument KERNEL_FULL_VERSION.'
  say "${MODULE_FILE#"$1"}: vermagic $vermagic"
}

# pull_stage REFERENCE LAYOUT: fetches what an earlier phase of this run pushed.
pull_stage() {
  local fingerprint
  pull_image "$1" "$2"
  fingerprint=$(skopeo inspect --config "oci:$2:image" | jq --raw-output '.config.Labels["dev.slipway.fingerprint"]')
  [[ $fingerprint == "$SLIPWAY_FINGERPRINT" ]] ||
    fail ImageReplaced "$1 is no longer the image that this run built." 'Run the build again.'
}

# push_stage LAYOUT REFERENCE: only the final image is an output, and only it is checked.
push_stage() {
  umoci config --no-history --image "$1:image" --config.label "dev.slipway.fingerprint=$SLIPWAY_FINGERPRINT"
  if [[ $IS_FINAL == true && -n $MODULE_NAME ]]; then
    umoci --log=error raw unpack --image "$1:image" checked
    check_module checked
  fi
  push_image "$1" "$2"
  [[ $IS_FINAL == false ]] || report_image images "$2" "$PUSHED_DIGEST"
}
