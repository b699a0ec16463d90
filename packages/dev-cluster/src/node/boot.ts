import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readFileSync, watch } from 'node:fs';
import { chmod, mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { addressesOf } from '../cluster/network.ts';
import { filesOf, type ClusterState } from '../cluster/state.ts';
import { report } from '../system/report.ts';
import { run } from '../system/run.ts';
import { waitFor } from '../system/waitFor.ts';
import { mountCgroups } from './cgroups.ts';
import { componentsOf } from './components.ts';
import { INSIDE } from './layout.ts';

// The kubelet overwrites these for the whole machine.
const MACHINE_SETTINGS = [
  'vm/overcommit_memory',
  'vm/panic_on_oom',
  'kernel/panic',
  'kernel/panic_on_oops',
  'kernel/keys/root_maxkeys',
  'kernel/keys/root_maxbytes',
];

/** Runs inside the node's namespaces. When this process ends, everything in them does. */
export async function boot(cluster: ClusterState): Promise<void> {
  // The input ends with the supervisor, even if that is killed.
  process.stdin.on('end', () => process.exit(1));
  process.stdout.write('unshared\n');
  const [plan] = await once(process.stdin, 'data');
  process.stdin.resume();
  process.umask(0o022);

  await run('mount', ['-t', 'sysfs', 'sysfs', '/sys']);
  await mountCgroups(JSON.parse(plan));
  await mountPrivateFolders(cluster);
  await maskMachineSettings();
  await run('mount', ['--make-rshared', '/']);
  await openNewVolumes();

  process.chdir(INSIDE.config);
  process.env.HOME = '/run';
  process.env.PATH = [
    `${INSIDE.kubernetes}/bin`,
    `${INSIDE.debian}/usr/bin`,
    `${INSIDE.debian}/usr/sbin`,
    process.env.PATH,
  ].join(':');
  const { servers, clients } = componentsOf(
    addressesOf(cluster.network),
    (await run('sh', ['-c', 'ulimit -Hn'])).trim(),
  );
  servers.forEach(launch);
  await waitFor(
    'the API server',
    () => run('kubectl', ['--kubeconfig=kubeconfig', 'get', '--raw=/readyz']),
    { intervalMs: 500, timeoutMs: 180_000 },
  );
  clients.forEach(launch);
}

/** Sends whatever the components write to their usual places into the cluster's folder. */
async function mountPrivateFolders(cluster: ClusterState): Promise<void> {
  const files = filesOf(cluster.folder);
  await run('mount', ['-t', 'tmpfs', 'tmpfs', '/run']);
  await bind(files.config, INSIDE.config);
  await bind(files.logs, INSIDE.logs);
  await bind(files.nodeData, INSIDE.data);
  await bind(cluster.kubernetesTools, INSIDE.kubernetes);
  await bind(cluster.debianTools, INSIDE.debian);
  for (const folder of ['/var/lib', '/var/log', '/tmp']) {
    await bind(join(INSIDE.data, basename(folder)), folder);
  }
}

async function maskMachineSettings(): Promise<void> {
  for (const setting of MACHINE_SETTINGS) {
    const real = join('/proc/sys', setting);
    if (!existsSync(real)) continue;
    const copy = join('/run/slipway', basename(setting));
    await writeFile(copy, readFileSync(real));
    await run('mount', ['--bind', copy, real]);
  }
}

/** The provisioner makes folders for root alone, and fsGroup does not apply to host paths. */
async function openNewVolumes(): Promise<void> {
  // The change of mode is an event too, so it must not be repeated.
  const open = async (folder: string): Promise<void> => {
    if (((await stat(folder)).mode & 0o777) !== 0o777)
      await chmod(folder, 0o777);
  };
  await mkdir(INSIDE.volumes);
  watch(INSIDE.volumes, (event, name) => {
    if (event !== 'rename' || !name) return;
    open(join(INSIDE.volumes, name)).catch(error => {
      if (error.code !== 'ENOENT') report(error.message);
    });
  });
}

async function bind(source: string, target: string): Promise<void> {
  await mkdir(source, { recursive: true });
  await mkdir(target, { recursive: true });
  await run('mount', ['--bind', source, target]);
}

/** Starts a component. A node that has lost one is of no use, so its end ends the node. */
function launch([program, ...args]: string[]): void {
  const logFile = join(INSIDE.logs, `${program}.log`);
  const log = openSync(logFile, 'a');
  const stop = (cause: unknown): void => {
    const lastLines = readFileSync(logFile, 'utf8').split('\n').slice(-10);
    report(`${program} ended (${cause}):\n${lastLines.join('\n')}`);
    process.exit(1);
  };
  spawn(program, args, { stdio: ['ignore', log, log] })
    .on('error', stop)
    .on('exit', (code, signal) => stop(signal ?? code));
}
