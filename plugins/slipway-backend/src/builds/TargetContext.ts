import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildObject, BuildRunObject } from '../cluster/resources';
import type { ParsedBuild } from '../planning/ParsedBuild';
import type { FindData } from '../planning/references';
import type { Registries } from '../registry/Registries';
import type { RunStore } from '../store/RunStore';
import type { Polls } from './Polls';

/** One pass over one build. */
export interface TargetContext {
  namespace: BuildNamespace;
  registries: Registries;
  history: RunStore;
  polls: Polls;
  object: BuildObject;
  build: ParsedBuild;
  /** Oldest first. */
  runs: BuildRunObject[];
  findData: FindData;
}
