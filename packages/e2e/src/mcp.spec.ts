import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from '@playwright/test';
import { createPipeline, guestHeaders } from './portal';

test('an MCP client lists builds, and starts, follows, cancels and repeats a run', async () => {
  await createPipeline('by-agent', {
    wait: 'printf "\\033[1mstarted\\033[0m\\n"; sleep 600',
  });
  const client = new Client({ name: 'test', version: '1' });
  const url = new URL('/api/mcp-actions/v1', process.env.PORTAL_URL);
  await client.connect(
    new StreamableHTTPClientTransport(url, {
      requestInit: { headers: await guestHeaders() },
    }),
  );
  const callTool = (name: string, input: object = {}) =>
    client.callTool({
      name: `slipway.${name}`,
      arguments: { ...input },
    }) as Promise<any>;
  const call = async (name: string, input?: object) =>
    JSON.parse(
      /\{.*\}/s.exec((await callTool(name, input)).content[0].text)![0],
    );

  const { tools } = await client.listTools();
  expect(
    tools.find(({ name }) => name === 'slipway.cancel-run')!.annotations,
  ).toMatchObject({ destructiveHint: true });
  expect((await call('list-builders')).items).toMatchObject([
    { name: 'sample-builder' },
  ]);
  const { cluster, namespace, kind, name } = (
    await call('list-builds', { entityRef: 'playground' })
  ).items.find((one: any) => one.name === 'by-agent');
  const [{ id, trigger }] = (
    await call('start-run', { cluster, namespace, kind, name })
  ).items;
  expect(trigger.by).toBe('user:default/guest');
  await expect
    .poll(() => call('read-log', { id, phase: 'run', step: 'wait' }))
    .toEqual({ text: 'started' });

  await call('cancel-run', { id });
  await expect
    .poll(async () => (await call('get-run', { id })).state)
    .toBe('Cancelled');
  const again = await call('rerun', { id });
  expect((await call('list-runs', { buildName: name })).items).toMatchObject([
    { id: again.id },
    { id },
  ]);
  await call('cancel-run', { id: again.id });

  const refused = await callTool('start-run', {
    cluster,
    namespace: 'restricted',
    kind,
    name: 'other-team',
  });
  expect(refused).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('is not an owner') }],
  });
  await client.close();
});
