import { join } from 'node:path';
import { NODE_FLAGS, sourceFolder } from '../system/checkout.ts';

export type NodeAction = 'start' | 'supervise' | 'boot' | 'clear';

/** The command line for one of the actions of `main.ts`. */
export function nodeCommand(action: NodeAction, folder: string): string[] {
  const script = join(sourceFolder(), 'node/main.ts');
  return [process.execPath, ...NODE_FLAGS, script, action, folder];
}
