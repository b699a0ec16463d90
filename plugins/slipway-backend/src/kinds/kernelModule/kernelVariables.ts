import { BuildError } from '@slipway/backstage-plugin-slipway-node';

interface Subject {
  name: string;
  namespace: string;
  kernel: string;
  architecture: string;
}

/** The variables as `uname -r` has the kernel: for paths and build arguments. */
export function kernelVariables(subject: Subject): Record<string, string> {
  const { name, namespace, kernel, architecture } = subject;
  const [x, y, z] = kernel.split(/[.-]/);
  if (!x || !y || !z || !/^[\w.+~-]+$/.test(kernel)) {
    throw new BuildError({
      reason: 'InvalidKernel',
      message: `"${kernel}" is not a kernel version.`,
      hint: 'Write it as uname -r does, such as 6.1.0-18-amd64.',
    });
  }
  return {
    KERNEL_FULL_VERSION: kernel,
    KERNEL_VERSION: kernel,
    KERNEL_X: x,
    KERNEL_Y: y,
    KERNEL_Z: z,
    KERNEL_XYZ: `${x}.${y}.${z}`,
    MOD_NAME: name,
    MOD_NAMESPACE: namespace,
    ARCH: architecture,
  };
}

/** The same, with `_` for each character that a tag cannot hold. */
export function tagVariables(subject: Subject): Record<string, string> {
  return Object.fromEntries(
    Object.entries(kernelVariables(subject)).map(([name, value]) => [
      name,
      value.replace(/[^\w.-]/g, '_'),
    ]),
  );
}
