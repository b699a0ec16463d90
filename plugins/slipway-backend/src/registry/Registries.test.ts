import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Registries } from './Registries';

const MANIFEST = JSON.stringify({ config: { digest: 'sha256:c0' } });
const CONFIG = JSON.stringify({ config: { Labels: { made: 'here' } } });
const servers: Server[] = [];
let registries: Registries;

afterEach(async () => {
  await registries.close();
  for (const server of servers.splice(0)) server.close();
});

async function serve(listener: RequestListener) {
  const authorizations: Array<string | undefined> = [];
  const server = createServer((request, response) => {
    authorizations.push(request.headers.authorization);
    listener(request, response);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    authorizations,
  };
}

/** A registry that takes tokens from one host, and keeps its blobs on another. */
async function setUp(listed: { auth?: boolean; blobs?: boolean }) {
  const auth = await serve((_, response) =>
    response.end('{"token":"granted"}'),
  );
  const blobs = await serve((_, response) => response.end(CONFIG));
  const { host } = await serve(({ url, headers }, response) => {
    if (headers.authorization !== 'Bearer granted') {
      response
        .writeHead(401, {
          'www-authenticate': `Bearer realm="http://${auth.host}/token",service="test"`,
        })
        .end();
    } else if (url!.includes('/blobs/')) {
      response.writeHead(307, { location: `http://${blobs.host}/blob` }).end();
    } else {
      response.writeHead(Number(url!.split('/').at(-1))).end(MANIFEST);
    }
  });
  registries = new Registries([
    {
      host,
      insecure: true,
      authHosts: listed.auth ? [auth.host] : [],
      redirectHosts: listed.blobs ? [blobs.host] : [],
    },
  ]);
  const dockerConfig = JSON.stringify({
    auths: {
      [`https://${host}/v1/`]: { username: 'anyone', password: 'general' },
      [`${host}/team`]: { auth: btoa('team:specific') },
    },
  });
  const find = (status = 200) =>
    registries.findImage(`${host}/team/app:${status}`, { dockerConfig });
  return { auth, blobs, find };
}

it('gets a token, and follows a redirect without it', async () => {
  const { auth, blobs, find } = await setUp({ auth: true, blobs: true });
  expect(await find()).toEqual({
    digest: expect.stringMatching(/^sha256:\w{64}$/),
    labels: { made: 'here' },
  });
  expect(auth.authorizations[0]).toBe(`Basic ${btoa('team:specific')}`);
  expect(blobs.authorizations).toEqual([undefined]);
});

it('tells a missing image from a refusal and an outage', async () => {
  const { find } = await setUp({ auth: true, blobs: true });
  expect(await find(404)).toBeUndefined();
  await expect(find(403)).rejects.toMatchObject({ kind: 'Refused' });
  await expect(find(503)).rejects.toMatchObject({ kind: 'Unavailable' });
});

it('contacts no token host, redirect host or registry that is not listed', async () => {
  const first = await setUp({});
  await expect(first.find()).rejects.toThrow('authHosts do not allow');
  await registries.close();
  const second = await setUp({ auth: true });
  await expect(second.find()).rejects.toThrow('redirectHosts do not allow');
  await expect(
    registries.findImage(`${second.blobs.host}/app:1`),
  ).rejects.toThrow('is not in slipway.registries');

  expect([
    ...first.auth.authorizations,
    ...second.blobs.authorizations,
  ]).toEqual([]);
});
