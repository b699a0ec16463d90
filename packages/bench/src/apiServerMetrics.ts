import { kubectl } from '@slipway/dev-cluster';

async function sumOf(
  metric: string,
  isCounted: (labels: string) => boolean,
): Promise<number> {
  return (await kubectl(['get', '--raw=/metrics']))
    .split('\n')
    .filter(line => line.startsWith(`${metric}{`) && isCounted(line))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

/** By anyone, whether it succeeded or not. Leases and the kubelet's own status are left aside. */
export function countWrites(): Promise<number> {
  return sumOf(
    'apiserver_request_total',
    labels =>
      /verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(labels) &&
      !/[,{]resource="(leases|nodes)"/.test(labels),
  );
}

export function countLogStreams(): Promise<number> {
  return sumOf('apiserver_longrunning_requests', labels =>
    labels.includes('subresource="log"'),
  );
}
