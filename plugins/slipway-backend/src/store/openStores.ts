import {
  resolvePackagePath,
  type DatabaseService,
} from '@backstage/backend-plugin-api';
import { HistoryPruner } from './HistoryPruner';
import { LogStore } from './LogStore';
import { isSqlite } from './runQueries';
import { RunStore } from './RunStore';
import { RunTokenStore } from './RunTokenStore';

export interface Stores {
  runs: RunStore;
  logs: LogStore;
  pruner: HistoryPruner;
  tokens: RunTokenStore;
}

export async function openStores(database: DatabaseService): Promise<Stores> {
  const db = await database.getClient();
  if (isSqlite(db)) {
    // SQLite writes on the event loop, and by default waits for the disk each time.
    await db.raw('PRAGMA journal_mode = WAL');
    await db.raw('PRAGMA synchronous = NORMAL');
  }
  if (!database.migrations?.skip) {
    await db.migrate.latest({
      directory: resolvePackagePath(
        '@slipway/backstage-plugin-slipway-backend',
        'migrations',
      ),
    });
  }
  return {
    runs: new RunStore(db),
    logs: new LogStore(db),
    pruner: new HistoryPruner(db),
    tokens: new RunTokenStore(db),
  };
}
