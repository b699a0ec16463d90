import { runInThisContext } from 'node:vm';

// Jest evaluates every module anew for each test file. These make up half of what a
// test backend loads, and keep nothing of a test, so Node loads them once per worker.
const LOADED_ONCE = [
  '@azure/identity',
  '@azure/storage-blob',
  '@google-cloud/storage',
  '@keyv/redis',
  '@keyv/valkey',
  '@kubernetes/client-node',
  '@manypkg/get-packages',
  'archiver',
  'node-forge',
];

const workerProcess: NodeJS.Process = runInThisContext('process');
const requireInWorker = workerProcess
  .getBuiltinModule('node:module')
  .createRequire(__filename);

for (const name of LOADED_ONCE) jest.doMock(name, () => requireInWorker(name));
