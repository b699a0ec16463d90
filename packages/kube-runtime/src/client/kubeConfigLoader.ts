import { KubeConfig, loadYaml } from '@kubernetes/client-node';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { toError } from '../errors';

/** Where a cluster is and who we are there. There is no default. */
export type ClusterSource =
  | { kubeconfig: string; context?: string }
  | {
      url: string;
      /** PEM, plain or in base64. */ caData?: string;
      caFile?: string;
      skipTLSVerify?: boolean;
      token?: string;
    }
  | { inCluster: true };

/** Gives the current settings, since a file may be rewritten. `afresh` also drops what a credential plugin returned. */
export type LoadConfig = (options?: { afresh: boolean }) => KubeConfig;

export function kubeConfigLoader(source: ClusterSource): LoadConfig {
  if ('kubeconfig' in source)
    return fileLoader(source.kubeconfig, source.context);
  const config = 'url' in source ? fromUrl(source) : fromServiceAccount();
  return () => config;
}

function fileLoader(path: string, context?: string): LoadConfig {
  let loaded: { text: string; config: KubeConfig } | undefined;
  return options => {
    try {
      const text = readFileSync(path, 'utf8');
      // A KubeConfig caches what its credential plugin returned, so it is kept.
      if (loaded?.text !== text || options?.afresh) {
        loaded = {
          text,
          config: fromText(text, dirname(resolve(path)), context),
        };
      }
      return loaded.config;
    } catch (error) {
      // The rest of a YAML error quotes the file, credentials included.
      const [cause] = toError(error).message.split('\n');
      throw new Error(`Cannot use the kubeconfig ${path}: ${cause}`);
    }
  };
}

function fromText(text: string, folder: string, context?: string): KubeConfig {
  if (!text.trim()) throw new Error('it is empty');
  const config = new KubeConfig();
  config.loadFromString(text);
  config.makePathsAbsolute(folder);
  if (context) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const name = config.getCurrentContext();
    throw new Error(
      name
        ? `it has no context "${name}" with a cluster`
        : 'it has no current context',
    );
  }
  addTokenFiles(config, text, folder);
  return config;
}

/** kubectl knows a user's `tokenFile`; the library drops it. */
function addTokenFiles(config: KubeConfig, text: string, folder: string): void {
  const { users } = loadYaml<{
    users?: { name: string; user?: { tokenFile?: string } }[];
  }>(text);
  config.users = config.users.map(user => {
    const file = users?.find(({ name }) => name === user.name)?.user?.tokenFile;
    if (!file) return user;
    const tokenFile = resolve(folder, file);
    return {
      ...user,
      authProvider: { name: 'tokenFile', config: { tokenFile } },
    };
  });
}

function fromUrl({
  url,
  caData,
  caFile,
  skipTLSVerify,
  token,
}: Extract<ClusterSource, { url: string }>): KubeConfig {
  const protocol = URL.parse(url)?.protocol;
  if (protocol !== 'https:' && protocol !== 'http:') {
    throw new Error(
      `The cluster's url must start with https:// or http://, but is "${url}"`,
    );
  }
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: url,
      caData: caData?.includes('-----BEGIN')
        ? Buffer.from(caData).toString('base64')
        : caData,
      caFile,
      // The library takes this as consent to plain HTTP.
      skipTLSVerify: skipTLSVerify || protocol === 'http:',
    },
    { name: 'user', token },
  );
  return config;
}

function fromServiceAccount(): KubeConfig {
  if (
    !process.env.KUBERNETES_SERVICE_HOST ||
    !process.env.KUBERNETES_SERVICE_PORT
  ) {
    throw new Error(
      'Not running inside a Kubernetes cluster (KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not set): give a kubeconfig or a url',
    );
  }
  const config = new KubeConfig();
  config.loadFromCluster();
  return config;
}
