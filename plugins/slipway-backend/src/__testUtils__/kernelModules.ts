import { execFileSync } from 'node:child_process';
import { testCluster } from '@slipway/dev-cluster';
import { build, configMap, secret } from './manifests';
import type { TestPortal } from './TestPortal';

/** Builds in a second, from busybox. */
export function dockerfile(name: string, ...lines: string[]) {
  const start = [
    `FROM ${testCluster().images.busybox}`,
    'ARG KERNEL_FULL_VERSION',
  ];
  return configMap(name, { dockerfile: [...start, ...lines].join('\n') });
}

export function signingKey(name: string) {
  const command =
    'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=Test -keyout - | cat';
  const pem = execFileSync('sh', ['-c', command], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const [key, cert] = pem.split(/(?=-----BEGIN CERTIFICATE)/);
  return secret(name, { key, cert }, 'sign');
}

export function modulesIn(portal: TestPortal) {
  function imageOf(name: string, host = testCluster().registry) {
    return `${host}/${portal.namespace}/${name}:\${KERNEL_FULL_VERSION}`;
  }

  /** For one kernel, from the ConfigMap of the same name. */
  function kernelModule(name: string, spec: object = {}) {
    return build('KernelModule', name, {
      kernels: [{ version: '6.1.0-1' }],
      kernelMappings: [{ regexp: '^6' }],
      containerImage: imageOf(name),
      build: { dockerfileConfigMap: { name } },
      ...spec,
    });
  }

  return { imageOf, kernelModule };
}
