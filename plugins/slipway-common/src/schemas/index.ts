export * from './build';
export * from './builderInfo';
export * from './buildRun';
export * from './fields';
export * from './issuesOf';
export * from './parameters';
export * from './pipeline';
