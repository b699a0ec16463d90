"""Usage: stream_image.py SKOPEO_COMMAND... IMAGE LAYOUT

Writes an OCI layout whose layers are named pipes, prints a line, and then fills each pipe
from the registry as it is read. So a layer is unpacked while it arrives, and is never stored.
The reader checks the digests. skopeo does the talking, through its image proxy.
"""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json"


class Proxy:
    def __init__(self, skopeo):
        self.socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        subprocess.Popen([*skopeo, "experimental-image-proxy"], stdin=theirs, stdout=subprocess.DEVNULL)
        theirs.close()
        self.call("Initialize")

    def send(self, method, *args):
        self.socket.send(json.dumps({"method": method, "args": args}).encode())

    def receive(self):
        text, descriptors, _, _ = socket.recv_fds(self.socket, 1 << 16, 1)
        return json.loads(text), descriptors

    def call(self, method, *args):
        self.send(method, *args)
        reply, descriptors = self.receive()
        if not reply["success"]:
            sys.exit(reply["error"])
        return reply, descriptors

    def fetch(self, consume, method, *args):
        reply, [descriptor] = self.call(method, *args)
        # The content ends only once this has been asked. Whoever reads it notices if it was cut short.
        self.send("FinishPipe", reply["pipeid"])
        with open(descriptor, "rb") as content:
            result = consume(content)
        self.receive()
        return result


def blob_path(layout, digest):
    return layout / "blobs/sha256" / bytes.fromhex(digest.removeprefix("sha256:")).hex()


def add_blob(layout, media_type, content):
    digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
    blob_path(layout, digest).write_bytes(content)
    return {"mediaType": media_type, "digest": digest, "size": len(content)}


def write_layout(layout, manifest, config):
    (layout / "blobs/sha256").mkdir(parents=True)
    manifest["config"] = add_blob(layout, manifest["config"]["mediaType"], config)
    entry = add_blob(layout, MANIFEST_TYPE, json.dumps(manifest).encode())
    entry["annotations"] = {"org.opencontainers.image.ref.name": "image"}
    (layout / "index.json").write_text(json.dumps({"schemaVersion": 2, "manifests": [entry]}))
    (layout / "oci-layout").write_text(json.dumps({"imageLayoutVersion": "1.0.0"}))
    for digest in {layer["digest"] for layer in manifest["layers"]}:
        os.mkfifo(blob_path(layout, digest))


def main(skopeo, reference, layout):
    proxy = Proxy(skopeo)
    image = proxy.call("OpenImage", f"docker://{reference}")[0]["value"]
    manifest = proxy.fetch(json.load, "GetManifest", image)
    write_layout(layout, manifest, proxy.fetch(lambda content: content.read(), "GetFullConfig", image))
    print("ready", flush=True)

    for layer in manifest["layers"]:
        path = blob_path(layout, layer["digest"])
        with open(path, "wb") as pipe:
            # An image may have the same layer twice, and each reading needs a pipe of its own.
            path.unlink()
            os.mkfifo(path)
            proxy.fetch(
                lambda content: shutil.copyfileobj(content, pipe, 1 << 20),
                "GetBlob", image, layer["digest"], layer["size"],
            )


main(sys.argv[1:-2], sys.argv[-2], Path(sys.argv[-1]))
