// @ts-check

// Each ends in the order of a list, so that a page costs the same however many runs there are.
const INDEXES = {
  runs_by_build_name: ['build_name'],
  runs_by_kind: ['build_kind'],
  runs_by_namespace: ['cluster', 'namespace'],
  runs_by_starter: ['started_by'],
  runs_by_state: ['state'],
  runs_by_target: [
    'cluster',
    'namespace',
    'build_kind',
    'build_name',
    'target',
  ],
};

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('runs', table => {
    table.dropIndex([], 'runs_by_build');
    for (const [name, columns] of Object.entries(INDEXES))
      table.index([...columns, 'created_at', 'seq'], name);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.alterTable('runs', table => {
    for (const name of Object.keys(INDEXES)) table.dropIndex([], name);
    table.index(
      ['cluster', 'namespace', 'build_name', 'created_at', 'seq'],
      'runs_by_build',
    );
  });
};
