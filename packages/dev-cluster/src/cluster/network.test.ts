import { chooseNetwork, isRouted } from './network.ts';

function table(...routes: [link: string, to: string, mask: string][]) {
  const hex = (address: string) =>
    Buffer.from(address.split('.').map(Number).reverse()).toString('hex');
  return [
    'Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask',
    ...routes.map(
      ([link, to, mask]) => `${link}\t${hex(to)}\t0\t1\t0\t0\t0\t${hex(mask)}`,
    ),
  ].join('\n');
}

const laptop = table(
  ['wlan0', '0.0.0.0', '0.0.0.0'],
  ['tun0', '10.0.0.0', '255.0.0.0'],
  ['slipway213', '10.213.4.0', '255.255.252.0'],
  ['tun1', '10.214.0.0', '255.254.0.0'],
);

describe('chooseNetwork', () => {
  it('passes over other clusters and over networks that the machine uses', () => {
    expect(chooseNetwork(table())).toBe('10.213');
    expect(chooseNetwork(laptop)).toBe('10.216');
  });

  it('takes a wanted network only if it is well formed and free', () => {
    expect(chooseNetwork(laptop, '10.7')).toBe('10.7');
    expect(() => chooseNetwork(laptop, '10.215')).toThrow('has a route into');
    expect(() => chooseNetwork(laptop, '10.256')).toThrow('must look like');
    expect(() => chooseNetwork(laptop, '10.7.0.0')).toThrow('must look like');
  });

  it('says what to do when none is free', () => {
    expect(() =>
      chooseNetwork(table(['tun0', '10.192.0.0', '255.192.0.0'])),
    ).toThrow('SLIPWAY_NETWORK');
  });
});

describe('isRouted', () => {
  it("counts only the cluster's own link, not a default route", () => {
    expect(isRouted(laptop, '10.213')).toBe(true);
    expect(isRouted(laptop, '10.21')).toBe(false);
    expect(isRouted(laptop, '10.214')).toBe(false);
  });
});
