"""Lays an image's layers over each other, and exits on one that it cannot be sure to get right."""

import os
import shutil
import stat
import subprocess
import sys

WHITEOUT = ".wh."
OPAQUE = ".wh..wh..opq"
DECOMPRESS = {"gzip": ["--use-compress-program=pigz"], "zstd": ["--zstd"]}
TAR = [
    "tar", "--extract", "--same-permissions", "--same-owner", "--numeric-owner",
    "--xattrs", "--xattrs-include=*", "--xattrs-exclude=security.selinux",
    "--warning=no-timestamp", "--warning=no-unknown-keyword",
]


def extract(content, media_type, folder):
    """The folder must be empty: only then does tar keep every link from leading it out."""
    flags = [f"--directory={folder}", *DECOMPRESS.get(media_type.split("+")[-1], [])]
    # With this umask, a folder that the layer uses but does not describe has the mode 0.
    tar = subprocess.run([*TAR, *flags], stdin=content, stderr=subprocess.PIPE, umask=0o777)
    # A capability that could not be set is only a warning to tar.
    if tar.returncode or tar.stderr:
        sys.exit(tar.stderr.decode(errors="replace").partition("\n")[0])


def is_folder(path):
    return stat.S_ISDIR(path.lstat().st_mode)


def inherit(upper, lower):
    """Moves into upper what it leaves visible of lower, and drops its whiteouts. Follows no link."""
    facts = upper.lstat()
    if stat.S_IMODE(facts.st_mode) == 0:
        sys.exit(f"A layer gives no mode for /{upper.relative_to(upper.parts[0])}")
    own = set(os.listdir(upper))
    below = os.listdir(lower) if lower and OPAQUE not in own else []
    visible = {name for name in below if WHITEOUT + name not in own}
    for name in own:
        if name.startswith(WHITEOUT):
            (upper / name).unlink()
        elif is_folder(upper / name):
            inherit(upper / name, lower / name if name in visible and is_folder(lower / name) else None)
    for name in visible - own:
        (lower / name).rename(upper / name)
    os.utime(upper, ns=(facts.st_atime_ns, facts.st_mtime_ns))


def add_layer(root, content, media_type):
    layer = root.with_suffix(".layer")
    layer.mkdir()
    # A volume's folder may pass on its group and its setgid bit.
    os.chown(layer, 0, 0)
    layer.chmod(0o755)
    extract(content, media_type, layer)
    inherit(layer, root)
    shutil.rmtree(root)
    layer.rename(root)
