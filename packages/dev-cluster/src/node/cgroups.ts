import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../system/report.ts';
import { run } from '../system/run.ts';
import { waitFor } from '../system/waitFor.ts';
import {
  CGROUP_ROOT,
  groupsOf,
  NEEDED_CONTROLLERS,
  planCgroups,
  type CgroupPlan,
} from './cgroupPlan.ts';

export function planCgroupsHere(name: string): CgroupPlan {
  return planCgroups(name, {
    membership: readFileSync('/proc/self/cgroup', 'utf8'),
    mounts: readFileSync('/proc/self/mountinfo', 'utf8'),
    delegatedBy: group => wordsIn(group, 'cgroup.subtree_control'),
  });
}

export function createCgroups(plan: CgroupPlan): void {
  if (plan.version === 2) delegate(dirname(plan.group), NEEDED_CONTROLLERS);
  for (const group of groupsOf(plan)) {
    mkdirSync(group, { recursive: true });
    // A new v1 cpuset has no processors, and refuses processes until it gets some.
    if (plan.version === 1 && existsSync(join(group, 'cpuset.cpus'))) {
      for (const file of ['cpuset.cpus', 'cpuset.mems']) {
        writeFileSync(join(group, file), readFileSync(join(group, '..', file)));
      }
    }
  }
}

/** Once the node has its cgroup namespace: empties its v2 root, so that pods can get controllers. */
export function delegateToNode(plan: CgroupPlan): void {
  if (plan.version === 1) return;
  const leaf = join(plan.group, 'system');
  mkdirSync(leaf);
  for (const pid of wordsIn(plan.group, 'cgroup.procs')) {
    writeFileSync(join(leaf, 'cgroup.procs'), pid);
  }
  delegate(plan.group, wordsIn(plan.group, 'cgroup.controllers'));
}

/** Inside the node: shows its own cgroups as the whole tree. */
export async function mountCgroups(plan: CgroupPlan): Promise<void> {
  if (plan.version === 2) {
    await run('mount', ['-t', 'cgroup2', 'cgroup2', CGROUP_ROOT]);
    return;
  }
  await run('mount', ['-t', 'tmpfs', 'tmpfs', CGROUP_ROOT]);
  for (const { controllers } of plan.hierarchies) {
    const name = controllers.replace('name=', '');
    const options = controllers.replace(/^name=/, 'none,name=');
    const point = join(CGROUP_ROOT, name);
    mkdirSync(point);
    await run('mount', ['-t', 'cgroup', '-o', options, 'cgroup', point]);
    for (const alias of name.split(',').filter(one => one !== name)) {
      symlinkSync(name, join(CGROUP_ROOT, alias));
    }
  }
}

/** Waits for the groups' processes to go, and removes them. */
export async function removeCgroups(groups: string[]): Promise<void> {
  await waitFor(
    "the node's processes to end",
    () => {
      groups.filter(group => existsSync(group)).forEach(removeTree);
      return true;
    },
    { timeoutMs: 60_000, intervalMs: 100 },
  );
}

function removeTree(group: string): void {
  for (const entry of readdirSync(group, { withFileTypes: true })) {
    if (entry.isDirectory()) removeTree(join(group, entry.name));
  }
  rmdirSync(group);
}

function delegate(group: string, controllers: string[]): void {
  const delegated = wordsIn(group, 'cgroup.subtree_control');
  for (const controller of controllers.filter(c => !delegated.includes(c))) {
    try {
      writeFileSync(join(group, 'cgroup.subtree_control'), `+${controller}`);
    } catch (error) {
      throw new Error(
        `The kubelet needs the cgroup controller "${controller}", which ${group} cannot hand down: ${messageOf(error)}`,
      );
    }
  }
}

function wordsIn(group: string, file: string): string[] {
  return readFileSync(join(group, file), 'utf8').split(/\s+/).filter(Boolean);
}
