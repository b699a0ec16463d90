import type { DebianRecipe } from './debianLayer.ts';

/** Headers for two of Debian's kernels, at whichever version is current. */
export const KERNEL_BUILD: DebianRecipe = {
  variant: 'essential',
  packages: [
    'gcc',
    'kmod',
    'linux-headers-amd64',
    'linux-headers-cloud-amd64',
    'make',
  ],
  // Compiling a module needs neither link-time optimisation nor sanitisers.
  excluded: ['/usr/bin/*lto-dump*', '/usr/lib/gcc/*/lto1', '/usr/lib/*san.*'],
};

const UNUSED_DRIVERS = [
  'drivers/gpu',
  'drivers/infiniband',
  'drivers/media',
  'drivers/net/wireless',
  'drivers/staging',
  'sound',
];

/** A system that boots from an ISO to a serial console, and reads a NoCloud config. */
export const DEBIAN_LIVE: DebianRecipe = {
  variant: 'essential',
  packages: [
    'cloud-init',
    'linux-image-amd64',
    'live-boot',
    'systemd-sysv',
    'udev',
    'zstd',
  ],
  excluded: UNUSED_DRIVERS.map(folder => `/lib/modules/*/kernel/${folder}/*`),
  before: [
    writeFile('etc/initramfs-tools/conf.d/slipway', ['COMPRESSLEVEL=1']),
  ],
  after: [
    writeFile('etc/cloud/cloud.cfg.d/90-slipway.cfg', [
      'datasource_list: [NoCloud]',
      'network: {config: disabled}',
      'ssh_genkeytypes: []',
      'locale: false',
      'apt: {preserve_sources_list: true}',
      'growpart: {mode: "off"}',
      'resize_rootfs: false',
    ]),
    'chroot "$1" systemctl enable serial-getty@ttyS0.service',
  ],
};

function writeFile(path: string, lines: string[]): string {
  const quoted = lines.map(line => `'${line}'`).join(' ');
  return `mkdir -p "$(dirname "$1/${path}")" && printf '%s\\n' ${quoted} >"$1/${path}"`;
}
