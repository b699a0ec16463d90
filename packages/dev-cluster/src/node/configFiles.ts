import type { Addresses } from '../cluster/network.ts';
import { INSIDE } from './layout.ts';

const KUBELET_CONFIG = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
  authentication: {
    anonymous: { enabled: false },
    x509: { clientCAFile: `${INSIDE.config}/tls.crt` },
  },
  authorization: { mode: 'AlwaysAllow' },
  cgroupDriver: 'cgroupfs',
  failSwapOn: false,
  makeIPTablesUtilChains: false,
  resolvConf: '',
  oomScoreAdj: 0,
  volumePluginDir: '/var/lib/volume-plugins',
  // A laptop's disk is often nearly full; that is no reason to evict pods.
  imageGCHighThresholdPercent: 100,
  evictionHard: { 'nodefs.available': '0%', 'imagefs.available': '0%' },
  // A large image should not hold up the small ones.
  serializeImagePulls: false,
  registryPullQPS: 0,
};

/** The components' settings, by file name. */
export function configFiles(addresses: Addresses): Record<string, string> {
  const { registry } = addresses;
  return {
    'containerd.toml': containerdConfig(registry),
    [`registries/${registry}/hosts.toml`]: `server = "http://${registry}"\n[host."http://${registry}"]\n`,
    'cni/pods.conflist': JSON.stringify(podNetwork(addresses)),
    'registry.json': JSON.stringify({
      version: '0.1',
      log: { level: 'warn', accesslog: { disabled: true } },
      http: { addr: registry },
      storage: {
        filesystem: { rootdirectory: '/var/lib/registry' },
        delete: { enabled: true },
      },
    }),
    'kubelet.json': JSON.stringify(KUBELET_CONFIG),
  };
}

function containerdConfig(registry: string): string {
  return `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${registry}/pause:1"
# Root in a sandbox may lack the right to lower the score.
restrict_oom_score_adj = true
# Loading a profile would change the whole machine.
disable_apparmor = true
cni = { bin_dir = "${INSIDE.debian}/usr/lib/cni", conf_dir = "${INSIDE.config}/cni" }
registry = { config_path = "${INSIDE.config}/registries" }
`;
}

function podNetwork({ pods, whole }: Addresses): object {
  return {
    cniVersion: '1.0.0',
    name: 'pods',
    plugins: [
      {
        type: 'bridge',
        bridge: 'pods',
        isGateway: true,
        ipam: { type: 'host-local', subnet: pods, routes: [{ dst: whole }] },
      },
    ],
  };
}
