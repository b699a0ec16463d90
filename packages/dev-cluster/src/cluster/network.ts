import { readFileSync } from 'node:fs';

const FIRST_CHOICE = 213;
const LAST_CHOICE = 250;

export type Addresses = ReturnType<typeof addressesOf>;

/** Lays out a cluster's /16, which is named by its first two numbers, such as `10.213`. */
export function addressesOf(network: string): {
  link: string;
  host: string;
  node: string;
  apiService: string;
  registry: string;
  git: string;
  files: string;
  whole: string;
  services: string;
  pods: string;
} {
  return {
    link: `slipway${network.split('.')[1]}`,
    host: `${network}.0.1`,
    node: `${network}.0.2`,
    apiService: `${network}.1.1`,
    registry: `${network}.0.2:5000`,
    git: `${network}.0.1:8418`,
    files: `${network}.0.1:8419`,
    whole: `${network}.0.0/16`,
    services: `${network}.1.0/24`,
    pods: `${network}.4.0/22`,
  };
}

/** Picks a network that no route in the text of `/proc/net/route` leads into. */
export function chooseNetwork(routeTable: string, wanted?: string): string {
  const isFree = (network: string): boolean =>
    !routesOf(routeTable).some(route => leadsInto(route, network));
  if (wanted) {
    if (!/^10\.(0|[1-9]\d?|1\d\d|2[0-4]\d|25[0-5])$/.test(wanted)) {
      throw new Error(`The network must look like 10.213, not "${wanted}"`);
    }
    if (!isFree(wanted)) {
      throw new Error(`This machine already has a route into ${wanted}.0.0/16`);
    }
    return wanted;
  }
  for (let second = FIRST_CHOICE; second <= LAST_CHOICE; second++) {
    if (isFree(`10.${second}`)) return `10.${second}`;
  }
  throw new Error(
    `Every network from 10.${FIRST_CHOICE} to 10.${LAST_CHOICE} is in use; name a free one in SLIPWAY_NETWORK`,
  );
}

/** Whether the cluster's own link carries its addresses. Without it, they would take the default route. */
export function isRouted(routeTable: string, network: string): boolean {
  const { link } = addressesOf(network);
  return routeTable.split('\n').some(line => line.startsWith(`${link}\t`));
}

export function readRouteTable(): string {
  return readFileSync('/proc/net/route', 'utf8');
}

type Route = { destination: number; mask: number };

// The table is little-endian: an address's first two numbers are its low 16 bits.
function routesOf(routeTable: string): Route[] {
  return routeTable
    .trim()
    .split('\n')
    .slice(1)
    .map(line => line.split(/\s+/))
    .map(fields => ({
      destination: parseInt(fields[1], 16) & 0xffff,
      mask: parseInt(fields[7], 16) & 0xffff,
    }));
}

function leadsInto({ destination, mask }: Route, network: string): boolean {
  const [first, second] = network.split('.').map(Number);
  // Default routes, and the wide ones of a VPN, give way to a narrower route.
  return mask > 0xff && ((first | (second << 8)) & mask) === destination;
}
