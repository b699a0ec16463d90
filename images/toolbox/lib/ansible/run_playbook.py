"""Runs a playbook, and reports to Slipway how it ended. The arguments, joined, are its settings as JSON.

It needs only Python's standard library, since it also runs in users' images.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from inventory import UnusableSecret, to_ansible

CONFIG = Path("/slipway/config")
VAULT_PASSWORD = Path("/slipway/vault/password")
HOME = Path(tempfile.mkdtemp())
COUNTS = HOME / "report.json"
HOST_FAILURES = [
    ("Host key verification failed|Host Key checking is enabled", "HostKeyRefused", "Add the host's key to the Inventory's knownHosts."),
    (r"Permission denied \(|Invalid/incorrect password", "LoginRefused", "Check ansible_user, and the Inventory's credentials."),
    ("Failed to connect to the host", "HostUnreachable", "Check the host's address, and that pods can reach it."),
    ("(Missing|Incorrect) \\w+ password", "BecomeRefused", "Set becomePasswordRef, or become-password in the host's credentials."),
    ("", "TaskFailed", "The log has the task's whole output."),
]


def shorten(text, length):
    """Cuts between words: half of a Secret's value could no longer be masked."""
    return text if len(text) <= length else re.sub(r"\S*$", "", text[:length]) + "…"


def finish(playbook=None, reason=None, message="", hint=""):
    room = int(os.environ.get("SLIPWAY_REPORT_BYTES", 4096))
    for count, length in [(5, 400), (3, 200), (1, 100), (0, 60)]:
        report = {"failure": {"reason": reason, "message": shorten(message, 2 * length), "hint": hint}} if reason else {}
        if playbook:
            failures = [{**one, "message": shorten(one["message"], length)} for one in playbook["failures"][:count]]
            report["playbook"] = {**playbook, "failures": failures}
        text = json.dumps(report, separators=(",", ":"))
        if len(text) <= room:
            break
    Path("/dev/termination-log").write_text(text, encoding="ascii")
    if reason:
        sys.exit(f"Error: {message}\n{hint}")
    sys.exit(0)


def run(command):
    """Gives the exit code, and Ansible's last error."""
    error = ""
    try:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace")
    except FileNotFoundError:
        finish(None, "AnsibleMissing", f"The image has no {command[0]}.", "Use an image with ansible-core, or leave image out.")
    with process:
        for line in process.stderr:
            sys.stderr.write(line)
            plain = re.sub(r"\x1b\[[0-9;]*m", "", line).strip()
            if re.match(r"\[?ERROR", plain):
                error = plain
    return process.returncode, error or f"{command[0]} exited with code {process.returncode}."


def write(name, value):
    (HOME / name).write_text(json.dumps(value), encoding="utf-8")
    return str(HOME / name)


def configure(inventory):
    (HOME / "known_hosts").write_text(inventory.get("knownHosts", "") + "\n", encoding="utf-8")
    checks_keys = inventory.get("hostKeyChecking", True)
    os.environ.update(
        HOME=str(HOME),
        LC_ALL="C.UTF-8",
        PYTHONUNBUFFERED="1",
        ANSIBLE_FORCE_COLOR="1",
        ANSIBLE_CALLBACK_PLUGINS=str(Path(__file__).parent / "callbacks"),
        ANSIBLE_HOST_KEY_CHECKING=str(checks_keys),
        ANSIBLE_SSH_COMMON_ARGS=f"-o UserKnownHostsFile={HOME}/known_hosts -o IdentitiesOnly=yes"
        + (" -o StrictHostKeyChecking=yes" if checks_keys else ""),
        ANSIBLE_INVENTORY_UNPARSED_FAILED="1",
        SLIPWAY_PLAYBOOK_REPORT=str(COUNTS),
    )
    # Ansible passes over a file in the workspace, since anyone may write there.
    for path in (Path("ansible.cfg"), CONFIG / "ansible.cfg"):
        if path.is_file():
            os.environ["ANSIBLE_CONFIG"] = str(path.absolute())


def install_requirements(playbook):
    names = ("requirements.yml", "collections/requirements.yml", "roles/requirements.yml")
    for path in dict.fromkeys(folder / name for folder in (Path("."), playbook.parent) for name in names):
        if path.is_file():
            print(f"==> Installing {path}", flush=True)
            code, error = run(["ansible-galaxy", "install", "--role-file", str(path)])
            if code:
                finish(None, "RequirementsFailed", f"Could not install {path}: {error}", "Check that pods can reach what it names.")


def extra_variables(settings):
    """The ConfigMap's files of variables, then its other keys, then the parameters, which win."""
    keys = sorted(path for path in CONFIG.glob("*") if path.is_file() and path.name != "ansible.cfg")
    files = [str(path) for path in keys if path.suffix in (".yml", ".yaml", ".json")]
    values = {path.name: path.read_text(encoding="utf-8") for path in keys if str(path) not in files}
    # What a lookup gives is never run as a template, whatever a caller types.
    values.update({name: "{{ lookup('env', '%s') }}" % variable for name, variable in settings["variables"].items()})
    return [f"--extra-vars=@{path}" for path in [*files, write("variables.json", values)]]


def command_for(settings, inventory):
    limit = os.environ.get("SLIPWAY_LIMIT", "")
    if limit.startswith("@") or re.search(r"[,:]\s*@", limit):
        finish(None, "InvalidLimit", "The limit names a file.", "Name hosts or groups.")
    return [
        "ansible-playbook",
        "--inventory=" + write("inventory.json", to_ansible(inventory, HOME)),
        *extra_variables(settings),
        *[f"--tags={tag}" for tag in settings.get("tags", [])],
        *[f"--skip-tags={tag}" for tag in settings.get("skipTags", [])],
        *([f"--limit={limit}"] if limit else []),
        *(["--check", "--diff"] if settings.get("checkMode") else []),
        *([f"--vault-password-file={VAULT_PASSWORD}"] if VAULT_PASSWORD.exists() else []),
        settings["playbook"],
    ]


def main():
    settings = json.loads("".join(sys.argv[1:]))
    inventory = settings.get("inventory", {"hosts": {"localhost": {"ansible_connection": "local"}}})
    playbook = Path(settings["playbook"])
    if not playbook.is_file():
        finish(None, "PlaybookNotFound", f"There is no file {playbook}.", "Give its path from the project's root.")
    configure(inventory)
    install_requirements(playbook)
    try:
        code, error = run(command_for(settings, inventory))
    except UnusableSecret as name:
        finish(None, "MissingKey", f"The Secret {name} has no key that Slipway knows.", "Name them ssh-privatekey, password or become-password.")

    counts = json.loads(COUNTS.read_text(encoding="utf-8")) if COUNTS.exists() else None
    if code and counts and counts["failures"]:
        first = counts["failures"][0]
        reason, hint = next(one[1:] for one in HOST_FAILURES if re.search(one[0], first["message"]))
        finish(counts, reason, 'The task "{task}" failed on {host}: {message}'.format(**first), hint)
    if code:
        finish(counts, "PlaybookFailed", error, "The log has Ansible's whole message.")
    if counts and counts["total"] == 0:
        finish(counts, "NothingRan", "No task ran on any host.", "Check the plays' hosts against the Inventory, and limit and tags.")
    finish(counts)


main()
