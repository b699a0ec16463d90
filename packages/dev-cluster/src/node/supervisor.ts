import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addressesOf } from '../cluster/network.ts';
import {
  filesOf,
  readNodeRecord,
  type ClusterState,
} from '../cluster/state.ts';
import { busyboxIn } from '../system/busybox.ts';
import { sha256 } from '../system/cache.ts';
import { identify, isAlive } from '../system/processes.ts';
import { report } from '../system/report.ts';
import { run } from '../system/run.ts';
import { groupsOf, type CgroupPlan } from './cgroupPlan.ts';
import {
  createCgroups,
  delegateToNode,
  planCgroupsHere,
  removeCgroups,
} from './cgroups.ts';
import { nodeCommand } from './nodeCommand.ts';

const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

// Joins the cgroups listed before "--", then becomes the command after it.
const JOIN_CGROUPS =
  'while [ "$1" != -- ]; do echo $$ >"$1/cgroup.procs" || exit; shift; done; shift; exec "$@"';

// A first process must collect orphans, which bash does and Node does not.
const FIRST_PROCESS = '"$@" <&0 & wait $!';

/** Leaves a supervisor behind, out of reach of the terminal's signals. Returns once the node is connected, or has failed. */
export async function start(cluster: ClusterState): Promise<void> {
  const log = openSync(join(filesOf(cluster.folder).logs, 'node.log'), 'a');
  const [program, ...args] = nodeCommand('supervise', cluster.folder);
  const supervisor = spawn(program, args, {
    cwd: '/',
    detached: true,
    env: { PATH: SYSTEM_PATH },
    stdio: ['ignore', 'pipe', log],
  });
  await Promise.race([
    once(supervisor.stdout!, 'data'),
    once(supervisor, 'exit'),
  ]);
  supervisor.stdout!.destroy();
  supervisor.unref();
}

/** Runs the node until it fails, is asked to stop or loses its owner, then clears up. */
export async function supervise(cluster: ClusterState): Promise<void> {
  const files = filesOf(cluster.folder);
  const plan = planCgroupsHere(
    `slipway-${cluster.name}-${sha256(cluster.folder).slice(0, 6)}`,
  );
  const record = { supervisor: identify(process.pid), cgroups: groupsOf(plan) };
  await writeFile(`${files.nodeRecord}.new`, JSON.stringify(record), {
    mode: 0o644,
  });
  await rename(`${files.nodeRecord}.new`, files.nodeRecord);

  let signalled = false;
  process.on('SIGTERM', () => {
    signalled = true;
  });
  const abandoned = (): boolean => !!cluster.owner && !isAlive(cluster.owner);
  const wanted = (): boolean =>
    !signalled && !abandoned() && !existsSync(files.stopRequest);

  let node: ChildProcess | undefined;
  try {
    createCgroups(plan);
    node = spawnNode(cluster, plan);
    await Promise.race([
      once(node.stdout!, 'data'),
      once(node, 'exit').then(() => {
        throw new Error('Could not create the namespaces of the node');
      }),
    ]);
    delegateToNode(plan);
    await connect(cluster, node.pid!);
    node.stdin!.write(JSON.stringify(plan));
    // The starter may be gone by now, which is no reason to stop.
    process.stdout.on('error', error => report(error.message));
    process.stdout.write('connected\n');
    while (wanted() && node.exitCode === null && node.signalCode === null) {
      await sleep(250);
    }
  } finally {
    node?.kill('SIGKILL');
    await clear(cluster);
  }
  if (abandoned()) await rm(cluster.folder, { recursive: true, force: true });
}

/** Removes what only root can. The network and the mounts end with the node's namespaces. */
export async function clear(cluster: ClusterState): Promise<void> {
  const files = filesOf(cluster.folder);
  await removeCgroups(readNodeRecord(cluster.folder)?.cgroups ?? []);
  await run('rm', ['-rf', '--one-file-system', files.nodeData]);
  await rm(files.nodeRecord, { force: true });
}

function spawnNode(cluster: ClusterState, plan: CgroupPlan): ChildProcess {
  return spawn(
    'sh',
    [
      ...['-c', JOIN_CGROUPS, 'sh', ...groupsOf(plan), '--'],
      ...'unshare --net --pid --mount-proc --cgroup --uts --ipc'.split(' '),
      ...[
        '--kill-child',
        'bash',
        '--norc',
        '-c',
        FIRST_PROCESS,
        'slipway-node',
      ],
      ...nodeCommand('boot', cluster.folder),
    ],
    { stdio: ['pipe', 'pipe', 'inherit'] },
  );
}

/** Joins node and host by a virtual cable. The node gets no default route, so it has no way out. */
async function connect(cluster: ClusterState, nodePid: number): Promise<void> {
  const { link, host, node, apiService, pods } = addressesOf(cluster.network);
  const busybox = busyboxIn(cluster.debianTools);
  const onHost = (line: string): Promise<string> =>
    run(busybox, ['ip', ...line.split(' ')]);
  const inNode = (line: string): Promise<string> =>
    run('nsenter', [
      `--net=/proc/${nodePid}/ns/net`,
      ...[busybox, 'ip', ...line.split(' ')],
    ]);

  // The kernel names the other end veth0.
  await inNode(`link add ${link} type veth`);
  await inNode(`link set ${link} netns ${process.pid}`);
  await inNode(`address add ${node}/24 dev veth0`);
  await inNode('link set veth0 up');
  await inNode('link set lo up');
  // There is no kube-proxy, so the API server itself answers at its Service's address.
  await inNode(`address add ${apiService}/32 dev lo`);
  await onHost(`address add ${host}/24 dev ${link}`);
  await onHost(`link set ${link} up`);
  await onHost(`route add ${pods} via ${node}`);
}
