import { ClusterSlots } from './ClusterSlots';

it('gives each free slot to the namespace with the fewest runs, however long the lines are', () => {
  const namespaces = [{}, {}, {}] as any[];
  const granted = (...loads: Array<[busy: number, wanted: number]>) => {
    const slots = new ClusterSlots(namespaces, 6);
    const contenders = loads.map(([busy, wanted], n) => ({
      busy,
      wanted,
      waitingSince: `${n}`,
      wake() {},
    }));
    contenders.forEach((one, n) => slots.join(namespaces[n], one));
    return contenders.map(one => slots.grantedTo(one));
  };
  expect(granted([5, 500], [0, 1], [0, 0])).toEqual([0, 1, 0]);
  expect(granted([0, 500], [0, 1], [0, 500])).toEqual([3, 1, 2]);
  expect(granted([7, 500], [0, 1], [0, 0])).toEqual([0, 0, 0]);
});
