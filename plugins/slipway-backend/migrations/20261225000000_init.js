// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('runs', table => {
    table.bigIncrements('seq');
    table.string('id', 64).notNullable().unique();
    table.string('cluster', 63).notNullable();
    table.string('namespace', 63).notNullable();
    table.text('entity_ref').comment('In lower case');
    table.string('build_kind', 63).notNullable();
    table.string('build_name', 253).notNullable();
    table.string('target', 64).notNullable().comment('A hash');
    table.text('started_by');
    table
      .string('announced', 16)
      .comment('The last state that an event was sent for');
    table.string('state', 16).notNullable();
    table.string('created_at', 32).notNullable().comment('ISO 8601, in UTC');
    table.text('trigger').comment('JSON; null if Slipway did not create it');
    table.text('record').notNullable().comment('JSON');
    table.boolean('logs_saved').notNullable().defaultTo(false);
    table.index(['created_at', 'seq'], 'runs_by_age');
    table.index(['entity_ref', 'created_at', 'seq'], 'runs_by_entity');
    table.index(
      ['cluster', 'namespace', 'build_name', 'created_at', 'seq'],
      'runs_by_build',
    );
    table.index(['logs_saved', 'cluster', 'namespace'], 'runs_open');
  });

  await knex.schema.createTable('run_intents', table => {
    table.string('place', 400).primary().comment('cluster/namespace/name');
    table.string('noted_at', 32).notNullable();
    table.text('trigger').notNullable().comment('JSON');
  });

  await knex.schema.createTable('run_tokens', table => {
    table.string('hash', 64).primary();
    table.string('expires_at', 32).notNullable().index();
    table.text('grant').notNullable().comment('JSON');
  });

  await knex.schema.createTable('log_chunks', table => {
    table.string('run_id', 64).notNullable();
    table.string('phase', 63).notNullable();
    table.string('step', 63).notNullable();
    table.integer('first_line').notNullable().comment('Counted from 0');
    table.integer('line_count').notNullable();
    table.integer('size').notNullable().comment('The length of lines');
    table.boolean('is_last').notNullable();
    table.text('position').comment("JSON: where to resume the pod's log");
    table.text('lines').notNullable().comment('JSON');
    table.primary(['run_id', 'phase', 'step', 'first_line']);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('log_chunks');
  await knex.schema.dropTable('run_tokens');
  await knex.schema.dropTable('run_intents');
  await knex.schema.dropTable('runs');
};
