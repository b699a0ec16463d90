import { planCgroups } from './cgroupPlan.ts';

const mount = (point: string, type: string, options: string, root = '/') =>
  `30 25 0:26 ${root} /sys/fs/cgroup${point} rw shared:9 - ${type} ${type} rw,${options}`;

function plan(
  membership: string[],
  mounts: string[],
  delegated: Record<string, string> = {},
) {
  return planCgroups('node', {
    membership: `${membership.join('\n')}\n`,
    mounts: `${mounts.join('\n')}\n`,
    delegatedBy: group => delegated[group]?.split(' ') ?? [],
  });
}

describe('planCgroups', () => {
  const v2 = [mount('', 'cgroup2', 'nsdelegate')];
  const session = ['0::/user.slice/user-1000.slice/session-2.scope'];

  it('takes a hybrid machine as v1, and stays below the caller in each tree', () => {
    expect(
      plan(
        [
          '6:net_cls:/',
          '5:pids:/user.slice',
          '4:memory:/docker/abc/job:1',
          '3:cpuset:/',
          '2:cpu,cpuacct:/user.slice',
          '1:name=systemd:/user.slice',
          '0::/user.slice',
        ],
        [
          mount('', 'tmpfs', 'mode=755'),
          mount('/unified', 'cgroup2', 'nsdelegate'),
          mount('/pids', 'cgroup', 'pids'),
          mount('/memory', 'cgroup', 'memory', '/docker/abc'),
          mount('/cpuset', 'cgroup', 'cpuset'),
          mount('/cpu,cpuacct', 'cgroup', 'cpu,cpuacct'),
          mount('/systemd', 'cgroup', 'xattr,name=systemd'),
        ],
      ),
    ).toEqual({
      version: 1,
      hierarchies: [
        ['pids', '/sys/fs/cgroup/pids/user.slice/node'],
        ['memory', '/sys/fs/cgroup/memory/job:1/node'],
        ['cpuset', '/sys/fs/cgroup/cpuset/node'],
        ['cpu,cpuacct', '/sys/fs/cgroup/cpu,cpuacct/user.slice/node'],
        ['name=systemd', '/sys/fs/cgroup/systemd/user.slice/node'],
      ].map(([controllers, group]) => ({ controllers, group })),
    });
  });

  it('names the v1 controllers that are missing', () => {
    expect(() => plan(['1:cpu:/'], [mount('/cpu', 'cgroup', 'cpu')])).toThrow(
      'not mounted: cpuset, memory, pids',
    );
  });

  it('on v2, picks the nearest group that hands down every needed controller', () => {
    expect(
      plan(session, v2, {
        '/sys/fs/cgroup/user.slice/user-1000.slice': 'cpu memory pids',
        '/sys/fs/cgroup/user.slice': 'cpuset cpu io memory pids',
      }),
    ).toEqual({ version: 2, group: '/sys/fs/cgroup/user.slice/node' });
  });

  it.each([[session[0]], ['0::/'], ['0::/../outside']])(
    'on v2, falls back to the top of the tree from %s',
    membership => {
      expect(plan([membership], v2)).toEqual({
        version: 2,
        group: '/sys/fs/cgroup/node',
      });
    },
  );
});
